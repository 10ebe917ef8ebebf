"""How long a table waits before something happens by itself."""

from datetime import UTC, datetime, timedelta
from typing import Final

from django.conf import settings

from games.play.snapshots import GameSnapshot
from games.rules import Action

BOT_SECONDS: Final = 1.0
HURRIED_BOT_SECONDS: Final = 0.25
BEAT_SECONDS: Final = 0.25
# People need time to see their new cards, and the ones exchanged, before a bot covers them.
AFTER_DEAL_SECONDS: Final = 2.5
BETWEEN_HANDS_SECONDS: Final = 7.0
_EPOCH: Final = datetime(2000, 1, 1, tzinfo=UTC)


def paced(seconds: float) -> timedelta:
    return timedelta(seconds=seconds * settings.MURLAN_PACE)


def next_deadline(game: GameSnapshot) -> datetime | None:
    """When the clock acts next: a timeout, a bot's move or the next deal."""
    if game.ending or game.paused:
        return None
    if game.waits_for_person:
        if game.turn_seconds is None:
            return None
        return game.turn_began_at + timedelta(seconds=game.turn_seconds)
    due = game.turn_began_at + paced(_wait(game))
    return due if game.state.turn is None else _on_the_beat(due)


def _on_the_beat(moment: datetime) -> datetime:
    """The nearest. Bots at all tables then move together, and share their thinking and a commit."""
    beat = paced(BEAT_SECONDS)
    return _EPOCH + round((moment - _EPOCH) / beat) * beat if beat else moment


def _wait(game: GameSnapshot) -> float:
    hand = game.state.hand
    if hand is None or hand.turn is None:
        return BETWEEN_HANDS_SECONDS
    if not hand.moves or hand.moves[-1].action is Action.GIVE:
        return AFTER_DEAL_SECONDS
    if any(seat.has_owner and cards for seat, cards in zip(game.seats, hand.held, strict=True)):
        return BOT_SECONDS
    return HURRIED_BOT_SECONDS
