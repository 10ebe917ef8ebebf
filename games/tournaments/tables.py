"""One table of a round: opening it, dealing duplicate's hands, and noting how they went.

Whoever calls these holds the seating lock.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Final

from django.db.models import Count

from games.play.log import DamagedError
from games.play.models import Ending, Game, Mover
from games.play.pacing import BETWEEN_HANDS_SECONDS, paced
from games.play.snapshots import load_game
from games.rooms import api
from games.rooms.models import Room
from games.rules import DealProof, Rules
from games.table.broadcast import announce_player
from games.table.fragments import region
from games.table.problems import RoomError
from games.tournaments.models import Entrant, Round, Table, TableGame
from games.tournaments.scoring import Hand

RESULT_SECONDS: Final = 10
"""A table shows its result for so long, and then its people go back to the standings."""
_JUST_BEFORE: Final = timedelta(seconds=10)
"""A notice from then is shown at the round's tables too."""
_CLOCKS_DIFFER: Final = timedelta(seconds=10)
"""A draw that lies further ahead shows that the clock was set back."""
_UNTIL_THE_ROUND_ENDS: Final = datetime(9000, 1, 1, tzinfo=UTC)


def rules_of(table: Table) -> Rules:
    """Of all its hands together."""
    return replace(table.round.tournament.rules, seats=table.seats)


def is_gathering(round_: Round, now: datetime) -> bool:
    """People are on their way to its tables, where the cards wait for them."""
    return round_.drawn_at <= now + _CLOCKS_DIFFER and now < round_.starts_at


def is_due(table: Table, now: datetime) -> bool:
    """For one that is not finished."""
    room = table.room
    if room is None or room.closed_at or room.game is None:
        return True
    if room.game.ended_at is None:
        return room.game.paused and not is_gathering(table.round, now)
    if room.starts_at:
        return False
    return _hands_follow(table, room) or now - room.game.ended_at >= paced(RESULT_SECONDS)


def _hands_follow(table: Table, room: Room) -> bool:
    return _hand_number(table, room) < len(table.round.secrets)


def _hand_number(table: Table, room: Room) -> int:
    """In duplicate, of the room's game."""
    if not table.round.secrets:
        return 0
    return table.games.exclude(game=room.game_id or 0).count() + 1


def advance(table: Table, now: datetime) -> None:
    """For one that is due."""
    room = table.room
    if room is None:
        _open(table, now)
    elif room.is_playing and not room.closed_at:
        with suppress(RoomError):  # It was damaged, and has been set aside.
            api.set_held(room.code, now, held=False)
    elif room.game and not room.closed_at and _hands_follow(table, room):
        TableGame.objects.get_or_create(table=table, game=room.game)
        proof = DealProof(secret=table.round.secrets[_hand_number(table, room)])
        with suppress(RoomError):
            api.deal_again(room.code, proof, now + paced(BETWEEN_HANDS_SECONDS))
    else:
        finish(table, Ending.UNFINISHED, now)


def _open(table: Table, now: datetime) -> None:
    tournament, rules, secrets = table.round.tournament, rules_of(table), table.round.secrets
    sides = dict(table.seatings.values_list("entry", "side"))
    people = Entrant.objects.filter(entry__in=list(sides)).select_related("player").order_by("pk")
    chairs = {entry: iter(rules.sides[side]) for entry, side in sides.items()}
    seated = {next(chairs[one.entry_id or 0]): one for one in people}
    reserved = {seat: one.player for seat, one in seated.items() if not one.left_at}
    if not reserved:
        finish(table, Ending.DESERTED, now)
        return
    spec = api.TableSpec(
        policy=tournament.policy,
        rules=replace(rules, hands=1) if secrets else rules,
        reserved=reserved,
        at_once=True,
        proof=DealProof(secret=secrets[0]) if secrets else None,
        reveal_at=_UNTIL_THE_ROUND_ENDS if secrets else None,
    )
    table.room = Room.objects.get(code=api.open_table(spec, now))
    table.save(update_fields=["room"])
    if is_gathering(table.round, now):
        api.set_held(table.room.code, now, held=True)
    for player in reserved.values():
        announce_player(player.pk)


