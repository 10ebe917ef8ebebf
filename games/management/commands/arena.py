from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from games.bots import LEVELS
from games.bots.arena import Board, Match, interval, play_board, warm_up
from games.bots.workers import cores, start_workers
from games.management.offline import OfflineCommand, bot_name, positive
from games.rules.ruleset import MOST_SEATS, RULE_SETS, TABLE_SIZES


class Command(OfflineCommand):
    help = (
        "Measure a bot on duplicate deals: each is played with the bot in every seat in turn, "
        "or in 2 vs 2 on both teams."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        name: dict[str, Any] = {"type": bot_name, "metavar": "NAME"}
        count: dict[str, Any] = {"type": positive, "metavar": "N"}
        parser.add_argument("--bot", required=True, help=", ".join(LEVELS), **name)
        parser.add_argument("--against", default="greedy", help="greedy unless given", **name)
        size = parser.add_mutually_exclusive_group()
        size.add_argument("--hands", default=2000, help="first hands; 2000 unless given", **count)
        size.add_argument("--games", help="whole games to 21 instead", **count)
        parser.add_argument("--seed", type=int, default=0, metavar="S", help="0 unless given")
        parser.add_argument(
            "--rules", choices=RULE_SETS, default="standard", help="standard unless given"
        )
        parser.add_argument("--teams", action="store_true", help="a pair against a pair")
        parser.add_argument(
            "--seats", type=int, choices=TABLE_SIZES, default=MOST_SEATS, help="4 unless given"
        )
        parser.add_argument("--jobs", default=cores(), help="all cores unless given", **count)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["teams"] and options["seats"] != MOST_SEATS:
            raise CommandError("--teams needs four seats", returncode=2)
        rules = replace(RULE_SETS[options["rules"]], teams=options["teams"], seats=options["seats"])
        table = "2 vs 2" if rules.teams else "free-for-all"
        if rules.seats != MOST_SEATS:
            table = f"{rules.seats} seats"
        match = Match(options["bot"], options["against"], rules, bool(options["games"]))
        unit, sides = "game" if match.whole_games else "hand", len(rules.sides)
        count = -(-(options["games"] or options["hands"]) // sides)
        seeds = (f"arena:{options['seed']}:{number}" for number in range(count))
        workers = start_workers(min(options["jobs"], count), warm_up=partial(warm_up, match))
        try:
            played = workers.map(partial(play_board, match), seeds)
            boards = list(tqdm(played, total=count, unit=unit, unit_scale=sides, disable=None))
        finally:
            workers.shutdown(cancel_futures=True)
        self.say(
            f"{match.bot} against {match.against}: {count * sides} {unit}s, "
            f"{options['rules'].title()} rules, {table}, "
            f"seed {options['seed']}"
        )
        self._report(boards, match)

    def _report(self, boards: list[Board], match: Match) -> None:
        points, margin = interval([board.points for board in boards])
        par = fmean(match.rules.points)
        self.say(f"Points a hand: {points:.3f} ± {margin:.3f} (95%; par is {par})")
        if match.whole_games:
            share, margin = interval([board.wins for board in boards])
            self.say(f"Games won: {share:.1%} ± {margin:.1%} (95%)")
        seconds = [spent for board in boards for spent in board.seconds]
        self.say(
            f"CPU a decision: {fmean(seconds) * 1000:.2f} ms mean, {max(seconds) * 1000:.1f} ms "
            f"worst, over {len(seconds)} with a choice"
        )
