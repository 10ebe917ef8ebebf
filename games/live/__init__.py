"""Live play: sockets, and the clock that serves deadlines."""
