"""What `expert` thinks with: a model of many hands at once, and networks trained on it."""
