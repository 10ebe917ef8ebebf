"""People: players, guests and their accounts."""
