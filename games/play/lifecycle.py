"""Starting a game, and dealing its hands."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Final

from django.db import transaction

from accounts.models import Player
from games.play.models import Attendance, Game, Hand, Mover, Occupant, Seat, new_secret
from games.play.moves import append_move
from games.play.policies import Policy
from games.play.saving import hold_from_here, save, write_seat
from games.play.snapshots import GameSnapshot, lock_game, snapshot_of
from games.rules import DealProof, GameState, Move, Phase, Rules, View
from games.rules.ruleset import MOST_SEATS, RULES_VERSION

DEFAULT_BOT: Final = "medium"
# "Bot" is part of the name, so that a bot is known for one in records and link previews too.
BOT_NAMES: Final = ("Bot Xhezve", "Bot Filxhan", "Bot Llokum", "Bot Çajnik")


@transaction.atomic(savepoint=False)
def start_game(
    policy: Policy,
    rules: Rules,
    occupants: Sequence[Player | str],
    turn_seconds: int | None,
    now: datetime,
    *,
    proof: DealProof | None = None,
    reveal_at: datetime | None = None,
) -> GameSnapshot:
    """Give each seat its occupant, a player or a bot's level, and deal the first hand."""
    proof = proof or DealProof(secret=new_secret())
    game = Game.objects.create(
        kind=policy.kind,
        rated=policy.rated and is_contest(rules, occupants),
        rules=asdict(rules),
        rules_version=RULES_VERSION,
        turn_seconds=turn_seconds,
        secret=proof.secret,
        seeds=list(proof.seeds),
        started_at=now,
        closing=GameState(rules).may_end_soon,
        reveal_at=reveal_at,
        discounted=reveal_at is not None and reveal_at <= now,
    )
    seats = Seat.objects.bulk_create(new_seat(game, n, who) for n, who in enumerate(occupants))
    return _deal(snapshot_of(game, seats, GameState(rules)), now)


def is_contest(rules: Rules, occupants: Sequence[Player | str]) -> bool:
    """The one test of whether a game can be rated: four play, and a member faces a member.

    A guest stakes nothing, and may be their opponent's second tab.
    """
    members = {n for n, who in enumerate(occupants) if isinstance(who, Player) and not who.is_guest}
    opposed = sum(not members.isdisjoint(side) for side in rules.sides) > 1
    return opposed and rules.seats == MOST_SEATS


def new_seat(game: Game, number: int, who: Player | str) -> Seat:
    if isinstance(who, str):
        name = BOT_NAMES[number]
        return Seat(game=game, number=number, name=name, occupant=Occupant.BOT, bot_level=who)
    occupant = Occupant.GUEST if who.is_guest else Occupant.REGISTERED
    return Seat(game=game, number=number, player=who, occupant=occupant)


@transaction.atomic
def deal_next_hand(game_id: int, seq: int, now: datetime) -> GameSnapshot:
    """Deal, if the game is still waiting for a deal after `seq` moves."""
    game = lock_game(game_id)
    if game.ending or game.paused or game.seq != seq or game.state.phase is not Phase.BETWEEN:
        return game
    return _deal(game, now)


def _deal(game: GameSnapshot, now: datetime) -> GameSnapshot:
    assert game.proof is not None
    deal = game.proof.deal(game.state.hand_number + 1, game.state.rules.seats)
    for number, seat in enumerate(game.seats):
        if seat.attendance is Attendance.WAITING:
            game = write_seat(hold_from_here(game, number), number, Attendance.PRESENT, now)
    state = game.state.deal(deal)
    assert isinstance(state, GameState)
    codes = [[card.code for card in cards] for cards in deal]
    Hand.objects.create(game_id=game.id, number=state.hand_number, deal=codes, dealt_at=now)
    return save(give_highest_card(replace(game, state=state, turn_began_at=now), now), now)


def forced_gift(view: View) -> Move | None:
    """The last player has no real choice in an exchange, so the site makes their move."""
    return view.timeout_move() if view.phase is Phase.EXCHANGE and not view.moves else None


def give_highest_card(game: GameSnapshot, now: datetime) -> GameSnapshot:
    gift = forced_gift(game.state.view(game.state.turn))
    given = append_move(game, gift, Mover.SITE, now) if gift else game
    assert isinstance(given, GameSnapshot)
    return given
