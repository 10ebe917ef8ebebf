"""Game review: `expert` judges each decision of an ended game, in the background."""
