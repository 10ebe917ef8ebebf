"""What the commands share that need neither a database nor a server."""

import io
import os
import signal
import sys
from argparse import ArgumentTypeError
from typing import IO, Final

from django.core.management.base import BaseCommand, CommandError

from games.bots import LEVELS, UnknownLevelError

CANNOT_RUN: Final = 2
"""The exit status when the command itself fails, as opposed to a record being at fault."""

_BY_SIGNAL: Final = 128
_SIGPIPE: Final = 13


class OfflineCommand(BaseCommand):
    """Ends as a filter should: quietly, when interrupted or when its reader has gone."""

    requires_system_checks = ()
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A name may have letters that the terminal's encoding lacks.
            sys.stdout.reconfigure(errors="replace")
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit(_BY_SIGNAL + signal.SIGINT)

    def say(self, text: str) -> None:
        """Write a line at once, since a program may be waiting for it."""
        try:
            self.stdout.write(text)
            self.stdout.flush()
        except OSError as error:
            # Python flushes again as it exits, and would complain about the same failure.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                sys.exit(_BY_SIGNAL + _SIGPIPE)
            message = f"cannot write the output: {error.strerror}"
            raise CommandError(message, returncode=CANNOT_RUN) from error


def standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise CommandError("standard input is closed", returncode=CANNOT_RUN)
    return sys.stdin.buffer


def bot_name(text: str) -> str:
    name = text.strip().lower()
    if name not in LEVELS:
        raise ArgumentTypeError(str(UnknownLevelError(name)))
    return name


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
