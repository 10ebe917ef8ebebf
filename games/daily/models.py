"""A day is a secret. An attempt is one game with its cards."""

from collections.abc import Iterable
from datetime import date
from typing import Final, Self

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from games.play.models import Ending, Game, new_public_id, new_secret
from games.play.policies import Policy, register
from games.rules import DealProof, Rules

DAILY: Final = register(
    Policy(
        kind="daily",
        label=_("Daily deal"),
        # Yesterday's game, today's and one from the archive may all be waiting.
        slot="",
        watchable=False,
        stand_ins=False,
        same_cards=True,
        open_to_finishers=True,
        page="daily_game",
    )
)
RULES: Final = Rules(hands=3)
SEAT: Final = 0
BOT: Final = "strong"
MOST_POINTS: Final = RULES.hands * max(RULES.points)


def points_for(places: list[int]) -> int:
    return sum(RULES.points[place] for place in places)


class Day(models.Model):
    date = models.DateField(primary_key=True, help_text="In Tirana.")
    secret = models.CharField(max_length=64, default=new_secret)
    served = models.BooleanField(help_text="The site ran that day. Otherwise no streak ends here.")

    def __str__(self) -> str:
        return self.date.isoformat()

    @property
    def proof(self) -> DealProof:
        return DealProof(secret=self.secret)


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def scored(self) -> Self:
        """The results: counted, and played to the end."""
        return self.filter(score__isnull=False)

    def of(self, players: Iterable[object], day: date) -> Self:
        """Their counted ones. Asked like this, SQLite looks them up and does not walk the day."""
        return self.filter(player__in=players, day=day, counted=True)


class Attempt(models.Model):
    # Not its game's, since that opens a replay with names in it.
    public_id = models.CharField(max_length=12, unique=True, default=new_public_id)
    day = models.ForeignKey(Day, models.PROTECT, related_name="attempts", db_index=False)
    player = models.ForeignKey(
        Player,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        help_text="Empty: the bot's own, from the same seat.",
    )
    game = models.OneToOneField(Game, models.CASCADE, related_name="+")
    counted = models.BooleanField()
    places = models.JSONField(default=list, blank=True, help_text="By hand, from 0; once finished.")
    score = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Points that count.")

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(name="daily_board", fields=["day", "-score", "id"]),
            models.Index(name="daily_own", fields=["player", "day"]),
        )
        constraints = (
            models.UniqueConstraint(
                name="daily_counts_once", fields=["player", "day"], condition=Q(counted=True)
            ),
            models.UniqueConstraint(
                name="daily_bot_plays_once", fields=["day"], condition=Q(player=None)
            ),
            models.CheckConstraint(
                name="daily_score_is_a_counted_persons",
                condition=Q(score=None) | Q(counted=True, player__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return self.public_id

    @property
    def points(self) -> int:
        return points_for(self.places)

    @property
    def is_running(self) -> bool:
        return self.game.ended_at is None

    @property
    def is_finished(self) -> bool:
        """Played to its end, rather than closed."""
        return self.game.ending == Ending.WON
