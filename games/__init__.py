"""Everything about playing Murlan, from the rules up to the live table."""
