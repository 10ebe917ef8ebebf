"""Hands played by the policy against itself, with what training needs of its decisions."""

import random
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Final, NamedTuple

import numpy as np

from games.bots.learned import features, shapes, stakes
from games.bots.learned.features import Features
from games.bots.learned.networks import Networks, best_of_each
from games.bots.learned.packing import Array, counts
from games.bots.learned.tables import SEATS, Tables
from games.rules import DECK, GameState, Rules
from games.rules.dealing import hand_sizes
from games.rules.scoring import score_hand

TABLES: Final = {
    Rules(): 0.52,
    Rules(teams=True): 0.2,
    Rules(seats=3): 0.19,
    Rules(seats=2): 0.09,
}
"""With their shares of the hands."""
FOR_THE_GAME: Final = 0.25
"""The share of hands that are played near the end of a game, for its score."""
QUIRKY: Final = 0.12
"""The share of seats that play carelessly, or pass far more or less than they should, so that
the policy meets more kinds of player than itself. Their moves are not learned from."""
RUDENESS: Final = 0.15
"""Points that it costs to take a round that the partner has won."""
LAMBDA: Final = 0.7
_SELDOM: Final = 0.1
"""Two decisions in three are all but certain, and teach little. This share of them is kept."""
_NEGLIGIBLE: Final = 0.001
"""A choice with less of a chance is left out of the lesson."""


class Turn(NamedTuple):
    """One move at every table whose seat has a choice."""

    hands: Array
    """Which of the hands that were dealt these are."""
    tables: Tables
    situation: Features
    choices: Features
    rows: Array
    """By choice, as are the logits: its table."""
    logits: Array
    chosen: Array
    moves: Array
    own: Array
    """The policy decided, not a quirk."""


class Decisions(NamedTuple):
    """What the policy learns from."""

    situation: Features
    choices: Features
    options: Array
    """How many of the choices belong to each decision."""
    chosen: Array
    """Counted within the decision's own choices."""
    log_chance: Array
    weight: Array
    """How many decisions this one stands for."""
    advantage: Array


class Positions(NamedTuple):
    """What the critic learns from."""

    seats: Features
    playing: Array
    returns: Array


@cache
def _stakes(rules: Rules) -> Array:
    """Every seat's stakes: first for points, then at scores that random games have come to."""
    rng, seats = random.Random(0), range(rules.seats)
    found = [stakes.for_points(rules)]
    while len(found) < 400 and rules.seats > 2:
        length = Rules(seats=rules.seats, teams=rules.teams, hands=rng.choice([0, 3]))
        game = GameState(length, hand_number=1)
        while not game.winners:
            at_stake = stakes.of(game.view(None))
            if not np.array_equal(at_stake, found[0]):
                found.append(at_stake)
            order, number = tuple(rng.sample(seats, len(seats))), game.hand_number
            result = score_hand(order, game.scores, game.target, length, number)
            game = GameState(length, None, number + 1, (result,))
    return np.array(found)


def deal(kinds: list[Rules], rng: np.random.Generator, *, later: float, close: float) -> Tables:
    """A hand for each of these tables, of either rule set. `later` ones start with an exchange,
    and `close` ones are played for the game."""
    size, seats = len(kinds), np.array([rules.seats for rules in kinds])
    shares = {n: np.repeat(range(n), hand_sizes(n)) for n in set(seats)}
    owners = np.full((size, len(DECK)), len(SEATS))
    at_stake = []
    for row, rules in zip(owners, kinds, strict=True):
        share, pool = shares[rules.seats], _stakes(rules)
        row[: len(share)] = (share + rng.integers(rules.seats)) % rules.seats
        at_stake.append(pool[rng.integers(len(pool)) if rng.random() < close else 0])
    owners = rng.permuted(owners, axis=1)
    by_claim = np.array(sorted(DECK[:-2], key=lambda card: (card % 4, card)))
    opener = by_claim[(owners[:, by_claim] < len(SEATS)).argmax(axis=1)]
    standard, exchanges = rng.random(size) < 0.85, rng.random(size) < later
    tables = Tables.dealt(
        *shapes.from_owners(owners),
        turn=owners[np.arange(size), opener],
        teams=np.array([rules.teams for rules in kinds]),
        stepped=standard ^ (rng.random(size) < 0.03),
        flushes=standard ^ (rng.random(size) < 0.03),
        opening=(~exchanges & (rng.random(size) < 0.95)) << opener // 4 * 4,
        stakes=np.array(at_stake),
    )
    last = rng.integers(seats)
    first = (last + rng.integers(1, seats)) % seats
    tables.turn[exchanges] = first[exchanges]
    rows = np.flatnonzero(exchanges & ~(owners[:, -2:] == last[:, None]).all(axis=1))
    giver, receiver = (rows, last[rows]), (rows, first[rows])
    rank = (counts(tables.held[giver]).cumsum(axis=0)).argmax(axis=0)
    highest = 1 << 4 * rank
    tables.held[giver] -= highest
    tables.suited[giver] &= ~highest
    tables.held[receiver] += highest
    tables.known[receiver] = highest * standard[rows]
    tables.ceiling[giver] = np.where(standard[rows], rank, tables.ceiling[giver])
    tables.receiver[rows] = last[rows]
    return tables


