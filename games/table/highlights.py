"""What was remarkable about a game that has been won, from its results and its last hand."""

from collections.abc import Collection, Iterator
from itertools import groupby, islice
from typing import Final, NamedTuple

from games.rules import Action, Combination, GameState, Kind, View, classify
from games.rules.scoring import score_hand, side_scores

MOST_HIGHLIGHTS: Final = 2
LEAST_STREAK: Final = 3


class Highlight(NamedTuple):
    kind: str
    hand: int
    move: int = 0
    """With `hand`, where the replay shows it."""
    seat: int | None = None
    number: int = 0
    play: Combination | None = None


def highlights(view: View, shared: Collection[int] = ()) -> tuple[Highlight, ...]:
    """The best first. Nothing is credited to a `shared` seat, since a bot may have done it."""
    if not view.winners:
        return ()
    found = (*_comeback(view), *_bomb(view), *_streak(view), *_course(view)) or (_first_out(view),)
    return tuple(islice((one for one in found if one.seat not in shared), MOST_HIGHLIGHTS))


def _leads(view: View) -> list[int]:
    """By how much the winners led after each hand; nothing for a draw."""
    rules = view.rules
    if rules.is_draw(view.winners):
        return []
    side = rules.sides.index(view.winners)
    totals = (side_scores(result.scores, rules) for result in view.results)
    return [row[side] - max(row[:side] + row[side + 1 :]) for row in totals]


def _comeback(view: View) -> Iterator[Highlight]:
    """From further behind than first place is worth."""
    leads = _leads(view)
    if leads and (behind := -min(leads)) > view.rules.points[0]:
        yield Highlight("comeback", leads.index(-behind) + 2, number=behind)


def _bomb(view: View) -> Iterator[Highlight]:
    """A winner's last bomb or flush of the last hand."""
    plays = [
        (number, move.seat, classify(move.cards, view.rules))
        for number, move in enumerate(view.moves, 1)
        if move.action is Action.PLAY
    ]
    for at, (number, seat, play) in reversed(list(enumerate(plays))):
        if play and play.kind in (Kind.BOMB, Kind.FLUSH) and seat in view.winners:
            later = [who for _, who, _ in plays[at:]]
            ran_out = seat != view.places[-1] and len(set(later[: later.count(seat)])) == 1
            kind = "deciding" if ran_out and _had_to_go_out(view, seat) else "bomb"
            yield Highlight(kind, view.hand_number, number, seat, play=play)
            return


def _had_to_go_out(view: View, seat: int) -> bool:
    """Had this seat come last instead, the game would not have ended as it did."""
    before = GameState(view.rules, results=view.results[:-1])
    places = (*(other for other in view.places if other != seat), seat)
    instead = score_hand(places, before.scores, before.target, view.rules, view.hand_number)
    return instead.winners != view.winners


def _streak(view: View) -> Iterator[Highlight]:
    """A winner's longest."""
    firsts = groupby(enumerate(view.results, 1), key=lambda line: line[1].places[0])
    runs = ((seat, list(run)) for seat, run in firsts if seat in view.winners)
    seat, hands = max(runs, key=lambda run: len(run[1]), default=(None, []))
    if len(hands) >= LEAST_STREAK:
        yield Highlight("streak", hands[0][0], seat=seat, number=len(hands))


def _course(view: View) -> Iterator[Highlight]:
    """How the lead was won, in a game of several hands."""
    leads = _leads(view)
    if len(leads) < 2:
        return
    since = max((hand for hand, lead in enumerate(leads, 1) if lead <= 0), default=0) + 1
    kind = "late" if since == len(leads) else "throughout" if since == 1 else "lead"
    yield Highlight(kind, since, number=since)


def _first_out(view: View) -> Highlight:
    """For a draw or a single hand with nothing else to tell."""
    seat = view.places[0]
    moves = (number for number, move in enumerate(view.moves, 1) if move.seat == seat)
    return Highlight("out", view.hand_number, max(moves, default=0), seat)
