import json
import random
from typing import Any

from django.core.management.base import CommandParser

from games.bots import LEVELS, choose
from games.management import verdicts
from games.management.offline import OfflineCommand, bot_name, standard_input
from games.rules import MalformedRecordError, Record, View, replay
from games.rules.record_files import read_record_lines
from games.rules.record_json import write_move


class Command(OfflineCommand):
    help = "Read unfinished records from standard input, one a line; answer each with a bot's move."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--bot", required=True, type=bot_name, metavar="NAME", help=", ".join(LEVELS)
        )
        parser.add_argument("--seed", type=int, default=0, metavar="S", help="0 unless given")

    def handle(self, *args: Any, **options: Any) -> None:
        for record in read_record_lines(standard_input()):
            self.say(json.dumps(_answer(record, options["bot"], options["seed"])))


def _answer(record: Record | MalformedRecordError, bot: str, seed: int) -> dict[str, Any]:
    if isinstance(record, MalformedRecordError):
        return verdicts.malformed_json(record)
    result = replay(record)
    if result.fault:
        return verdicts.fault_json(record, result.fault)
    game = result.game
    if game.turn is None:
        message = "the game is over" if game.winners else "a deal is next"
        return {"ok": False, "hand": 0, "move": 0, "error": "nobody_to_move", "message": message}
    view = game.view(game.turn)
    return write_move(choose(bot, view, _randomness(seed, view)))


def _randomness(seed: int, view: View) -> random.Random:
    """Fresh for each question, and different for each turn so that choices are independent."""
    # A text seed goes through SHA-512, never through hash(), which differs between processes.
    cards = " ".join(card.code for card in view.cards)
    return random.Random(f"{seed}:{view.hand_number}:{len(view.moves)}:{cards}")
