"""What is said in a room, and who is there to read it."""
