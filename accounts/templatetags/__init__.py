"""Template tags that show people."""