def turns(networks: Networks, size: int, rng: np.random.Generator, ends: Array) -> Iterator[Turn]:
    """Play so many hands side by side. `ends` gets the points that each one's seats took."""
    kinds = [rules for rules, share in TABLES.items() for _ in range(round(share * size))]
    tables = deal(kinds[:size], rng, later=0.4, close=FOR_THE_GAME)
    live = np.arange(len(tables))
    quirky = rng.random(tables.held.shape) < QUIRKY
    pass_bias = quirky * rng.normal(-4, 5, quirky.shape)
    sharpness = np.where(quirky, rng.uniform(0.3, 1, quirky.shape), 1)
    while len(live):
        legal = tables.legal()
        moves = legal.argmax(axis=1)
        open_ = np.flatnonzero(np.count_nonzero(legal, axis=1) > 1)
        if len(open_):
            deciding = tables.take(open_)
            at = live[open_], deciding.turn
            rows, options = np.nonzero(legal[open_])
            seen = features.situation(deciding), features.choices(deciding, rows, options)
            logits = networks.preferences(*seen, rows)
            bent = logits * sharpness[at][rows] + pass_bias[at][rows] * (options == shapes.PASS)
            chosen = best_of_each(bent + rng.gumbel(size=len(rows)), rows)
            moves[open_] = options[chosen]
            yield Turn(at[0], deciding, *seen, rows, logits, chosen, moves[open_], ~quirky[at])
        tables.step(moves)
        over = tables.over
        if over.any():
            ends[live[over]] = tables.taken()[over]
            tables, live = tables.take(~over), live[~over]


def play(
    weights: Mapping[str, Array], size: int, seed: tuple[int, int]
) -> tuple[Decisions, Positions]:
    rng, networks = np.random.default_rng(seed), Networks(weights)
    ahead, steps = np.zeros((size, len(SEATS), len(SEATS))), []
    for turn in turns(networks, size, rng, ahead):
        noted, fair, learned, lesson = _select(turn, rng)
        if len(noted):
            judged = turn.tables.take(noted)
            seats = features.open_table(judged)
            rude = judged.partner_has_won() & (turn.moves[noted] != shapes.PASS)
            forecast = networks.forecast(judged, seats)
            steps.append((turn.hands[noted], judged, seats, forecast, rude, fair, learned, lesson))

    decisions, positions = [], []
    for lanes, judged, seats, forecast, rude, fair, learned, lesson in reversed(steps):
        returns = ahead[lanes]
        gain = (returns - forecast) * judged.stakes[np.arange(len(lanes)), judged.turn]
        decisions.append((*lesson, (gain.sum(axis=(1, 2)) - RUDENESS * rude)[learned]))
        playing = (judged.held != 0).sum(axis=1)
        shown = seats.take(np.repeat(fair, len(SEATS)))
        positions.append((shown, playing[fair], returns[features.around(judged)][fair]))
        ahead[lanes] = LAMBDA * returns + (1 - LAMBDA) * forecast
    return Decisions(*join(decisions)), Positions(*join(positions))


def _select(turn: Turn, rng: np.random.Generator) -> tuple[Array, Array, Array, tuple[Any, ...]]:
    """The decisions that the critic is to judge. Of those, the ones that were picked whatever
    their move, and the ones that the policy learns from. Last, the start of their `Decisions`."""
    _, _, situation, choices, rows, logits, chosen, _, own = turn
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    odds = np.exp(logits - np.maximum.reduceat(logits, starts)[rows])
    total = np.add.reduceat(odds, starts)
    share = np.clip(4 * (1 - 1 / total), _SELDOM, 1)
    fair, surprising = rng.random(len(starts)) < share, odds[chosen] < 1
    noted = np.flatnonzero(fair | surprising)
    serious = odds > _NEGLIGIBLE * total[rows]
    serious[chosen] = True
    options = np.add.reduceat(serious, starts, dtype=int)
    learned = (fair | surprising) & own & (options > 1)
    before = serious.cumsum() - serious
    lesson = (
        situation.take(learned),
        choices.take(serious & learned[rows]),
        options[learned],
        (before[chosen] - before[starts])[learned],
        np.log(odds[chosen][learned] / np.add.reduceat(odds * serious, starts)[learned]),
        np.where(surprising, 1, 1 / share)[learned],
    )
    return noted, fair[noted], learned[noted], lesson


def join(steps: list[tuple[Any, ...]]) -> list[Any]:
    return [
        Features(*map(np.concatenate, zip(*parts, strict=True)))
        if isinstance(parts[0], Features)
        else np.concatenate(parts)
        for parts in zip(*steps, strict=True)
    ]
