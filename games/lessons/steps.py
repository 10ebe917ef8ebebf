"""The lesson's positions and words."""

from dataclasses import replace
from typing import Final

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.lessons.coaching import LEARNER, Ask, Step
from games.rules import STANDARD, Action, GameState, Move, Phase, Rules, parse_cards
from games.rules.hand import HandState
from games.rules.scoring import score_hand

_TEAMS: Final = replace(STANDARD, teams=True)


def _after(state: object, *moves: Move) -> GameState:
    assert isinstance(state, GameState), state
    return _after(state.apply(moves[0]), *moves[1:]) if moves else state


def _facing(lead: str, *hands: str, leader: int = 3, rules: Rules = STANDARD) -> GameState:
    """Late in a hand: `leader` has led, the seats after it have passed, and `hands` are left."""
    held = [frozenset(parse_cards(cards)) for cards in hands]
    held[leader] = held[leader].union(parse_cards(lead))
    state = GameState(rules, HandState(rules, tuple(held), Phase.PLAY, leader), hand_number=1)
    passes = (Move(seat, Action.PASS) for seat in range(leader + 1, rules.seats))
    return _after(state, Move(leader, Action.PLAY, parse_cards(lead)), *passes)


def _owing(gift: str, *hands: str) -> GameState:
    """The learner won the last hand, and seat 1, which lost it, has given its best card."""
    result = score_hand((LEARNER, 2, 3, 1), (0, 0, 0, 0), STANDARD.target, STANDARD, 1)
    hand = HandState.dealt([parse_cards(cards) for cards in hands], STANDARD, result.places)
    return _after(GameState(STANDARD, hand, 2, (result,)), Move(1, Action.GIVE, parse_cards(gift)))


_DEAL: Final = (
    "3S 4H 5D 6C 7H 9S 9D QH KC AH AC 2S 2D RJ",
    "3D 4C 5H 6S 8H 8D 8C 10C JC QC KH KD AS BJ",
    "3C 4D 6H 6D 7D 9H 9C 10S 10H JD QS 2H 2C",
    "3H 4S 5S 5C 7S 7C 8S 10D JS JH QD KS AD",
)

STEPS: Final[dict[str, Step]] = {}
"""In order, by the slug in their address."""


def _step(
    slug: str, title: str | Promise, state: GameState, *asks: Ask, moral: str | Promise = ""
) -> None:
    STEPS[slug] = Step(title, state, asks, moral)


_step(
    "following",
    pgettext_lazy("a step of the lesson: answering a play", "Following"),
    _facing("7D", "5C 10H", "3H 6S 9C", "4D 8S 8H", "4C 6D 9S"),
    Ask(
        _("Be the first to get rid of your cards. Beat the 7: tap a higher card, then Play."),
        "10H",
        _("Now each of the others plays higher, or passes."),
    ),
    Ask(
        _("They all passed, so you lead a new round, with anything. Play your 5."),
        "5C",
        _("You are out first. That is how a hand is won!"),
    ),
)
_step(
    "order",
    _("Card order"),
    _facing("AS", "3D 10S QH KC 2H RJ", "4S 7H BJ", "5D 9C JS", "4H 8D 9H"),
    Ask(
        _("From low to high: 3 to 10, J, Q, K, A, 2, jokers. Beat the ace without your joker."),
        "2H",
        _("Yes: the 2 is above the ace."),
        _("The joker does beat it, but so does your 2. Keep the joker for later."),
    ),
    Ask(
        _("The black joker beats any 2. One card is higher still: play it."),
        "RJ",
        _("The red joker is the highest card. No suit is higher than another."),
    ),
)
_step(
    "passing",
    _("Passing"),
    _facing("KS", "4H 8C JD KH", "3C 7S 10D", "5S 6H 9D", "4D 9S QC"),
    Ask(
        _("Equal is not enough, so your king cannot beat this one. Tap Pass."),
        "",
        _("You may also pass to save a good card, and still play later in the round."),
    ),
)
_step(
    "pairs",
    _("Pairs"),
    _facing("6S 6D", "9H 9C JS JH JD", "3S 3D KC", "4H 8S QD", "5C 7H AS"),
    Ask(
        _("Answer a pair with a higher pair. Tap both your 9s, then Play."),
        "9H 9C",
        _("No single card beats a pair, however high."),
        _("Two jacks do beat it, but your three jacks can go together. Use the 9s."),
    ),
    Ask(
        _("Your lead. Three of a rank go together too: play all your jacks."),
        "JS JH JD",
        _("Out in two moves! A triple is answered with a higher triple."),
        _("That is allowed, but play all three jacks at once and you are out."),
    ),
)
_step(
    "straights",
    _("Straights"),
    _facing("4S 5H 6C 7D 8S", "5D 6H 7C 8H 9S 10D", "3H JC AD", "4C 9D QS", "3C 10S 2D"),
    Ask(
        _("Five or more in a row are a straight. Answer with as many, exactly one step higher."),
        "5D 6H 7C 8H 9S",
        _("Right. Straights go from A-2-3-4-5 up to 10-J-Q-K-A, and never past the ace."),
    ),
)
_step(
    "bombs",
    pgettext_lazy("a step of the lesson", "Bombs"),
    _facing("RJ", "5S 5H 5D 5C 8D QS", "3D 7C KH", "4S 9H AC", "6D 10C JH"),
    Ask(
        _("Four of a rank are a bomb. It beats any single, pair, triple or straight. Use yours!"),
        "5S 5H 5D 5C",
        _("Boom! Only a higher bomb beats it, or a flush: a straight all in one suit."),
    ),
)
_step(
    "exchange",
    _("The exchange"),
    _owing("2S", "4D 8S 8H JC KD", "3C 6H 9D 10S QH 2S", "5S 7D 9C JH AS", "3H 6C 7S QD KC"),
    Ask(
        _("You won the last hand, so the loser gave you their best card. Give a low one back."),
        "4D",
        _("A 2 for a 4! First and last exchange like this after a deal. Then the last leads."),
        _("That is allowed, but it breaks up your pair. Give the lone 4."),
    ),
)
_step(
    "partners",
    _("Partners"),
    _facing("AH", "5S 9D 2C", "4C 8H JS", "6D", "7C 10H KS", leader=2, rules=_TEAMS),
    Ask(
        _("In 2 vs 2 your partner sits opposite. That ace is theirs: let them win the round."),
        "",
        _("Good. If the ace stands, your partner leads."),
        _("Your 2 beats it, but that is your partner’s ace. Pass, and they can lead."),
    ),
    moral=_("Your partner is out first! Partners add their points together."),
)
_step("hand", _("A whole hand"), _after(GameState(STANDARD).deal([*map(parse_cards, _DEAL)])))
