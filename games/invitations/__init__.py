"""Asking one person to a table, and the notice that they get."""
