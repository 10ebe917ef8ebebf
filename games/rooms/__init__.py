"""Rooms: getting people to a table, and keeping it between games."""
