"""Ended games, written straight into the database."""

from dataclasses import asdict, replace
from datetime import timedelta

from games.bots.greedy import greedy_move
from games.play import policies
from games.play.models import Ending, Game, Occupant, Seat
from games.rules import STANDARD, GameState, HandRecord, Record, deal_cards, replay
from games.rules.ruleset import RULES_VERSION
from tests.play.games import NOW
from tests.staging import write_moves

NAMES = ("Ana", "Besnik", "Drita", "Ermal")
THINKING = timedelta(seconds=2.5)


def played(hands=2, seed=b"replay", *, fixed=False, **switches):
    """So many hands, or fewer if the game is won first. `fixed` makes them the whole game."""
    switches["hands"] = hands if fixed else 0
    state, records = GameState(replace(STANDARD, **switches)), []
    while len(records) < hands and not state.winners:
        deal = deal_cards(seed, hand_number=len(records) + 1, seats=state.rules.seats)
        state = state.deal(deal)
        while state.turn is not None:
            state = state.apply(greedy_move(state.view(state.turn)))
        records.append(HandRecord(deal, state.hand.moves))
    return Record(state.rules, NAMES[: state.rules.seats], tuple(records))


def drawn():
    """Two players, who win a hand each."""
    records = (played(2, bytes([seed]), fixed=True, seats=2) for seed in range(256))
    return next(record for record in records if replay(record).game.winners == (0, 1))


def store(record, kind=policies.PRIVATE.kind):
    game = Game.objects.create(
        kind=kind,
        has_proof=False,
        rules=asdict(record.rules),
        rules_version=RULES_VERSION,
        seq=sum(len(hand.moves) for hand in record.hands),
        started_at=NOW,
        ended_at=NOW,
        ending=Ending.WON if replay(record).game.winners else Ending.IDLE,
    )
    for number, name in enumerate(record.players):
        Seat.objects.create(game=game, number=number, name=name, occupant=Occupant.GUEST)
    write_moves(game.pk, record, NOW, THINKING)
    return game
