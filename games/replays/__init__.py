"""Ended games: stepping through them and exporting them."""
