"""What an ended game's log says about each seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Final, NamedTuple

from games.play import log
from games.play.holders import Holders
from games.play.models import Attendance, Ending, Game, Mover, Seat
from games.ratings.models import Outcome, Result, Settlement
from games.rules import STANDARD, Action, GameState, Kind, Record, Rules, classify

PLACES: Final = ("firsts", "seconds", "thirds", "fourths")
FIGURES: Final = ("hands", "points", *PLACES, "bombs", "flushes")


class Made(NamedTuple):
    """A move that was somebody's choice."""

    seq: int
    hand: int
    seat: int
    by: str


@dataclass(frozen=True, slots=True)
class Reading:
    seats: list[Seat]
    """As the game began. `abandoned`, `figures` and `outcome` speak of these."""
    rules: Rules
    scores: Sequence[int]
    winners: Sequence[int]
    abandoned: frozenset[int]
    figures: tuple[dict[str, int], ...]
    latecomers: tuple[tuple[Seat, dict[str, int]], ...] = ()
    """With their figures."""

    def outcome(self, seat: int) -> Outcome:
        if seat in self.abandoned:
            return Outcome.ABANDONED
        if not self.winners:
            return Outcome.UNFINISHED
        if seat not in self.winners:
            return Outcome.LOST
        return Outcome.DRAWN if self.rules.is_draw(self.winners) else Outcome.WON


def read_game(game: Game) -> Reading:
    holders = log.holders_of(game)
    record = log.read_log(game, holders.latest)
    state = log.final_state(game, record)
    made = _made(game)
    # A game that a moderator stopped is held against nobody.
    answerable = [] if game.ending == Ending.MODERATED else holders.first
    abandoned = frozenset(
        seat.number
        for seat in answerable
        if not seat.bot_level and _abandoned(seat, holders, made, won=bool(state.winners))
    )

    def figures(seat: Seat) -> dict[str, int]:
        return figures_of(record, state, seat.number, _disowned(seat, holders, made))

    return Reading(
        holders.first,
        state.rules,
        state.scores,
        state.winners,
        abandoned,
        tuple(map(figures, holders.first)),
        tuple((seat, figures(seat)) for seat in holders.latecomers),
    )


def recall(settlement: Settlement) -> Reading:
    """What a log said when it was settled, should it since have been damaged."""
    results: dict[int | None, Result] = {one.player_id: one for one in settlement.results.all()}
    holders, teams = Holders.of(settlement.game), any(one.teams for one in results.values())
    first = {one.seat: one for one in results.values() if one.outcome != Outcome.JOINED}

    def figures(result: Result | None) -> dict[str, int]:
        return {name: getattr(result, name, 0) for name in FIGURES}

    return Reading(
        holders.first,
        replace(STANDARD, seats=len(settlement.scores), teams=teams),
        settlement.scores,
        settlement.winners,
        frozenset(n for n, result in first.items() if result.outcome == Outcome.ABANDONED),
        tuple(figures(first.get(n)) for n in range(len(settlement.scores))),
        tuple((seat, figures(results.get(seat.player_id))) for seat in holders.latecomers),
    )


def _made(game: Game) -> list[Made]:
    moves = game.moves.exclude(by=Mover.SITE)
    return [Made(*row) for row in moves.values_list("seq", "hand_number", "seat", "by")]


def movers_of(game: Game) -> list[list[str]]:
    """By seat: who made each of its latest holder's moves."""
    holders, made = Holders.of(game), _made(game)
    return [_movers(seat, holders, made) for seat in holders.latest]


def _movers(seat: Seat, holders: Holders, made: list[Made]) -> list[str]:
    """From their coming on. For one who has gone, whoever took their seat is a stand-in."""
    return [
        move.by if holders.at(seat.number, move.seq) == seat else Mover.BOT
        for move in made
        if move.seat == seat.number and move.seq > seat.after_seq
    ]


def overused_stand_in(movers: list[str]) -> bool:
    return 3 * movers.count(Mover.BOT) > len(movers)


def left_company(game: Game) -> list[Seat]:
    """Those who abandoned an ended game, judged by its moves since they first had company."""
    holders, made, won = Holders.of(game), _made(game), game.ending == Ending.WON
    people = [seat for seat in holders if not seat.bot_level]

    def in_company(seat: Seat) -> list[Made]:
        since = min((one.after_seq for one in people if one.number != seat.number), default=0)
        return [move for move in made if move.seq > since]

    return [seat for seat in people if _abandoned(seat, holders, in_company(seat), won=won)]


def _abandoned(seat: Seat, holders: Holders, made: list[Made], *, won: bool) -> bool:
    if seat.attendance == Attendance.REMOVED:
        return False
    movers = _movers(seat, holders, made)
    if seat.joined_at:  # An absence before their first move costs nothing.
        movers = list(dropwhile(lambda by: by != Mover.PLAYER, movers))
    if overused_stand_in(movers):
        return True
    # Leaving after your own last card of the game keeps nobody waiting.
    was_missed = not won or movers[-1:] == [Mover.BOT]
    return seat.attendance in (Attendance.LEFT, Attendance.GONE) and was_missed


def _disowned(seat: Seat, holders: Holders, made: list[Made]) -> list[Made]:
    """The seat's moves that were another holder's, or a latecomer's stand-in's."""
    return [
        move
        for move in made
        if move.seat == seat.number
        and (holders.at(seat.number, move.seq) != seat or (seat.joined_at and move.by == Mover.BOT))
    ]


def figures_of(
    record: Record, state: GameState, seat: int, disowned: Sequence[Made] = ()
) -> dict[str, int]:
    """A hand in which somebody else made one of the seat's moves is left out, but not its bombs."""
    others, shared = {move.seq for move in disowned}, {move.hand for move in disowned}
    plays = (
        classify(move.cards, record.rules)
        for seq, move in enumerate((move for hand in record.hands for move in hand.moves), 1)
        if move.seat == seat and move.action is Action.PLAY and len(move.cards) >= 4
        if seq not in others
    )
    kinds = Counter(play.kind for play in plays if play)
    results = [result for hand, result in enumerate(state.results, 1) if hand not in shared]
    places = Counter(result.places.index(seat) for result in results)
    return {
        "hands": len(results),
        "points": sum(result.points[seat] for result in results),
        **{name: places[place] for place, name in enumerate(PLACES)},
        "bombs": kinds[Kind.BOMB],
        "flushes": kinds[Kind.FLUSH],
    }
