"""Hands played by the policy against itself, with what training needs of each decision."""

from collections.abc import Mapping
from typing import Final, NamedTuple

import numpy as np

from games.bots.learned import features, shapes
from games.bots.learned.features import Features
from games.bots.learned.networks import Networks, best_of_each, by_seat
from games.bots.learned.packing import Array, bits
from games.bots.learned.tables import Tables

LAMBDA: Final = 0.93
QUIRKY: Final = 0.2
"""The share of seats that play carelessly, or pass far more or less than they should, so that
the policy meets more kinds of player than itself. Their moves are not learned from."""


class Decisions(NamedTuple):
    situation: Features
    table: Features
    choices: Features
    options: Array
    """How many of the choices belong to each decision."""
    chosen: Array
    """Counted within the decision's own choices."""
    log_chance: Array
    own: Array
    """The policy decided, not a quirk."""
    advantage: Array
    returns: Array


def deal(size: int, rng: np.random.Generator) -> Tables:
    """First and later hands, of both rule sets, in teams and not."""
    owners = rng.permuted(np.tile(np.arange(54) % 4, (size, 1)), axis=1)
    owners = (owners + rng.integers(4, size=(size, 1))) % 4
    standard = rng.random(size) < 0.8
    later = rng.random(size) < 0.45
    tables = Tables.dealt(
        *shapes.from_owners(owners),
        turn=owners[:, 0],
        teams=rng.random(size) < 0.35,
        stepped=standard ^ (rng.random(size) < 0.05),
        flushes=standard ^ (rng.random(size) < 0.05),
        opening=~later & (rng.random(size) < 0.9),
    )
    last = rng.integers(4, size=size)
    first = (last + rng.integers(1, 4, size=size)) % 4
    tables.turn[later] = first[later]
    rows = np.flatnonzero(later & ~(owners[:, -2:] == last[:, None]).all(axis=1))
    giver, receiver = (rows, last[rows]), (rows, first[rows])
    highest = 1 << 4 * (np.log2(tables.held[giver]).astype(np.int64) // 4)
    tables.held[giver] -= highest
    tables.suited[giver] &= ~highest
    tables.held[receiver] += highest
    tables.known[receiver] = highest * standard[rows]
    tables.receiver[rows] = last[rows]
    assert (bits(highest) == 1).all()
    return tables


def play(weights: Mapping[str, Array], size: int, seed: tuple[int, int]) -> Decisions:
    rng = np.random.default_rng(seed)
    networks, tables = Networks(weights), deal(size, rng)
    teams, live = tables.teams, np.arange(size)
    quirky = rng.random((size, 4)) < QUIRKY
    pass_bias = quirky * rng.normal(-2, 5, (size, 4))
    sharpness = np.where(quirky, rng.uniform(0.25, 1, (size, 4)), 1)
    final = np.zeros((size, 4))
    steps = []
    while len(live):
        legal = tables.legal()
        moves = legal.argmax(axis=1)
        open_ = np.flatnonzero(legal.sum(axis=1) > 1)
        if len(open_):
            deciding, lanes = tables.take(open_), live[open_]
            at = lanes, deciding.turn
            rows, options = np.nonzero(legal[open_])
            seen = features.situation(deciding), features.open_table(deciding)
            choices = features.choices(deciding, rows, options)
            logits = networks.preferences(seen[0], choices, rows)
            bent = logits * sharpness[at][rows] + pass_bias[at][rows] * (options == shapes.PASS)
            chosen = best_of_each(bent + rng.gumbel(size=len(rows)), rows)
            moves[open_] = options[chosen]
            starts = np.flatnonzero(np.diff(rows, prepend=-1))
            logits -= np.maximum.reduceat(logits, starts)[rows]
            log_chance = logits[chosen] - np.log(np.add.reduceat(np.exp(logits), starts))
            facts = (*seen, choices, np.bincount(rows), chosen - starts, log_chance, ~quirky[at])
            steps.append((facts, at, by_seat(deciding, networks.forecast(seen[1]))))
        tables.step(moves)
        over = tables.over
        if over.any():
            final[live[over]] = tables.points[over]
            tables, live = tables.take(~over), live[~over]

    decisions = []
    ahead = final
    for facts, (lanes, seat), forecast in reversed(steps):
        around = np.arange(len(lanes))[:, None], (seat[:, None] + np.arange(4)) % 4
        returns = ahead[lanes]
        gain = (returns - forecast)[around]
        decisions.append((*facts, gain[:, 0] + teams[lanes] * gain[:, 2], returns[around]))
        ahead[lanes] = LAMBDA * returns + (1 - LAMBDA) * forecast
    return Decisions(*map(_join, zip(*decisions, strict=True)))


def _join(parts: tuple[Array, ...] | tuple[Features, ...]) -> Array | Features:
    if isinstance(parts[0], Features):
        masks, numbers = zip(*parts, strict=True)
        return Features(np.concatenate(masks), np.concatenate(numbers))
    return np.concatenate(parts)
