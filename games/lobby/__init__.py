"""The home page, and the ways from it to a table."""
