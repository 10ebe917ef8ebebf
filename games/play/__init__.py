"""Stored games: their seats, hands and move logs, and the one path that a move takes."""
