"""Positions and moves in a few words."""

from dataclasses import replace

from games.rules import (
    DECK,
    STANDARD,
    Action,
    GameState,
    HandResult,
    Move,
    Phase,
    Refusal,
    parse_cards,
)
from games.rules.dealing import hand_sizes
from games.rules.hand import HandState


def endgame(*held, rules=STANDARD, turn=0):
    """`turn` is to lead; every card not listed has been played, and seats with none are out."""
    rules = replace(rules, seats=len(held))
    cards = tuple(frozenset(parse_cards(text)) for text in held)
    gone = sorted(set(DECK).difference(*cards))
    assert len(gone) + sum(map(len, cards)) == len(DECK), "a card is listed twice"
    hand = HandState(
        rules,
        cards,
        Phase.PLAY,
        turn,
        places=tuple(seat for seat in range(rules.seats) if not cards[seat]),
        moves=tuple(Move(turn, Action.PLAY, (card,)) for card in gone),
    )
    return GameState(rules, hand, hand_number=1)


def deal_with(*held, aside=""):
    """A full deal in which the seats hold these cards; the rest go round, low ones first.

    With two seats the highest are left over, after those named in `aside`.
    """
    deal = [list(parse_cards(text)) for text in held]
    for card in sorted(set(DECK).difference(*deal, parse_cards(aside))):
        if room := [seat for seat, n in enumerate(hand_sizes(len(held))) if len(deal[seat]) < n]:
            deal[min(room, key=lambda seat: len(deal[seat]))].append(card)
    return deal


def second_hand(*held, rules=STANDARD, places=None):
    """Just dealt, after a hand that ended in `places`, or else in seat order."""
    rules, places = replace(rules, seats=len(held)), places or tuple(range(len(held)))
    points = tuple(rules.points[places.index(seat)] for seat in range(rules.seats))
    result = HandResult(places, points, points, rules.target, raised=False, winners=())
    return GameState(rules, hand_number=1, results=(result,)).deal(deal_with(*held))


def move(seat, text):
    """From text such as `pass`, `give 3S` or `4S 4H`."""
    if text == "pass":
        return Move(seat, Action.PASS)
    if text.startswith("give"):
        return Move(seat, Action.GIVE, parse_cards(text.removeprefix("give")))
    return Move(seat, Action.PLAY, parse_cards(text))


def after(game, *moves):
    """The game once the seats to move have made these moves, all of them legal."""
    for text in moves:
        game = game.apply(move(game.turn, text))
        assert not isinstance(game, Refusal), f"{text}: {game}"
    return game


def refusal(game, text, seat=None):
    outcome = game.apply(move(game.turn if seat is None else seat, text))
    assert isinstance(outcome, Refusal), f"{text} was accepted"
    return outcome
