import random
from collections import Counter
from itertools import combinations

import pytest

from games.tournaments.pairing import Competitor, draw

MODES = {
    "alone": {"pairs": False, "full": False},
    "duplicate": {"pairs": False, "full": True},
    "pairs": {"pairs": True, "full": False},
}


def sides_of(table, mode):
    return 2 if mode == "pairs" else table.seats


def rounds_of(count, mode, rounds, seed=0):
    """Each round's field and tables, with random results in between."""
    chance = random.Random(f"{count} {mode} {seed}")
    field = {key: Competitor(key, 0, Counter(), 0) for key in range(1, count + 1)}
    for _ in range(rounds):
        tables = draw(list(field.values()), chance, **MODES[mode])
        yield dict(field), tables
        for table in tables:
            for key in table.keys:
                one = field[key]
                field[key] = Competitor(
                    key,
                    one.score + 10 * chance.randrange(10),
                    one.met + Counter(other for other in table.keys if other != key),
                    one.bot_tables + (len(table.keys) < sides_of(table, mode)),
                )


def repeats(field, groups):
    return sum(field[a].met[b] ** 2 for keys in groups for a, b in combinations(keys, 2))


def check(field, tables, mode):
    assert sorted(key for table in tables for key in table.keys) == sorted(field)
    bots = [sides_of(table, mode) - len(table.keys) for table in tables]
    if mode == "alone":
        assert {table.seats for table in tables} <= {3, 4}
        assert sum(bots) == (len(field) in (2, 5))
        assert sum(table.seats == 3 for table in tables) <= 3
    else:
        assert {table.seats for table in tables} == {4}
        assert sum(bots) == -len(field) % sides_of(tables[0], mode)
    had = [
        [
            field[key].bot_tables
            for table, n in zip(tables, bots, strict=True)
            for key in table.keys
            if bool(n) == beside
        ]
        for beside in (True, False)
    ]
    assert max(had[0], default=0) <= min(had[1], default=99)


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
def test_every_field_is_seated_once_with_fair_bot_tables_and_large_ones_without_repeats(mode):
    for count in range(2, 129 if mode == "pairs" else 257):
        for field, tables in rounds_of(count, mode, 2 + (count % 16 == 0)):
            check(field, tables, mode)
            # Fair bot tables come first, and in duplicate up to nine people sit at them.
            if count >= {"pairs": 4, "alone": 16, "duplicate": 24}[mode]:
                assert repeats(field, [table.keys for table in tables]) == 0, count


@pytest.mark.parametrize(
    ("count", "mode"), [(5, "alone"), (7, "duplicate"), (13, "duplicate"), (5, "pairs")]
)
def test_nobody_gets_a_second_bot_table_before_everyone_has_had_one(count, mode):
    for field, tables in rounds_of(count, mode, 7):
        check(field, tables, mode)
        counts = [one.bot_tables for one in field.values()]
        assert max(counts) - min(counts) <= 1
    assert min(counts) >= 1


def partitions(keys, sizes):
    if not sizes:
        yield []
        return
    for size in set(sizes):
        rest = list(sizes)
        rest.remove(size)
        for others in combinations(keys[1:], size - 1):
            left = [key for key in keys[1:] if key not in others]
            yield from ([(keys[0], *others), *more] for more in partitions(left, rest))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "mode"), [*((n, "alone") for n in (6, 7, 8, 9, 10, 12)), (6, "pairs"), (8, "pairs")]
)
def test_no_other_seating_has_fewer_repeats(count, mode):
    for field, tables in rounds_of(count, mode, 7 if mode == "pairs" else 4):
        groups = [table.keys for table in tables]
        every = partitions(sorted(field), [len(keys) for keys in groups])
        assert repeats(field, groups) == min(repeats(field, other) for other in every)


@pytest.mark.parametrize(("mode", "size"), [("alone", 4), ("pairs", 2)])
def test_like_scores_sit_together_and_the_leaders_at_the_first_table(mode, size):
    field = [Competitor(key, 7 * key, {}, 0) for key in range(24)]
    tables = draw(field, random.Random(1), **MODES[mode])
    wanted = [list(range(top - size, top)) for top in range(24, 0, -size)]
    assert [sorted(table.keys) for table in tables] == wanted


@pytest.mark.parametrize(("mode", "mates"), [("alone", 3), ("pairs", 1)])
def test_the_first_round_is_by_lot(mode, mates):
    field, chance = [Competitor(key, 0, {}, 0) for key in range(8)], random.Random(2)
    met, sides = Counter(), Counter()
    for _ in range(700):
        (own,) = (table for table in draw(field, chance, **MODES[mode]) if 0 in table.keys)
        met.update(key for key in own.keys if key)
        sides[own.keys.index(0)] += 1
    assert all(met[key] == pytest.approx(100 * mates, rel=0.3) for key in range(1, 8))
    assert all(sides[n] == pytest.approx(700 / (mates + 1), rel=0.3) for n in range(mates + 1))
