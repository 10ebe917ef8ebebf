"""What moves lead to: each is played on the same sampled deals, for a few turns or to the end."""

from typing import Final

import numpy as np

from . import features
from .networks import Networks, best_of_each
from .packing import Array
from .tables import Tables

MOST_TURNS: Final = 28


def roll_out(networks: Networks, deals: Tables, moves: Array, effort: int) -> Array:
    """By move, deal, seat and points: the chance that the seat takes them.

    Every seat plays the policy on what it could know. Once the policy has weighed `effort`
    choices, the critic values the hands that have not ended.
    """
    tables = deals.take(np.tile(np.arange(len(deals)), len(moves)))
    chances = np.zeros(tables.taken().shape)
    live = np.arange(len(tables))
    next_moves = np.repeat(moves, len(deals))
    for _ in range(MOST_TURNS):
        tables.step(next_moves)
        over = tables.over
        if over.any():
            chances[live[over]] = tables.taken()[over]
            tables, live = tables.take(~over), live[~over]
        if effort <= 0 or not len(live):
            break
        legal = tables.legal()
        next_moves = legal.argmax(axis=1)
        deciding = np.flatnonzero(legal.sum(axis=1) > 1)
        if len(deciding):
            rows, options = np.nonzero(legal[deciding])
            logits = networks.logits(tables.take(deciding), rows, options)
            next_moves[deciding] = options[best_of_each(logits, rows)]
            effort -= len(rows)
    if len(live):
        chances[live] = networks.forecast(tables, features.open_table(tables))
    return chances.reshape(len(moves), len(deals), *chances.shape[1:])
