"""A tournament's pages."""
