"""The site in each of its languages: the switch, and the upkeep of the catalogues."""
