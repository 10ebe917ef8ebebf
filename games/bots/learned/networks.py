"""The two small networks, run with NumPy. `scripts/train-expert` makes their weights."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np
from threadpoolctl import ThreadpoolController

from . import features
from .features import Features
from .packing import Array
from .tables import NOBODY, Tables

WEIGHTS: Final = Path(__file__).with_name("weights.npz")


class Networks:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}

    def _layer(self, name: str, inputs: Array) -> Array:
        outputs: Array = inputs @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _hidden(self, name: str, inputs: Array) -> Array:
        return _rectify(self._layer(name, inputs))

    def preferences(self, situation: Features, choices: Features, rows: Array) -> Array:
        """The policy: a logit for each choice, which belongs to the situation in `rows`."""
        context = self._layer("context", self._hidden("situation", situation.dense()))
        joined = self._layer("choice", choices.dense())
        joined += context[rows]
        return self._layer("preference", self._hidden("weighing", _rectify(joined)))[:, 0]

    def forecast(self, table: Features) -> Array:
        """The critic: the points that each seat can expect, counted from the one to move."""
        hidden = self._hidden("outlook", self._hidden("table", table.dense()))
        return self._layer("points", hidden) + 1.5

    def logits(self, tables: Tables, rows: Array, moves: Array) -> Array:
        choices = features.choices(tables, rows, moves)
        return self.preferences(features.situation(tables), choices, rows)

    def points(self, tables: Tables) -> Array:
        return by_seat(tables, self.forecast(features.open_table(tables)))


def by_seat(tables: Tables, forecast: Array) -> Array:
    """Turn a forecast to the real seats; a seat that is out has its points already."""
    turned = np.take_along_axis(forecast, (np.arange(4) - tables.turn[:, None]) % 4, axis=1)
    return np.where(tables.points == NOBODY, turned, tables.points)


def best_of_each(scores: Array, rows: Array) -> Array:
    """The index of the highest score in each run of equal `rows`."""
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    winners = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[rows])
    return np.asarray(winners[np.diff(rows[winners], prepend=-1) > 0])


def _rectify(values: Array) -> Array:
    return np.asarray(np.maximum(values, 0, out=values))


@cache
def trained() -> Networks:
    with np.load(WEIGHTS, allow_pickle=False) as weights:
        return Networks(weights)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """The matrices are small: more threads would only spin, on cores that others need."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield
