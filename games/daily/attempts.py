"""Beginning a day's game, the bot's own game, and noting how a game came out."""

import random
from contextlib import suppress
from datetime import date, datetime

from django.db import IntegrityError, transaction
from django.db.models import Case, When

from accounts.models import Player
from games import bots
from games.bots.simulation import play_deal
from games.daily import days
from games.daily.models import BOT, DAILY, RULES, SEAT, Attempt, Day, points_for
from games.play import chores
from games.play.copying import Holder, Notes, store_record
from games.play.lifecycle import BOT_NAMES, forced_gift
from games.play.log import DamagedError
from games.play.models import Ending, Game, Mover
from games.play.snapshots import load_game
from games.rooms import api
from games.rooms.models import Room
from games.rules import GameState, Move, Record, View


def begin(player: Player, day: date, now: datetime) -> Attempt:
    """Their game of that day, if it is still on or is today's; or else a new one."""
    deal, is_today = days.deal_of(day, now), day == days.day_at(now)
    _let_bot_play(deal, now)
    with transaction.atomic():
        api.hold(player.pk)  # A second tab waits here, and finds the first one's game.
        for attempt in attempts_of(player, day):
            if attempt.is_running or is_today:
                return attempt
        spec = api.TableSpec(
            policy=DAILY,
            rules=RULES,
            reserved={SEAT: player},
            clock=None,
            bot_level=BOT,
            at_once=True,
            proof=deal.proof,
            reveal_at=days.end_of(day),
        )
        game = Game.objects.get(room__code=api.open_table(spec, now))
        return deal.attempts.create(player=player, game=game, counted=is_today)


def attempts_of(player: Player | None, day: date) -> list[Attempt]:
    """The counted one first, and then the latest."""
    own = Attempt.objects.filter(player=player, day=day).select_related("game")
    return list(own.order_by("-counted", "-pk")) if player else []


def rival_of(attempt: Attempt) -> Attempt:
    """The bot's own, with the same cards."""
    return Attempt.objects.get(day=attempt.day_id, player=None)


def room_of(attempt: Attempt) -> Room:
    """Of one that is running."""
    return Room.objects.get(game=attempt.game_id)


@chores.after_game("daily", DAILY)
def note_result(game: Game) -> None:
    if game.ending == Ending.WON:
        places = [result.places.index(SEAT) for result in load_game(game).state.results]
        # One statement, since a log-in may make it an uncounted one at this very moment.
        score = Case(When(counted=True, then=points_for(places)))
        Attempt.objects.filter(game=game).update(places=places, score=score)


def bring_up_to_date(attempt: Attempt) -> None:
    """Its player may be quicker than the chore."""
    if attempt.is_finished and not attempt.places:
        with suppress(DamagedError):  # The chore reports it.
            note_result(attempt.game)
            attempt.refresh_from_db(fields=["places", "score"])


def _let_bot_play(deal: Day, now: datetime) -> None:
    """Once for each day. It thinks outside the transaction, so that no table waits for it."""
    if deal.attempts.filter(player=None).exists():
        return
    record, movers = _bots_game(deal)
    notes = Notes([[Holder(name, BOT)] for name in record.players], movers)
    with suppress(IntegrityError), transaction.atomic():  # Another request may have come first.
        game = store_record(
            record, now, won=True, notes=notes, policy=DAILY, reveal_at=days.end_of(deal.date)
        )
        deal.attempts.create(game=game, counted=False)
        chores.follow_ending(game, now)
        note_result(game)


def _bots_game(deal: Day) -> tuple[Record, list[str]]:
    """As it would go at a table, and who made each move."""
    state, hands, movers = GameState(RULES), [], list[str]()

    def decide(view: View) -> Move:
        gift = forced_gift(view)
        movers.append(Mover.SITE if gift else Mover.BOT)
        return gift or bots.choose(BOT, view, random.Random())

    while not state.winners:
        state, hand = play_deal(state, deal.proof.deal(state.hand_number + 1), decide)
        hands.append(hand)
    return Record(RULES, BOT_NAMES, tuple(hands), proof=deal.proof), movers
