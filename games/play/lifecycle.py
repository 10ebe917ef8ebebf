"""Starting a game, dealing its hands and closing it early."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Final

from django.db import transaction
from django.db.models import F

from accounts.models import Player
from games.play.models import Ending, Game, GameKind, Hand, Mover, Occupant, Seat, new_secret
from games.play.moves import append_move
from games.play.saving import save
from games.play.snapshots import GameSnapshot, lock_game
from games.rules import DealProof, GameState, Phase, Rules
from games.rules.ruleset import RULES_VERSION

DEFAULT_BOT: Final = "medium"
# "Bot" is part of the name, so that a bot is known for one in records and link previews too.
BOT_NAMES: Final = ("Bot Xhezve", "Bot Filxhan", "Bot Llokum", "Bot Çajnik")


@transaction.atomic
def start_game(
    kind: GameKind,
    rules: Rules,
    occupants: Sequence[Player | str],
    turn_seconds: int | None,
    now: datetime,
    *,
    proof: DealProof | None = None,
) -> GameSnapshot:
    """Seat four occupants, each a player or a bot's level, and deal the first hand."""
    proof = proof or DealProof(secret=new_secret())
    game = Game.objects.create(
        kind=kind,
        rated=kind is GameKind.QUICK and _is_contest(rules, occupants),
        rules=asdict(rules),
        rules_version=RULES_VERSION,
        turn_seconds=turn_seconds,
        secret=proof.secret,
        seeds=list(proof.seeds),
        started_at=now,
    )
    Seat.objects.bulk_create(new_seat(game, number, who) for number, who in enumerate(occupants))
    return deal_next_hand(game.pk, 0, now)


def _is_contest(rules: Rules, occupants: Sequence[Player | str]) -> bool:
    """People sit on opposing sides, and one of them at least has a rating to stake."""
    people = {seat: who for seat, who in enumerate(occupants) if isinstance(who, Player)}
    sides = sum(any(seat in people for seat in side) for side in rules.sides)
    return sides > 1 and not all(player.is_guest for player in people.values())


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
    if game.ending or game.seq != seq or game.state.phase is not Phase.BETWEEN:
        return game
    assert game.proof is not None
    deal = game.proof.deal(game.state.hand_number + 1)
    state = game.state.deal(deal)
    assert isinstance(state, GameState)
    codes = [[card.code for card in cards] for cards in deal]
    Hand.objects.create(game_id=game.id, number=state.hand_number, deal=codes, dealt_at=now)
    return save(give_highest_card(replace(game, state=state, turn_began_at=now), now), now)


def give_highest_card(game: GameSnapshot, now: datetime) -> GameSnapshot:
    """The last player has no real choice in an exchange, so the site makes their move."""
    view = game.state.view(game.state.turn)
    if view.phase is not Phase.EXCHANGE or view.moves:
        return game
    given = append_move(game, view.timeout_move(), Mover.SITE, now)
    assert isinstance(given, GameSnapshot)
    return given


@transaction.atomic
def close_game(game_id: int, ending: Ending, now: datetime) -> GameSnapshot:
    """End a game that nobody has won."""
    game = lock_game(game_id)
    return game if game.ending else save(replace(game, ending=ending), now)


def close_damaged_game(game_id: int, now: datetime) -> None:
    """End a game without reading its log, which `close_game` would have to replay."""
    Game.objects.filter(pk=game_id, ended_at=None).update(
        ending=Ending.DAMAGED, ended_at=now, deadline=None, revision=F("revision") + 1
    )
