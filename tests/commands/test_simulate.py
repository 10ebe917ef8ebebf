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
        ("--records", ".", "cannot write ."),
    ],
)
def test_a_bad_option_is_explained(run, option, value, message):
    outcome = run("simulate", "--games", 1, "--seed", 1, "--bots", BOTS, option, value)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
