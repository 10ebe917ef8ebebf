"""A mistake as a puzzle: the same position, and any move about as good as the best solves it."""

import re
from functools import cache, lru_cache
from typing import Final

from django.utils.translation import gettext as _

from accounts.limits import Limit
from games.bots.judging import is_about_as_good, is_among, other_tries
from games.bots.reasons import explain
from games.exercises import Exercise, Mood, Shelf, Words
from games.play import log
from games.play.models import Game
from games.replays.seating import Seating
from games.replays.timeline import Moment, timeline_of
from games.reviews import wording
from games.reviews.findings import Finding, finding_of, move_of
from games.reviews.models import Judgement
from games.rules import Action, GameState, Move, View, classify, parse_cards
from games.table.wording import play_name

WEIGHINGS: Final = Limit("puzzle-weighings", most=30, seconds=60)
"""For the whole site. Only mistakes that were stored without their answers need one."""

_KEY: Final = re.compile(r"(?P<game>.+)-(?P<hand>[0-9]{1,4})-(?P<move>[0-9]{1,4})(?P<answer>a?)")


def key_of(public_id: str, hand: int, move: int, *, answered: bool = False) -> str:
    """It also seeds the puzzle's deals, so a move always gets the same verdict."""
    return f"{public_id}-{hand}-{move}{'a' if answered else ''}"


def find(key: str, player_id: int | None) -> Exercise | None:
    if not (named := _KEY.fullmatch(key)):
        return None
    judgement = Judgement.objects.filter(
        review__game__in=Game.objects.revealed(to=player_id).filter(public_id=named["game"]),
        hand=named["hand"],
        move=named["move"],
        mistake=True,
    ).first()
    if judgement is None or (timeline := timeline_of(named["game"])).damage:
        return None
    try:
        seating = Seating(log.holders_of(judgement.review.game), timeline)
    except log.DamagedError:
        return None
    before = Moment(judgement.hand, judgement.move - 1)
    state, labels = timeline.at(before), seating.labels(before)
    # Whoever made the mistake, the solver now holds the cards.
    mistake = finding_of(judgement, timeline, own=True)
    if named["answer"]:
        after = state.apply(mistake.other)
        assert isinstance(after, GameState)
        words = Words(_answer(mistake), Mood.FAILED)
        return Exercise(after, judgement.seat, labels, coach=lambda _view: words)
    puzzle = _Puzzle(mistake, _as_good(mistake, key_of(named["game"], before.hand, judgement.move)))
    return Exercise(
        state,
        judgement.seat,
        labels,
        coach=cache(puzzle.coach),
        objection=lru_cache(maxsize=64)(puzzle.objection),
        hint=lambda _view: mistake.other.cards,
    )


shelf: Final = Shelf("puzzle", find)


class _Puzzle:
    def __init__(self, mistake: Finding, as_good: tuple[Move, ...]) -> None:
        self.mistake, self.right = mistake, (mistake.other, *as_good)

    def coach(self, view: View) -> Words:
        before, made = self.mistake.view, self.mistake.made
        if len(view.moves) == len(before.moves):
            return Words(_question(before, made))
        tried = view.moves[-1]
        is_best = is_among(before, tried, self.right[:1])
        verdict = _("Right!") if is_best else _("Right! That is about as good as the best.")
        return Words(_joined(verdict, wording.merit(explain(before, made, tried))), Mood.SOLVED)

    def objection(self, view: View, tried: Move) -> str:
        if is_among(view, tried, self.right):
            return ""
        again = is_among(view, tried, [self.mistake.made])
        verdict = _("That was the mistake.") if again else _("Not quite.")
        found = explain(view, tried, self.mistake.other)
        reason = wording.fault(found, view.rules, own=True) if found else _("Try again.")
        return _joined(verdict, reason)


def _as_good(mistake: Finding, seed: str) -> tuple[Move, ...]:
    if (stored := mistake.judgement.as_good) is not None:
        return tuple(move_of(mistake.view, parse_cards(codes)) for codes in stored)
    return _weigh(mistake.view, mistake.made, mistake.other, seed)


@lru_cache(maxsize=512)
def _weigh(view: View, made: Move, better: Move, seed: str) -> tuple[Move, ...]:
    WEIGHINGS.spend("site")
    tries = other_tries(view, made, better)
    return tuple(tried for tried in tries if is_about_as_good(view, tried, better, seed))


def _question(view: View, made: Move) -> str:
    if made.action is Action.PASS:
        return _("Passing was a mistake here. Find a better move.")
    if made.action is Action.GIVE:
        return _("Given in the game: %(card)s. Find a better card.") % {"card": _name(view, made)}
    return _("Played in the game: %(play)s. Find a better move.") % {"play": _name(view, made)}


def _answer(mistake: Finding) -> str:
    view, better = mistake.view, mistake.other
    if better.action is Action.PASS:
        answer = _("The answer is to pass.")
    else:
        answer = _("The answer: %(play)s.") % {"play": _name(view, better)}
    return _joined(answer, wording.merit(mistake.explanation))


def _name(view: View, move: Move) -> str:
    play = classify(move.cards, view.rules)
    assert play is not None
    return play_name(play)


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
