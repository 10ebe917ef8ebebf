import re

import pytest


def figures(outcome):
    assert outcome.status == 0, outcome.err
    return [line for line in outcome.out.splitlines() if not line.startswith("CPU")]


def test_a_bot_against_itself_scores_exactly_par_because_deals_are_duplicated(run):
    outcome = run("arena", "--bot", "greedy", "--hands", 20)
    assert figures(outcome)[1].startswith("Points a hand: 1.500 ± 0.000")
    assert re.search(r"CPU a decision: [\d.]+ ms mean, [\d.]+ ms worst", outcome.out)


def test_a_seed_gives_the_same_figures_on_any_number_of_cores(run):
    options = ("arena", "--bot", "easy", "--teams", "--games", 4, "--seed", 3, "--jobs")
    alone = figures(run(*options, 1))
    assert alone == figures(run(*options, 2))
    assert alone[2].startswith("Games won")


@pytest.mark.parametrize(
    "options",
    [
        ("--seats", 5),
        ("--seats", 3, "--teams"),
        ("--hands", 0),
        ("--hands", 4, "--games", 2),
        ("--jobs", "x"),
    ],
)
def test_bad_options_are_refused(run, options):
    assert run("arena", "--bot", "easy", *options).status == 2


@pytest.mark.parametrize(("seats", "par"), [(2, "0.5"), (3, "1.0")])
def test_a_bot_against_itself_scores_par_at_a_small_table(run, seats, par):
    outcome = run("arena", "--bot", "greedy", "--hands", 12, "--seats", seats, "--jobs", 1)
    assert f"12 hands, Standard rules, {seats} seats" in figures(outcome)[0]
    assert figures(outcome)[1] == f"Points a hand: {par}00 ± 0.000 (95%; par is {par})"
