"""Works through the reviews that are open, one decision at a time, when live bots leave room."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Final, TypeVar

from channels.db import database_sync_to_async
from django.utils import timezone

from games.bots.judging import Verdict, is_about_as_good, judge, other_tries
from games.live.database import in_database
from games.live.thinking import pool
from games.play.log import DamagedError
from games.reviews import puzzles
from games.reviews.decisions import Decision, decisions_of
from games.reviews.models import Judgement, Review
from games.rules import Move

logger = logging.getLogger(__name__)

POLL_SECONDS: Final = 1
_YIELD_SECONDS: Final = 0.02
_PATIENCE_SECONDS: Final = 30
_TRIES: Final = 3

_T = TypeVar("_T")

_running: list[asyncio.Task[None]] = []


def start() -> None:
    """Start on the server's event loop. Reviews that a restart cut short are still open."""
    if not _running:
        _running.append(asyncio.get_event_loop().create_task(_review_for_ever()))


async def _review_for_ever() -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        try:
            while review := await in_database(next_review):
                await run_review(review)
        except Exception:
            logger.exception("A review failed")


def next_review() -> Review | None:
    waiting = Review.objects.filter(finished_at=None).select_related("game")
    return waiting.order_by("asked_at").first()


async def run_review(review: Review) -> None:
    # Replaying a whole game takes too long for the thread that stores moves.
    for decision in await database_sync_to_async(unjudged)(review):
        if verdict := await _judge(review, decision):
            as_good = await _find_as_good(review, decision, verdict)
            await in_database(store, review, decision, verdict, as_good)
    await in_database(Review.objects.filter(pk=review.pk).update, finished_at=timezone.now())


def unjudged(review: Review) -> list[Decision]:
    judged = set(review.judgements.values_list("hand", "move"))
    try:
        return [d for d in decisions_of(review.game) if (d.hand, d.move) not in judged]
    except DamagedError as damage:
        logger.error("A review is set aside: %s", damage)
        return []


async def _judge(review: Review, decision: Decision) -> Verdict | None:
    seed = f"{review.game.public_id}:{decision.hand}:{decision.move}"
    return await _in_pool(partial(judge, decision.view, decision.made, seed))


async def _find_as_good(review: Review, decision: Decision, verdict: Verdict) -> list[Move] | None:
    """A mistake's puzzle is weighed now, so that no request has to."""
    if not (verdict.is_mistake and verdict.better):
        return None
    key = puzzles.key_of(review.game.public_id, decision.hand, decision.move)
    found = []
    for tried in other_tries(decision.view, decision.made, verdict.better):
        right = await _in_pool(partial(is_about_as_good, decision.view, tried, verdict.better, key))
        if right is None:
            return None
        if right:
            found.append(tried)
    return found


async def _in_pool(work: Callable[[], _T]) -> _T | None:
    """None if it keeps failing: one decision must not hold up every review behind it."""
    for _ in range(_TRIES):
        # A live bot then waits for at most this one job.
        while pool.load:  # noqa: ASYNC110 (the load falls in another thread)
            await asyncio.sleep(_YIELD_SECONDS)
        if (result := await pool.run(work, _PATIENCE_SECONDS)) is not None:
            return result
    return None


def store(
    review: Review, decision: Decision, verdict: Verdict, as_good: list[Move] | None = None
) -> None:
    judgement = Judgement(
        review=review,
        hand=decision.hand,
        move=decision.move,
        seat=decision.made.seat,
        expected=verdict.expected,
        loss=verdict.loss,
        error=verdict.error,
        mistake=verdict.is_mistake,
        better=_codes(verdict.better),
        gain=verdict.gain,
        next_best=_codes(verdict.next_best),
        as_good=None if as_good is None else [_codes(move) for move in as_good],
    )
    Judgement.objects.bulk_create([judgement], ignore_conflicts=True)


def _codes(move: Move | None) -> str:
    return " ".join(card.code for card in move.cards) if move else ""
