"""A seat's view as HTML fragments, for live play and for replays."""
