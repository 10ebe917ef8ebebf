"""One browser's line to a room: who may open it, what it may ask, and what it is sent."""
