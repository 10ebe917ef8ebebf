"""The daily deal: the same cards for everyone, against bots that answer alike."""
