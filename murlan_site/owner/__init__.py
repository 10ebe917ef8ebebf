"""The owner's page: what is wrong, what to do about it, and how the site is used.

Its rows hold counts and causes, never who. So they outlast any guest or account.
"""
