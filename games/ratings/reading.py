"""What an ended game's log says about each seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from games.play import log
from games.play.models import Attendance, Ending, Game, Mover, Seat
from games.ratings.models import Outcome, Settlement
from games.rules import STANDARD, Action, GameState, Kind, Record, Rules, classify
from games.rules.ruleset import MOST_SEATS

PLACES: Final = ("firsts", "seconds", "thirds", "fourths")
FIGURES: Final = ("hands", "points", *PLACES, "bombs", "flushes")


@dataclass(frozen=True, slots=True)
class Reading:
    seats: list[Seat]
    rules: Rules
    scores: Sequence[int]
    winners: Sequence[int]
    abandoned: frozenset[int]
    figures: tuple[dict[str, int], ...]

    def outcome(self, seat: int) -> Outcome:
        if seat in self.abandoned:
            return Outcome.ABANDONED
        if not self.winners:
            return Outcome.UNFINISHED
        if seat not in self.winners:
            return Outcome.LOST
        return Outcome.DRAWN if self.rules.is_draw(self.winners) else Outcome.WON


def read_game(game: Game) -> Reading:
    seats = log.seats_of(game)
    record = log.read_log(game, seats)
    state = log.final_state(game, record)
    movers = movers_of(game)
    # A game that a moderator stopped is held against nobody.
    answerable = [] if game.ending == Ending.MODERATED else seats
    abandoned = frozenset(
        seat.number
        for seat in answerable
        if not seat.bot_level and _abandoned(seat, movers[seat.number], won=bool(state.winners))
    )
    figures = tuple(figures_of(record, state, number) for number in range(state.rules.seats))
    return Reading(seats, state.rules, state.scores, state.winners, abandoned, figures)


def recall(settlement: Settlement) -> Reading:
    """What a log said when it was settled, should it since have been damaged."""
    results = {result.seat: result for result in settlement.results.all()}
    seats = len(settlement.scores)
    return Reading(
        log.seats_of(settlement.game),
        replace(STANDARD, seats=seats, teams=any(result.teams for result in results.values())),
        settlement.scores,
        settlement.winners,
        frozenset(n for n, result in results.items() if result.outcome == Outcome.ABANDONED),
        tuple({name: getattr(results.get(n), name, 0) for name in FIGURES} for n in range(seats)),
    )


def movers_of(game: Game) -> list[list[str]]:
    """By seat: who made each of its moves."""
    movers: list[list[str]] = [[] for _ in range(MOST_SEATS)]
    for number, by in game.moves.exclude(by=Mover.SITE).values_list("seat", "by"):
        movers[number].append(by)
    return movers


def overused_stand_in(movers: list[str]) -> bool:
    return 3 * movers.count(Mover.BOT) > len(movers)


def _abandoned(seat: Seat, movers: list[str], *, won: bool) -> bool:
    if seat.attendance == Attendance.REMOVED:
        return False
    if overused_stand_in(movers):
        return True
    # Leaving after your own last card of the game keeps nobody waiting.
    was_missed = not won or movers[-1:] == [Mover.BOT]
    return seat.attendance in (Attendance.LEFT, Attendance.GONE) and was_missed


def figures_of(record: Record, state: GameState, seat: int) -> dict[str, int]:
    plays = (
        classify(move.cards, record.rules)
        for hand in record.hands
        for move in hand.moves
        if move.seat == seat and move.action is Action.PLAY and len(move.cards) >= 4
    )
    kinds = Counter(play.kind for play in plays if play)
    places = Counter(result.places.index(seat) for result in state.results)
    return {
        "hands": len(state.results),
        "points": state.scores[seat],
        **{name: places[place] for place, name in enumerate(PLACES)},
        "bombs": kinds[Kind.BOMB],
        "flushes": kinds[Kind.FLUSH],
    }
