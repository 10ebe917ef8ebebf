"""Tournaments: Swiss rounds that run themselves, with plain or duplicate scoring."""
