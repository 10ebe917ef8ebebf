"""How strong a table is, for choosing its company and its bots."""

from collections.abc import Collection
from statistics import fmean

from accounts.models import Player
from games.ratings import skill
from games.ratings.models import SANE, Rating


def ratings_of(players: Collection[Player], *, teams: bool) -> dict[Player, float]:
    members = [player for player in players if not player.is_guest]
    stored = Rating.objects.filter(player__in=members, teams=teams, mu__range=SANE)
    rated = dict(stored.values_list("player", "mu"))
    return {
        player: rated.get(player.pk, (skill.GUEST if player.is_guest else skill.NEWCOMER).mu)
        for player in players
    }


def bot_level_for(players: Collection[Player], *, teams: bool) -> str:
    """The level whose fixed rating is nearest to the table's."""
    rating = fmean(ratings_of(players, teams=teams).values())
    return min(skill.BOTS, key=lambda level: abs(skill.BOTS[level].mu - rating))
