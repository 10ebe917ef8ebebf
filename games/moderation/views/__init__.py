"""The pages under /moderation/."""
