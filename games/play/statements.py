"""The statements that every move makes.

They are written out because the ORM takes several times longer to build one than to run it.
"""

from datetime import datetime

from django.db import DEFAULT_DB_ALIAS, connections

from games.play.models import Game, Mover
from games.rules import Move


def lock_row(game_id: int) -> tuple[str, int]:
    """A game's public id and revision. SQLite's transaction has locked everything already."""
    database = connections[DEFAULT_DB_ALIAS]
    lock = " FOR UPDATE" if database.features.has_select_for_update else ""
    with database.cursor() as cursor:
        cursor.execute("SELECT public_id, revision FROM play_game WHERE id = %s" + lock, [game_id])  # noqa: S608
        row: tuple[str, int] | None = cursor.fetchone()
    if row is None:
        raise Game.DoesNotExist(game_id)
    return row


def insert_move(
    game_id: int, seq: int, hand_number: int, move: Move, by: Mover, now: datetime
) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    cards = " ".join(card.code for card in sorted(move.cards))
    made_at = database.ops.adapt_datetimefield_value(now)
    with database.cursor() as cursor:
        cursor.execute(
            'INSERT INTO play_move (game_id, seq, hand_number, seat, action, cards, "by", made_at) '
            "VALUES (%s, %s, %s, %s, %s, %s, %s, %s)",
            [game_id, seq, hand_number, move.seat, move.action.value, cards, by.value, made_at],
        )


def advance_row(
    game_id: int,
    revision: int,
    seq: int,
    turn_began_at: datetime,
    deadline: datetime | None,
    deserted_at: datetime | None,
) -> bool:
    """Write the revision after this one, if the game still stands at this one."""
    database = connections[DEFAULT_DB_ALIAS]
    times = map(database.ops.adapt_datetimefield_value, (turn_began_at, deadline, deserted_at))
    with database.cursor() as cursor:
        cursor.execute(
            "UPDATE play_game SET revision = revision + 1, seq = %s, turn_began_at = %s, "
            "deadline = %s, deserted_at = %s WHERE id = %s AND revision = %s",
            [seq, *times, game_id, revision],
        )
        return bool(cursor.rowcount)
