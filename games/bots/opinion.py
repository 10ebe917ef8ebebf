"""What the learned policy thinks of a seat's moves, at a glance."""

from collections.abc import Sequence

import numpy as np

from games.rules import Move, View

from .learned import networks, sampling, shapes
from .learned.packing import Array


@networks.on_one_thread()
def opinion_of(view: View, moves: Sequence[Move]) -> Array:
    """Logits, of which the best is 0."""
    rows = np.zeros(len(moves), dtype=int)
    numbers = shapes.of_moves(moves, view.rules)
    logits = networks.trained().logits(sampling.any_table(view), rows, numbers)
    return np.asarray(logits - logits.max())
