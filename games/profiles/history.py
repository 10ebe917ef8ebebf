"""A page of a player's games, as one viewer may see them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Final, Self
from urllib.parse import urlencode

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from accounts import names
from accounts.forms import number_in
from accounts.models import Player
from accounts.names import name_key
from accounts.privacy import Fact, may_see
from games.play.holders import Holders
from games.play.log import DamagedError, read_rules
from games.play.models import Seat
from games.play.policies import kinds
from games.ratings.models import Outcome, Result, Tally
from games.rules import Rules
from games.rules.ruleset import MOST_SEATS, TABLE_SIZES
from games.table.wording import DRAW, PLACE_NAMES, length_name

PAGE: Final = 20
MOST_PAGES: Final = 10
"""Shown at once. After them, "Older games" opens a new page."""
OUTCOME_NAMES: Final[dict[str, object]] = {
    Outcome.WON: pgettext_lazy("a game's result", "Win"),
    Outcome.DRAWN: DRAW,
    Outcome.LOST: pgettext_lazy("a game's result", "Loss"),
    Outcome.ABANDONED: pgettext_lazy("a game's result", "Abandoned"),
    Outcome.UNFINISHED: pgettext_lazy("a game's result", "Unfinished"),
    Outcome.JOINED: pgettext_lazy("a game's result", "Joined under way"),
}
MODES: Final = {
    "teams": Rules(teams=True),
    "solo": Rules(),
    **{str(seats): Rules(seats=seats) for seats in reversed(TABLE_SIZES) if seats < MOST_SEATS},
}


@dataclass(frozen=True, slots=True)
class Filters:
    mode: str = ""
    result: str = ""
    mate: str = ""
    before: int = 0
    """A settlement's id: the list holds older games, so new ones never shift it."""
    pages: int = 1
    """How far the list has grown. It is in the address, so Back and a reload show as much."""

    @classmethod
    def read(cls, query: QueryDict) -> Self:
        """A value that makes no sense filters nothing."""
        mode, result = query.get("mode", ""), query.get("result", "")
        return cls(
            mode if mode in MODES else "",
            result if result in Outcome.values else "",
            names.tidy(query.get("with", "")[: 8 * names.LONGEST])[: 2 * names.LONGEST],
            number_in(query, "before"),
            min(number_in(query, "pages") or 1, MOST_PAGES),
        )

    @property
    def is_rare(self) -> bool:
        """Few games end so."""
        return self.result not in ("", Outcome.WON, Outcome.LOST)

    @property
    def query(self) -> str:
        """Without the position."""
        chosen = {"mode": self.mode, "result": self.result, "with": self.mate}
        return urlencode({key: value for key, value in chosen.items() if value})

    @property
    def grown_query(self) -> str | None:
        """Of this list with one more page, if it may have one."""
        parts = (self.query, self.before and f"before={self.before}", f"pages={self.pages + 1}")
        return "&".join(part for part in parts if part) if self.pages < MOST_PAGES else None

    def page_before(self, settlement_id: int) -> Self:
        return replace(self, before=settlement_id, pages=1)


def modes_among(sizes: Collection[int], chosen: Filters) -> dict[str, Rules]:
    """Those worth offering to someone who has sat at tables of these sizes."""
    return {
        mode: table for mode, table in MODES.items() if table.seats in sizes or mode == chosen.mode
    }


@dataclass(frozen=True, slots=True)
class Side:
    seats: list[list[Seat]]
    """Each one's holders, in order."""
    score: int
    own: bool


@dataclass(frozen=True, slots=True)
class Row:
    result: Result
    sides: list[Side]
    """The highest score first."""

    @property
    def outcome(self) -> object:
        """A loss to several sides shows the place, since second may well gain rating."""
        if self.result.outcome == Outcome.LOST and len(self.sides) > 2:
            own = next(side.score for side in self.sides if side.own)
            return PLACE_NAMES[sum(side.score > own for side in self.sides)]
        return OUTCOME_NAMES[self.result.outcome]

    @property
    def fate_of_side(self) -> object:
        """For a latecomer, to whom it is neither a win nor a loss."""
        result = self.result
        if result.outcome != Outcome.JOINED or not self.sides:
            return ""
        winners = result.settlement.winners
        if not winners:
            return OUTCOME_NAMES[Outcome.UNFINISHED]
        if result.seat not in winners:
            return _("Another side won")
        return DRAW if result.table.is_draw(winners) else _("On the winning side")

    @property
    def length(self) -> str:
        try:
            return length_name(read_rules(self.result.settlement.game.rules))
        except DamagedError:
            return ""


