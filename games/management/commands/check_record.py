import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.management import verdicts
from games.management.offline import CANNOT_RUN, OfflineCommand, standard_input
from games.rules import MalformedRecordError, Record, read_records, replay
from games.rules.malformed import printable


class Command(OfflineCommand):
    help = "Replay game records through the rules, and print each one's score sheet or fault."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="one record, or one record a line; - is standard input",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON line a record")

    def handle(self, *args: Any, **options: Any) -> None:
        unreadable: list[str] = []
        checked = faulty = 0
        for name in options["files"]:
            label = "standard input" if name == "-" else printable(name)
            try:
                for number, record in enumerate(_records(name), 1):
                    verdict, text = _check(record)
                    if options["json"]:
                        self.say(json.dumps(verdict))
                    else:
                        gap = "\n" if checked else ""
                        self.say(f"{gap}{label}, record {number}: {text}")
                    checked += 1
                    faulty += not verdict["ok"]
            except OSError as error:
                unreadable.append(f"cannot read {label}: {error.strerror}")
        if unreadable:
            raise CommandError("; ".join(unreadable), returncode=CANNOT_RUN)
        if faulty:
            raise CommandError(f"records at fault: {faulty} of {checked}")


def _records(name: str) -> Iterator[Record | MalformedRecordError]:
    if name == "-":
        yield from read_records(standard_input())
    else:
        with Path(name).open("rb") as file:
            yield from read_records(file)


def _check(record: Record | MalformedRecordError) -> tuple[dict[str, Any], str]:
    """The verdict for a program, and for a person."""
    if isinstance(record, MalformedRecordError):
        return verdicts.malformed_json(record), f"not a record\n{record} (bad_record)"
    result = replay(record)
    if fault := result.fault:
        text = f"breaks the rules\n{verdicts.fault_text(record, fault)}"
        return verdicts.fault_json(record, fault), text
    sheet = verdicts.score_sheet(record, result.game)
    return verdicts.standing_json(result.game), f"valid\n{sheet}"
