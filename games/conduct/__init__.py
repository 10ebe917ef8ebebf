"""What players do to each other, and what follows: mutes, blocks and cool-downs."""
