"""Looking after one's account: its settings, its data and its end."""
