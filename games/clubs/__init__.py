"""Clubs: a room that lasts, with its people and their notebook."""
