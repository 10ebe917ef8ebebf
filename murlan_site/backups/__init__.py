"""A backup is the site's database as one SQLite file, whichever engine it came from.

So it can go to either engine, and the ordinary migrations bring an old one up to date.
"""
