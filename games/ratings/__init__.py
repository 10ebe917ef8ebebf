"""Ratings and statistics. All of it follows from the games' logs, and can be rebuilt from them."""