@dataclass(frozen=True, slots=True)
class Page:
    rows: list[Row]
    older: int | None = None
    unknown_mate: bool = False
    hidden_mate: bool = False


def page_of(player: Player, viewer: Player | None, filters: Filters) -> Page:
    """For a viewer who may see this player's history."""
    size, mate = PAGE * filters.pages, find_account(filters.mate) if filters.mate else None
    if filters.mate and mate is None:
        return Page([], unknown_mate=True)
    # Or else a hidden history could be put together from those of the people in it.
    hidden_mate = bool(mate and viewer != player and not may_see(viewer, Fact.HISTORY, mate))
    results = _matching(player, viewer, filters, public=not hidden_mate)
    if mate:
        results = _shared(results, player, mate, filters, size)
    elif filters.before:
        results = results.filter(settlement__lt=filters.before)
    found = list(results.select_related("settlement__game").order_by("-settlement")[: size + 1])
    older = found[size - 1].settlement_id if len(found) > size else None
    return Page(_rows(found[:size]), older, hidden_mate=hidden_mate)


def latest(player: Player, most: int) -> list[Row]:
    """For themselves."""
    own = Result.objects.filter(player=player).select_related("settlement__game")
    return _rows(list(own.order_by("-settlement")[:most]))


def _matching(
    player: Player, viewer: Player | None, filters: Filters, *, public: bool
) -> QuerySet[Result]:
    """The games that the viewer played too, and with `public` all the public ones."""
    results = Result.objects.filter(player=player)
    if viewer != player:
        # A row holds the replay's address, which is all that guards a private game.
        visible = Q(kind__in=kinds(lambda policy: policy.public and public))
        if viewer:
            visible |= Q(Exists(viewer.results.filter(settlement=OuterRef("settlement"))))
        results = results.filter(visible)
    if table := MODES.get(filters.mode):
        # `teams=True` is written as a bare column, for which SQLite uses no index. With a rare
        # outcome that is as well, since the outcomes' index then finds the games sooner.
        teams = Q(teams=table.teams) if filters.is_rare else Q(teams__in=[table.teams])
        results = results.filter(teams, seats=table.seats)
    if filters.result:
        results = results.filter(outcome=filters.result)
    return results


def _shared(
    results: QuerySet[Result], player: Player, mate: Player, filters: Filters, size: int
) -> QuerySet[Result]:
    """The next page of games with a mate, found by walking the shorter of the two histories."""
    tallies = Tally.objects.filter(player__in=[player, mate]).values_list("player")
    games = dict(tallies.annotate(all=Sum(F("games") + F("joined"))))
    walked, probed = results, Result.objects.filter(player=mate)
    if games.get(mate.pk, 0) < games.get(player.pk, 0) and not filters.is_rare:
        walked, probed = probed, walked
    if filters.before:
        walked = walked.filter(settlement__lt=filters.before)
    both = walked.filter(Exists(probed.filter(settlement=OuterRef("settlement"))))
    newest = both.order_by("-settlement").values("settlement")[: size + 1]
    return Result.objects.filter(player=player, settlement__in=newest)


def _rows(results: list[Result]) -> list[Row]:
    seats: dict[int, list[Seat]] = defaultdict(list)
    taken = Seat.objects.filter(game__in=[result.settlement.game_id for result in results])
    for seat in taken.select_related("player"):
        seats[seat.game_id].append(seat)
    return [Row(result, _sides(result, seats[result.settlement.game_id])) for result in results]


def _sides(result: Result, seats: list[Seat]) -> list[Side]:
    holders = Holders(seats)
    if len(holders.first) != result.seats or not result.settlement.is_readable(result.seats):
        return []
    scores = result.settlement.scores
    sides = (
        Side(
            [holders.in_seat(n) for n in side],
            sum(scores[n] for n in side),
            result.seat in side,
        )
        for side in result.table.sides
    )
    return sorted(sides, key=lambda side: -side.score)


def find_account(name: str) -> Player | None:
    """In any letter case. Guests and deleted accounts have no user, so they are never found."""
    if len(name) > 8 * names.LONGEST:  # Before it is normalised, which takes quadratic time.
        return None
    return Player.objects.select_related("user").filter(user__name_key=name_key(name)).first()
