"""The upkeep of the translation catalogues."""
