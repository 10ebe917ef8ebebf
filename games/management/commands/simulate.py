import json
from argparse import ArgumentTypeError
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.bots import LEVELS
from games.bots.simulation import play_game
from games.management.offline import CANNOT_RUN, OfflineCommand, bot_name, positive
from games.management.verdicts import table
from games.rules import GameState, write_record
from games.rules.ruleset import RULE_SETS, SEATS


class Command(OfflineCommand):
    help = "Have bots play whole games, and print how each seat did."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--games", required=True, type=positive, metavar="N", help="how many to play"
        )
        parser.add_argument(
            "--seed", required=True, type=int, metavar="S", help="the same seed, the same games"
        )
        parser.add_argument(
            "--bots",
            required=True,
            type=_four_bots,
            metavar="A,B,C,D",
            help=f"for seats 0 to 3, out of {', '.join(LEVELS)}",
        )
        parser.add_argument(
            "--rules", choices=RULE_SETS, default="standard", help="standard unless given"
        )
        parser.add_argument("--teams", action="store_true", help="seats 0 and 2 against 1 and 3")
        parser.add_argument("--records", type=Path, metavar="FILE", help="write one record a line")

    def handle(self, *args: Any, **options: Any) -> None:
        rules = replace(RULE_SETS[options["rules"]], teams=options["teams"])
        bots, seed, path = options["bots"], options["seed"], options["records"]
        tally = _Tally()
        try:
            with path.open("w", encoding="utf-8", newline="\n") if path else nullcontext() as file:
                for number in range(options["games"]):
                    record, game = play_game(bots, rules, f"{seed}:{number}")
                    tally.add(game)
                    if file:
                        file.write(json.dumps(write_record(record), separators=(",", ":")) + "\n")
        except OSError as error:
            message = f"cannot write {path}: {error.strerror}"
            raise CommandError(message, returncode=CANNOT_RUN) from error
        sides = "2 vs 2" if rules.teams else "free-for-all"
        self.say(f"{options['rules'].title()} rules, {sides}, seed {seed}")
        self.say(tally.summary(bots))


class _Tally:
    def __init__(self) -> None:
        self.games = 0
        self.hands = 0
        self.wins: Counter[int] = Counter()
        self.points: Counter[int] = Counter()
        self.firsts: Counter[int] = Counter()
        self.lasts: Counter[int] = Counter()

    def add(self, game: GameState) -> None:
        self.games += 1
        self.hands += len(game.results)
        self.wins.update(game.winners)
        self.points.update(dict(enumerate(game.scores)))
        self.firsts.update(result.places[0] for result in game.results)
        self.lasts.update(result.places[-1] for result in game.results)

    def summary(self, bots: list[str]) -> str:
        head = f"Games: {self.games}; hands: {self.hands} ({self.hands / self.games:.1f} a game)"
        rows = [["Seat", "Bot", "Games won", "Points a hand", "First", "Last"]]
        rows += (
            [
                str(seat),
                bots[seat],
                f"{self.wins[seat]} ({self.wins[seat] / self.games:.0%})",
                f"{self.points[seat] / self.hands:.2f}",
                f"{self.firsts[seat] / self.hands:.0%}",
                f"{self.lasts[seat] / self.hands:.0%}",
            ]
            for seat in SEATS
        )
        return "\n".join((head, *table(rows)))


def _four_bots(text: str) -> list[str]:
    names = text.split(",")
    if len(names) != len(SEATS):
        raise ArgumentTypeError(
            f"expected four names with commas between them, out of {', '.join(LEVELS)}"
        )
    return [bot_name(name) for name in names]
