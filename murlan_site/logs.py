"""Log lines that hold no hidden card and no secret, whatever goes wrong.

An exception's message may quote any value: a hand, a game's secret, the row that the database
refused. So it is logged only for kinds of error whose messages name causes and never values.
"""

import logging
import re
import traceback
from collections.abc import Iterator
from copy import copy
from smtplib import SMTPException
from typing import Any, Final

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, InternalError, OperationalError, ProgrammingError
from django.template import TemplateDoesNotExist
from redis.exceptions import ConnectionError as RedisConnectionError
from twisted.logger import LogLevel

_HARMLESS: Final = (
    AttributeError,
    DisallowedHost,
    ImportError,
    IndexError,
    InterfaceError,
    InternalError,
    NameError,
    OperationalError,
    OSError,
    ProgrammingError,
    RedisConnectionError,
    TemplateDoesNotExist,
    TypeError,
    ZeroDivisionError,
)
# The token of a link for an email, a password or a club, and the password in a URL.
_SECRETS: Final = re.compile(
    r"((?:/confirm-email|/password/reset)/\d+/|/clubs/(?:join|back)/)[\w-]+|(://[^/\s:@]*:)\S+(?=@)"
)


def log_twisted_error(event: dict[str, Any]) -> None:
    """An observer of Twisted's log, which Daphne discards. Its values are left out."""
    failure = event.get("log_failure")
    if failure is not None:
        error = failure.value.with_traceback(failure.tb or failure.value.__traceback__)
        logging.getLogger("twisted").error("Unhandled error", exc_info=error)
    elif event.get("log_level", LogLevel.info) >= LogLevel.error and event.get("log_format"):
        logging.getLogger("twisted").error("%s", event["log_format"])


class WithoutHealthChecks(logging.Filter):
    """Django takes every 503 for an error, and a server that is starting gives several."""

    def filter(self, record: logging.LogRecord) -> bool:
        path = getattr(getattr(record, "request", None), "path", "")
        return (path, getattr(record, "status_code", None)) != ("/healthz", 503)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        if isinstance(record.args, tuple):
            record.args = tuple(
                _describe(arg) if isinstance(arg, BaseException) else arg for arg in record.args
            )
        error = record.exc_info[1] if record.exc_info else None
        # Any stranger can send a wrong Host header, and its one line says all.
        traced = error is not None and not isinstance(error, DisallowedHost)
        record.exc_info = None
        record.exc_text = "\n".join(_trace(error, set())) if error and traced else None
        return _SECRETS.sub(r"\1\2…", super().format(record))


def _describe(error: BaseException) -> str:
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, SMTPException):  # An OSError, but a mail server may quote an address.
        return f"{name} {getattr(error, 'smtp_code', '(message withheld)')}"
    if isinstance(error, _HARMLESS) or getattr(error, "safe_to_log", False):
        return f"{name}: " + str(error).partition("\n")[0]
    return f"{name} (message withheld)"


def _trace(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    for cause in error.exceptions if isinstance(error, BaseExceptionGroup) else [earlier]:
        if cause is not None and id(cause) not in seen:
            yield from _trace(cause, seen)
    yield "Traceback (most recent call last):"
    yield "".join(traceback.format_tb(error.__traceback__)) + _describe(error)
