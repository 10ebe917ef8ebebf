"""Pages about people: profiles, history, the leaderboard, and their own data."""
