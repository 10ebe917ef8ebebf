"""Ended games: finding them, stepping through them and downloading them."""
