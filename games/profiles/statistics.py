"""A profile's figures, read from the running totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.privacy import Fact, hidden
from games.ratings.models import Pairing, Tally
from games.rules.ruleset import MOST_SEATS
from games.table.wording import PLACE_NAMES, size_name

BEST_PARTNERS: Final = 5


@dataclass(frozen=True, slots=True)
class Totals:
    title: str
    size: str
    tally: Tally

    @property
    def won(self) -> int:
        return _percent(self.tally.wins, self.tally.games)

    @property
    def drawn(self) -> int:
        return _percent(self.tally.draws, self.tally.games)

    @property
    def completed(self) -> int:
        return _percent(self.tally.completed, self.tally.games)

    @property
    def points_per_hand(self) -> float:
        return self.tally.points / self.tally.hands if self.tally.hands else 0

    @property
    def places(self) -> Sequence[tuple[object, int, int]]:
        """Each place's name, the hands finished in it, and their percentage."""
        tally = self.tally
        counts = (tally.firsts, tally.seconds, tally.thirds, tally.fourths)[: tally.seats]
        return [
            (name, count, _percent(count, tally.hands))
            for name, count in zip(PLACE_NAMES, counts, strict=False)
        ]


def _percent(part: int, whole: int) -> int:
    return round(100 * part / whole) if whole else 0


def totals_of(player: Player) -> list[Totals]:
    """Rated games, then the others by table. Who has only played with four is told no size."""
    tallies = player.tallies.order_by("-rated", "-seats")
    sized = any(tally.seats < MOST_SEATS for tally in tallies)
    return [
        Totals(
            _("Rated games") if tally.rated else _("Other games"),
            size_name(tally.seats) if sized else "",
            tally,
        )
        for tally in tallies
    ]


class Partner(NamedTuple):
    other: Player
    games: int
    wins: int


def best_partners(player: Player, viewer: Player | None) -> list[Partner]:
    """With whom they played in private is for their own eyes only."""
    own = viewer == player
    games, wins = ("games_together", "wins_together") if own else ("public_games", "public_wins")
    pairings = player.pairings.filter(**{f"{wins}__gt": 0}).select_related("other")
    if not own:
        pairings = pairings.exclude(hidden(Fact.HISTORY, viewer, "other"))
    return [
        Partner(pairing.other, getattr(pairing, games), getattr(pairing, wins))
        for pairing in pairings.order_by(f"-{wins}")[:BEST_PARTNERS]
    ]


def head_to_head(viewer: Player, player: Player) -> Pairing | None:
    """From the viewer's side; none until they have finished a game at one table."""
    return viewer.pairings.filter(other=player).exclude(games_together=0, games_against=0).first()
