"""A page of a player's games, as one viewer may see them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Final, Self
from urllib.parse import urlencode

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.http import QueryDict
from django.utils.translation import pgettext_lazy

from accounts import names
from accounts.models import Player
from accounts.names import name_key
from games.play.models import Seat
from games.play.policies import kinds
from games.ratings.models import Outcome, Result, Tally
from games.rules import Rules
from games.table.wording import PLACE_NAMES

PAGE: Final = 20
OUTCOME_NAMES: Final[dict[str, object]] = {
    Outcome.WON: pgettext_lazy("a game's result", "Win"),
    Outcome.LOST: pgettext_lazy("a game's result", "Loss"),
    Outcome.ABANDONED: pgettext_lazy("a game's result", "Abandoned"),
    Outcome.UNFINISHED: pgettext_lazy("a game's result", "Unfinished"),
}
_MODES: Final = ("teams", "solo")


@dataclass(frozen=True, slots=True)
class Filters:
    mode: str = ""
    result: str = ""
    mate: str = ""
    before: int = 0
    """A settlement's id: the page holds older games, so new ones never shift it."""

    @classmethod
    def read(cls, query: QueryDict) -> Self:
        """A value that makes no sense filters nothing."""
        mode, result, before = (query.get(key, "") for key in ("mode", "result", "before"))
        return cls(
            mode if mode in _MODES else "",
            result if result in Outcome.values else "",
            names.tidy(query.get("with", ""))[: 2 * names.LONGEST],
            int(before) if before.isascii() and before.isdigit() and len(before) < 18 else 0,
        )

    @property
    def query(self) -> str:
        """Without the position."""
        chosen = {"mode": self.mode, "result": self.result, "with": self.mate}
        return urlencode({key: value for key, value in chosen.items() if value})


@dataclass(frozen=True, slots=True)
class Side:
    seats: list[Seat]
    score: int
    own: bool


@dataclass(frozen=True, slots=True)
class Row:
    result: Result
    sides: list[Side]
    """The highest score first."""

    @property
    def outcome(self) -> object:
        """A free-for-all that was lost shows the place, since second may well gain rating."""
        if self.result.outcome == Outcome.LOST and not self.result.teams:
            scores: list[int] = self.result.settlement.scores
            return PLACE_NAMES[sum(score > scores[self.result.seat] for score in scores)]
        return OUTCOME_NAMES[self.result.outcome]


@dataclass(frozen=True, slots=True)
class Page:
    rows: list[Row]
    older: int | None = None
    unknown_mate: bool = False


def page_of(player: Player, viewer: Player | None, filters: Filters) -> Page:
    results = _matching(player, viewer, filters)
    if filters.mate:
        mate = find_account(filters.mate)
        if mate is None:
            return Page([], unknown_mate=True)
        results = _shared(results, player, mate, filters.before)
    elif filters.before:
        results = results.filter(settlement__lt=filters.before)
    found = list(results.select_related("settlement__game").order_by("-settlement")[: PAGE + 1])
    return Page(_rows(found[:PAGE]), found[PAGE - 1].settlement_id if len(found) > PAGE else None)


def _matching(player: Player, viewer: Player | None, filters: Filters) -> QuerySet[Result]:
    results = Result.objects.filter(player=player)
    if viewer != player:
        # A row holds the replay's address, which is all that guards a private game.
        visible = Q(kind__in=kinds(lambda policy: policy.public))
        if viewer:
            visible |= Q(Exists(viewer.results.filter(settlement=OuterRef("settlement"))))
        results = results.filter(visible)
    if filters.mode:
        # `teams=True` would be written as a bare column, for which SQLite uses no index.
        results = results.filter(teams__in=[filters.mode == "teams"])
    if filters.result:
        results = results.filter(outcome=filters.result)
    return results


def _shared(
    results: QuerySet[Result], player: Player, mate: Player, before: int
) -> QuerySet[Result]:
    """The next page of games with a mate, found by walking the shorter of the two histories."""
    tallies = Tally.objects.filter(player__in=[player, mate]).values_list("player")
    games = dict(tallies.annotate(Sum("games")))
    walked, probed = results, Result.objects.filter(player=mate)
    if games.get(mate.pk, 0) < games.get(player.pk, 0):
        walked, probed = probed, walked
    if before:
        walked = walked.filter(settlement__lt=before)
    both = walked.filter(Exists(probed.filter(settlement=OuterRef("settlement"))))
    newest = both.order_by("-settlement").values("settlement")[: PAGE + 1]
    return Result.objects.filter(player=player, settlement__in=newest)


def _rows(results: list[Result]) -> list[Row]:
    seats: dict[int, list[Seat]] = defaultdict(list)
    taken = Seat.objects.filter(game__in=[result.settlement.game_id for result in results])
    for seat in taken.select_related("player"):
        seats[seat.game_id].append(seat)
    return [Row(result, _sides(result, seats[result.settlement.game_id])) for result in results]


def _sides(result: Result, seats: list[Seat]) -> list[Side]:
    if len(seats) != 4 or not result.settlement.is_readable:
        return []
    scores = result.settlement.scores
    sides = (
        Side([seats[n] for n in side], sum(scores[n] for n in side), result.seat in side)
        for side in Rules(teams=result.teams).sides
    )
    return sorted(sides, key=lambda side: -side.score)


def find_account(name: str) -> Player | None:
    """In any letter case. Guests and deleted accounts have no user, so they are never found."""
    return Player.objects.select_related("user").filter(user__name_key=name_key(name)).first()
