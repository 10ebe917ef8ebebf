"""The site in each of its languages: the switch, and the messages that it borrows."""
