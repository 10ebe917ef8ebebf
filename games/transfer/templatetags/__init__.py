"""Template tags for the parts that a replay includes."""
