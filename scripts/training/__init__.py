"""What `scripts/train-expert` plays with."""