def finish(table: Table, ending: Ending, now: datetime) -> None:
    """A game that is still on ends for this reason."""
    if room := table.room:
        with suppress(RoomError):  # It has closed already.
            api.close(room.code, ending, now)
        room.refresh_from_db()  # The clock may just have dealt it another game.
        if room.game_id:
            TableGame.objects.get_or_create(table=table, game_id=room.game_id)
    deserted = room is None or room.closed_for == Ending.DESERTED
    table.hands, table.finished_at = _read_hands(table, deserted=deserted), now
    table.save(update_fields=["hands", "finished_at"])


def hands_of(table: Table) -> list[Hand]:
    return [Hand(*hand) for hand in table.hands]


def _read_hands(table: Table, *, deserted: bool) -> list[Hand]:
    """A hand is a person's unless their stand-in made more of its moves than they did.

    One that ended without a place for them is theirs only if they were there at the end, and none
    is if they made no move at all.
    """
    rules = rules_of(table)
    seats, outs, counts = range(rules.seats), list[tuple[int, ...]](), list[Counter[object]]()
    there = [False] * rules.seats
    for link in table.games.select_related("game"):
        dealt = 1 if table.round.secrets else rules.hands
        moves = link.game.moves.values_list("hand_number", "seat", "by").annotate(n=Count("pk"))
        made = list(moves.order_by())
        counts += (
            Counter({(seat, by): n for hand, seat, by, n in made if hand == number})
            for number in range(1, dealt + 1)
        )
        found, there = _read_places(link.game, there)
        outs += [*found, *[()] * (dealt - len(found))]
    outs += [()] * (rules.hands - len(outs))
    counts += [Counter()] * (rules.hands - len(counts))
    moved = [any(made[seat, Mover.PLAYER] for made in counts) for seat in seats]
    return [
        Hand(
            out,
            [
                moved[seat]
                and made[seat, Mover.PLAYER] >= made[seat, Mover.BOT]
                and (seat in out or (there[seat] and not deserted))
                for seat in seats
            ],
        )
        for out, made in zip(outs, counts, strict=True)
    ]


def _read_places(game: Game, there: list[bool]) -> tuple[list[tuple[int, ...]], list[bool]]:
    """By hand; and by seat, whether a person was playing as it ended."""
    try:
        snapshot = load_game(game)
    except DamagedError:  # Its room reports it. Nobody has a place, so all get the same.
        return [], [True] * len(there)
    state = snapshot.state
    stopped = [state.hand.places] if state.hand and state.turn is not None else []
    found = [*(result.places for result in state.results), *stopped]
    return found, [seat.person_plays for seat in snapshot.seats]


def part_of(room: Room) -> api.Part | None:
    table = Table.objects.filter(room=room).select_related("round__tournament").first()
    if table is None:
        return None
    round_, tournament = table.round, table.round.tournament
    page, hands, hand = (
        tournament.get_absolute_url(),
        len(round_.secrets),
        _hand_number(table, room),
    )
    is_news = (tournament.noticed_at or round_.drawn_at) > round_.drawn_at - _JUST_BEFORE
    held = room.game is not None and room.game.paused
    regions = {
        "sign": region(
            "tournaments/table/sign.html",
            page=page,
            until=None if round_.ended_at else tournament.due_at,
        ),
        "word": region("tournaments/table/word.html", notice=tournament.notice if is_news else ""),
        "pause": region("tournaments/table/held.html", number=round_.number if held else 0),
        "exit": region("tournaments/table/exit.html", code=tournament.code),
        "highlights": region("rooms/highlights.html"),  # They would lead away from the round.
    }
    if hands:
        regions["score"] = region("tournaments/table/score.html", number=hand, hands=hands)
    after = region(
        "tournaments/table/after.html",
        page=page,
        duplicate=hands > 0,
        more=hand < hands,
        of_three=table.seats == 3,
        stood_in=bool(room.game and room.game.ended_at and room.game.attendance_changes.exists()),
    )
    held_until = round_.starts_at if held else None
    return api.Part(page, regions, after, held_until, tournament.audience())
