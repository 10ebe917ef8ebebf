"""Work that the site does by itself, after a game or every so often.

A package registers its own from `AppConfig.ready`. One that fails is logged and stops no other.
"""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Final, NamedTuple, TypeVar

from django.db import transaction
from django.db.models import F

from games.play import OUTAGES
from games.play.models import Chore, Game
from games.play.policies import Policy

logger = logging.getLogger(__name__)

FIRST_RETRY: Final = timedelta(minutes=1)
LONGEST_RETRY: Final = timedelta(days=1)
BATCH: Final = 10
INSIDE_ENDINGS: Final = ("ratings", "conduct")
"""These alone run in the transaction of every ending, in this order: conduct reads the results."""

_GameWork = TypeVar("_GameWork", bound=Callable[[Game], None])
_TimedWork = TypeVar("_TimedWork", bound=Callable[[datetime], None])
_SteppedWork = TypeVar("_SteppedWork", bound=Callable[[datetime], bool])


class _AfterGame(NamedTuple):
    work: Callable[[Game], None]
    policy: Policy | None
    """None for those that run inside every ending."""


_after_games: Final[dict[str, _AfterGame]] = {}
periodic: Final[dict[Callable[[datetime], None], float]] = {}
"""With the seconds between runs."""
awaited: Final[dict[Callable[[datetime], bool], float]] = {}


def every(seconds: float) -> Callable[[_TimedWork], _TimedWork]:
    """Every server runs it, on the thread that stores moves, unless there is trouble."""

    def register(work: _TimedWork) -> _TimedWork:
        periodic[work] = seconds
        return work

    return register


def in_steps(seconds: float) -> Callable[[_SteppedWork], _SteppedWork]:
    """As `every`, for work that people are waiting for, which trouble does not put off.

    It does a little at a time. While it returns True, it runs again behind the waiting moves.
    """

    def register(work: _SteppedWork) -> _SteppedWork:
        awaited[work] = seconds
        return work

    return register


def after_game(name: str, policy: Policy | None) -> Callable[[_GameWork], _GameWork]:
    """It runs once the ending of such a game is committed, and again until it has succeeded.

    `name` is stored meanwhile. Only `INSIDE_ENDINGS` have no policy: they hold up a batch of moves,
    and may not open a table, which would take locks out of order.
    """

    assert (policy is None) == (name in INSIDE_ENDINGS), name

    def register(work: _GameWork) -> _GameWork:
        _after_games[name] = _AfterGame(work, policy)
        return work

    return register


def attempt(what: str, work: Callable[[], object]) -> bool:
    """Whether it succeeded. If not, it is undone and logged."""
    try:
        with transaction.atomic():
            work()
    except OUTAGES:
        raise
    except Exception:
        logger.exception("%s failed, and is set aside", what)
        return False
    return True


def follow_ending(game: Game, now: datetime) -> None:
    for name in INSIDE_ENDINGS:
        if not _try(name, game):
            game.chores.create(name=name, due_at=now + FIRST_RETRY, failures=1)
    for name, (_, policy) in _after_games.items():
        if policy == game.policy:
            game.chores.create(name=name, due_at=now)


def run_due(now: datetime) -> None:
    """A chore's changes are committed together with its being done."""
    due = Chore.objects.filter(due_at__lte=now)
    for pk in list(due.order_by("due_at", "pk").values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            if chore := due.select_for_update(skip_locked=True).filter(pk=pk).first():
                _run(chore, now)


def _run(chore: Chore, now: datetime) -> None:
    done = _try(chore.name, chore.game)
    if chore.failures or not done:
        # The result screen says whether anything is outstanding.
        Game.objects.filter(pk=chore.game_id).update(revision=F("revision") + 1)
    if done:
        chore.delete()
    else:
        chore.due_at = now + min(FIRST_RETRY * 2 ** min(chore.failures, 20), LONGEST_RETRY)
        chore.failures += 1
        chore.save()


def _try(name: str, game: Game) -> bool:
    return attempt(f"The chore {name} of game {game}", lambda: _after_games[name].work(game))
