from dataclasses import replace

import pytest

from games.rules import CLASSIC, read_records, replay

BOTS = "medium,greedy,greedy,random"


def test_the_records_are_whole_games_and_the_summary_counts_them(run, tmp_path):
    path = tmp_path / "games.jsonl"
    options = ("--rules", "classic", "--teams", "--records", path)
    outcome = run("simulate", "--games", 3, "--seed", 1, "--bots", BOTS, *options)
    records = list(read_records(path.read_bytes()))
    assert len(set(records)) == len(path.read_bytes().splitlines()) == 3
    assert {record.rules for record in records} == {replace(CLASSIC, teams=True)}
    games = [replay(record).game for record in records]
    assert all(game.winners for game in games)
    hands = sum(game.hand_number for game in games)
    seat, bot, won, _, points, *_ = outcome.out.splitlines()[3].split()
    assert (outcome.status, seat, bot) == (0, "0", "medium")
    assert int(won) == sum(0 in game.winners for game in games)
    assert points == f"{sum(game.scores[0] for game in games) / hands:.2f}"


@pytest.mark.parametrize("bots", ["greedy,greedy", "greedy,greedy,random"])
def test_the_bots_set_the_seats_and_a_draw_is_nobodys_win(run, tmp_path, bots):
    path, seats = tmp_path / "games.jsonl", bots.count(",") + 1
    options = ("--hands", 2, "--records", path)
    lines = run("simulate", "--games", 8, "--seed", 1, "--bots", bots, *options).out.splitlines()
    games = [replay(record).game for record in read_records(path.read_bytes())]
    assert {(game.rules.seats, game.hand_number) for game in games} == {(seats, 2)}
    draws = sum(len(game.winners) > 1 for game in games)
    assert lines[0] == f"Standard rules, {seats} players, 2 hands, seed 1"
    assert draws
    assert f"draws: {draws} " in lines[1]
    assert len(lines[3:]) == seats
    assert sum(int(line.split()[2]) for line in lines[3:]) == 8 - draws


def test_teams_need_four_bots(run):
    outcome = run("simulate", "--games", 1, "--seed", 1, "--bots", "greedy,greedy", "--teams")
    assert (outcome.status, outcome.out) == (2, "")
    assert "--teams needs four bots" in outcome.err


def test_the_same_seed_gives_the_same_games(run, tmp_path):
    def games(seed):
        run("simulate", "--games", 1, "--seed", seed, "--bots", BOTS, "--records", tmp_path / "out")
        return (tmp_path / "out").read_bytes()

    assert games(5) == games(5) != games(-5)


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--bots", "medium", "two to four names"),
        ("--bots", "medium,greedy,oracle,random", "no bot named 'oracle'; the bots are random"),
        ("--games", "0", "from 1 up"),
        ("--hands", "-1", "from 1 up"),
        ("--records", ".", "cannot write ."),
    ],
)
def test_a_bad_option_is_explained(run, option, value, message):
    outcome = run("simulate", "--games", 1, "--seed", 1, "--bots", BOTS, option, value)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
