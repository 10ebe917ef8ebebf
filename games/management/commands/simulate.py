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
from games.management.verdicts import hands_text, table
from games.rules import GameState, Rules, write_record
from games.rules.ruleset import MOST_SEATS, RULE_SETS, TABLE_SIZES, ImpossibleRulesError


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
            type=_bots,
            metavar="A,B[,C[,D]]",
            help=f"two to four, by seat, out of {', '.join(LEVELS)}",
        )
        parser.add_argument(
            "--rules", choices=RULE_SETS, default="standard", help="standard unless given"
        )
        parser.add_argument("--teams", action="store_true", help="seats 0 and 2 against 1 and 3")
        parser.add_argument(
            "--hands", type=positive, default=0, metavar="N", help="exactly N hands, and no target"
        )
        parser.add_argument("--records", type=Path, metavar="FILE", help="write one record a line")

    def handle(self, *args: Any, **options: Any) -> None:
        bots, seed, path = options["bots"], options["seed"], options["records"]
        switches = {"teams": options["teams"], "seats": len(bots), "hands": options["hands"]}
        try:
            rules = replace(RULE_SETS[options["rules"]], **switches)
        except ImpossibleRulesError:
            raise CommandError("--teams needs four bots", returncode=CANNOT_RUN) from None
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
        self.say(f"{options['rules'].title()} rules, {_table_text(rules)}, seed {seed}")
        self.say(tally.summary(bots, rules))


class _Tally:
    def __init__(self) -> None:
        self.games = 0
        self.hands = 0
        self.draws = 0
        self.wins: Counter[int] = Counter()
        self.points: Counter[int] = Counter()
        self.firsts: Counter[int] = Counter()
        self.lasts: Counter[int] = Counter()

    def add(self, game: GameState) -> None:
        self.games += 1
        self.hands += len(game.results)
        if game.rules.is_draw(game.winners):
            self.draws += 1
        else:
            self.wins.update(game.winners)
        self.points.update(dict(enumerate(game.scores)))
        self.firsts.update(result.places[0] for result in game.results)
        self.lasts.update(result.places[-1] for result in game.results)

    def summary(self, bots: list[str], rules: Rules) -> str:
        head = f"Games: {self.games}; hands: {self.hands} ({self.hands / self.games:.1f} a game)"
        if rules.hands:
            head += f"; draws: {self.draws} ({self.draws / self.games:.0%})"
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
            for seat in range(rules.seats)
        )
        return "\n".join((head, *table(rows)))


def _table_text(rules: Rules) -> str:
    sides = "2 vs 2" if rules.teams else "free-for-all"
    size = sides if rules.seats == MOST_SEATS else f"{rules.seats} players"
    return f"{size}, {hands_text(rules.hands)}" if rules.hands else size


def _bots(text: str) -> list[str]:
    names = text.split(",")
    if len(names) not in TABLE_SIZES:
        raise ArgumentTypeError(
            f"expected two to four names with commas between them, out of {', '.join(LEVELS)}"
        )
    return [bot_name(name) for name in names]
