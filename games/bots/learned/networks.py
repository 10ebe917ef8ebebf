"""The three small networks, run with NumPy. `scripts/train-expert` makes their weights."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import DTypeLike
from threadpoolctl import ThreadpoolController

from . import features
from .features import Features
from .packing import Array
from .tables import NOBODY, SEATS, Tables

WEIGHTS: Final = Path(__file__).with_name("weights.npz")


class Networks:
    def __init__(self, weights: Mapping[str, Array], precision: DTypeLike = np.float32) -> None:
        self._weights = {name: array.astype(precision) for name, array in weights.items()}

    def _layer(self, name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _hidden(self, name: str, inputs: Array) -> Array:
        return _rectify(self._layer(name, inputs))

    def preferences(self, situation: Features, choices: Features, rows: Array) -> Array:
        """The policy: a logit for each choice, which belongs to the situation in `rows`."""
        seen = self._hidden("situation", situation.dense())
        joined = self._layer("choice", choices.dense())
        joined += self._layer("context", seen)[rows]
        merits = self._hidden("merits", _rectify(joined))
        return np.asarray(np.einsum("ij,ij->i", merits, self._layer("priorities", seen)[rows]))

    def forecast(self, tables: Tables, seats: Features) -> Array:
        """The critic: by table, seat and points, the chance that the seat takes them."""
        hands = self._hidden("seat", seats.dense()).reshape(len(tables), -1)
        logits = self._layer("points", self._hidden("outlook", self._hidden("table", hands)))
        left = (tables.held != 0).sum(axis=1)[:, None, None] > SEATS
        odds = np.exp(logits.reshape(-1, len(SEATS), len(SEATS)).clip(-30, 30)) * left
        chances = np.empty_like(odds)
        chances[features.around(tables)] = odds / odds.sum(axis=2, keepdims=True)
        return np.where(tables.points[..., None] == NOBODY, chances, tables.taken())

    def plausibility(self, tables: Tables) -> Array:
        """For deals of one position: the log of how much likelier the play so far makes each."""
        seen = self._hidden("clues", features.situation(tables.take(np.arange(1))).dense())
        rows, seats = features.around(tables)
        slots = features.holdings(tables.held[rows, seats[:, 1:]])
        return np.asarray(self._layer("hunches", seen)[0, slots].sum(axis=1))

    def logits(self, tables: Tables, rows: Array, moves: Array) -> Array:
        choices = features.choices(tables, rows, moves)
        return self.preferences(features.situation(tables), choices, rows)


def best_of_each(scores: Array, rows: Array) -> Array:
    """The index of the highest score in each run of equal `rows`."""
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    winners = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[rows])
    return np.asarray(winners[np.diff(rows[winners], prepend=-1) > 0])


def _rectify(values: Array) -> Array:
    return np.asarray(np.maximum(values, 0, out=values))


@cache
def trained(precision: DTypeLike = np.float32) -> Networks:
    with np.load(WEIGHTS, allow_pickle=False) as weights:
        return Networks(weights, precision)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """The matrices are small: more threads would only spin, on cores that others need."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield
