"""Positions from self-play, each with its hidden cards as they lay and as they might have lain."""

from collections.abc import Mapping
from typing import Final, NamedTuple

import numpy as np

from games.bots.learned import features
from games.bots.learned.features import Features
from games.bots.learned.networks import Networks
from games.bots.learned.packing import CARD_BITS, PACK, Array, holds
from games.bots.learned.tables import SEATS, Tables

from .self_play import join, turns

DECOYS: Final = 11
_SHARE: Final = 0.5
_COPIES: Final = np.array(
    [(CARD_BITS[: n + 1] == bit).sum() * bit for n, bit in enumerate(CARD_BITS)]
)


class Riddles(NamedTuple):
    situation: Features
    deals: Array
    """By position, deal and other seat. The first deal is the real one."""


def riddles(weights: Mapping[str, Array], size: int, seed: tuple[int, int]) -> Riddles:
    rng, found = np.random.default_rng(seed), []
    for turn in turns(Networks(weights), size, rng, np.zeros((size, len(SEATS), len(SEATS)))):
        picked = np.flatnonzero(rng.random(len(turn.tables)) < _SHARE)
        found.append((turn.situation.take(picked), _deals(turn.tables.take(picked), rng)))
    return Riddles(*join(found))


def _deals(tables: Tables, rng: np.random.Generator) -> Array:
    rows, seats = features.around(tables)
    others = rows, seats[:, 1:]
    real, known = tables.held[others], tables.known[others]
    hidden = (
        PACK - tables.played.sum(axis=1) - tables.held[rows[:, 0], tables.turn] - known.sum(axis=1)
    )
    absent = ~holds(hidden[:, None], _COPIES)
    lots = rng.random((len(tables), DECOYS, len(CARD_BITS)), dtype=np.float32) + absent[:, None]
    # With the cards in a shuffled row, a seat's are the difference of two running sums.
    sums = np.pad(CARD_BITS[lots.argsort(axis=2)].cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
    ends = (tables.sizes()[others] - (known > 0)).cumsum(axis=1, dtype=int)
    decoys = np.diff(np.take_along_axis(sums, ends[:, None], axis=2), axis=2, prepend=0)
    return np.concatenate([real[:, None], decoys + known[:, None]], axis=1)
