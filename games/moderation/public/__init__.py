"""What players see of moderation: reporting, blocking, their sanctions and appeals."""
