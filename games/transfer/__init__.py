"""Games coming and going: import, export, deal proofs and playing on from a position."""
