"""A tournament, who has entered it, and its rounds with their tables and scores."""

from dataclasses import replace
from datetime import timedelta
from typing import Final

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from games.clubs.models import Club, Member, memberships, new_token
from games.play import policies
from games.play.log import read_rules
from games.play.models import Game
from games.rooms.codes import LONG_CODE_LENGTH, random_code
from games.rooms.models import Room
from games.rules import Rules

LONGEST_NAME: Final = 60
LONGEST_NOTICE: Final = 200
FEWEST_PEOPLE: Final = 4
MOST_PEOPLE: Final = 256
MOST_ROUNDS: Final = 9
TIME_A_HAND: Final = timedelta(minutes=6)

TOURNAMENT: Final = policies.register(
    policies.Policy(
        kind="tournament", label=_("Tournament"), slot="", summons=True, page="tournament_game"
    )
)
DUPLICATE: Final = policies.register(
    replace(TOURNAMENT, kind="duplicate", watchable=False, same_cards=True)
)


def new_code() -> str:
    code = random_code(LONG_CODE_LENGTH)
    return new_code() if Tournament.objects.filter(code=code).exists() else code


class Close(models.TextChoices):
    PLAYED = "played", "all rounds were played"
    ORGANISER = "organiser", "ended early"
    EMPTIED = "emptied", "too few were left"
    LAPSED = "lapsed", "nobody went on with it"
    MODERATED = "moderated", "closed by a moderator"


class Tournament(models.Model):
    code = models.CharField(max_length=LONG_CODE_LENGTH, unique=True)
    name = models.CharField(max_length=LONGEST_NAME)
    organiser = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    club = models.ForeignKey(
        Club, models.CASCADE, null=True, blank=True, related_name="+", help_text="For it alone."
    )
    switches = models.JSONField(help_text="The rules of one round at a table of four.")
    round_count = models.PositiveSmallIntegerField()
    duplicate = models.BooleanField(default=False)
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Empty: by its organiser.")
    due_at = models.DateTimeField(
        null=True, blank=True, help_text="The running round's time is up, or the next begins."
    )
    paused = models.BooleanField(default=False, help_text="No round begins.")
    notice = models.CharField(max_length=LONGEST_NOTICE, blank=True)
    noticed_at = models.DateTimeField(null=True, blank=True)
    revision = models.PositiveIntegerField(default=0, help_text="Counts every change.")
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=10, choices=Close, blank=True)

    class Meta:
        indexes = (
            models.Index(
                name="tournament_due", fields=["due_at"], condition=Q(due_at__isnull=False)
            ),
        )
        constraints = (
            models.CheckConstraint(
                name="tournament_ends_for_a_reason",
                condition=Q(ended_at=None, ending="") | (Q(ended_at__isnull=False) & ~Q(ending="")),
            ),
        )

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.code])

    @property
    def rules(self) -> Rules:
        return read_rules(self.switches)

    @property
    def entry_size(self) -> int:
        return len(self.rules.sides[0])

    @property
    def policy(self) -> policies.Policy:
        return DUPLICATE if self.duplicate else TOURNAMENT

    def audience(self) -> frozenset[int] | None:
        """The players for whom it exists, if that is not everyone."""
        if self.club_id is None:
            return None
        return frozenset(self._members().values_list("player", flat=True))

    def is_open_to(self, player_id: int | None) -> bool:
        return self.club_id is None or self._members().filter(player=player_id or 0).exists()

    def _members(self) -> models.QuerySet[Member]:
        return memberships().filter(club=self.club_id or 0)

    def last_round(self) -> "Round | None":
        return self.rounds.order_by("number").last()

    def people(self) -> models.QuerySet["Entrant"]:
        """Those who are still in it."""
        return self.entrants.filter(left_at=None)


class Entry(models.Model):
    """A line of the standings: one person, or a pair."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    token = models.CharField(max_length=32, default=new_token, help_text="Lets a partner in.")
    place = models.PositiveSmallIntegerField(null=True, blank=True, help_text="At the end.")

    class Meta:
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return f"entry {self.pk}"


class Entrant(models.Model):
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entrants", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    entry = models.ForeignKey(
        Entry,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="entrants",
        help_text="Empty: they went before they were ever seated.",
    )
    entered_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True, blank=True)
    removed = models.BooleanField(default=False, help_text="Then they cannot enter again.")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="entrant_once", fields=["tournament", "player"]),
            models.CheckConstraint(
                name="removed_entrant_has_left",
                condition=Q(removed=False) | Q(left_at__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return f"entrant {self.pk}"


class Round(models.Model):
    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="rounds", db_index=False
    )
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    secrets = models.JSONField(default=list, blank=True, help_text="In duplicate, by hand.")
    drawn_at = models.DateTimeField()
    starts_at = models.DateTimeField(help_text="Of its first moves.")
    ended_at = models.DateTimeField(null=True, blank=True)
    scored = models.BooleanField(default=False, help_text="Not if the tournament ended in it.")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="round_once", fields=["tournament", "number"]),
            models.UniqueConstraint(
                name="one_round_at_a_time", fields=["tournament"], condition=Q(ended_at=None)
            ),
        )

    def __str__(self) -> str:
        return f"round {self.number}"


class Table(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="tables", db_index=False)
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    seats = models.PositiveSmallIntegerField()
    room = models.OneToOneField(
        Room, models.SET_NULL, null=True, blank=True, related_name="+", help_text="Once it is open."
    )
    finished_at = models.DateTimeField(null=True, blank=True)
    hands = models.JSONField(default=list, blank=True, help_text="How each went, once finished.")

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(name="table_once", fields=["round", "number"]),)

    def __str__(self) -> str:
        return f"table {self.number}"


class Seating(models.Model):
    """An entry's side at a table. Bots have the sides that no entry has."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seatings", db_index=False)
    table = models.ForeignKey(Table, models.CASCADE, related_name="seatings")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="seatings")
    side = models.PositiveSmallIntegerField()
    tenths = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Its points.")
    firsts = models.PositiveSmallIntegerField(default=0, help_text="Hands won.")
    missed = models.PositiveSmallIntegerField(default=0, help_text="Hands left to stand-ins.")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="seated_once_a_round", fields=["round", "entry"]),
            models.UniqueConstraint(name="side_once", fields=["table", "side"]),
        )

    def __str__(self) -> str:
        return f"side {self.side}"


class TableGame(models.Model):
    """An ended game of a table, which in duplicate has one for each hand."""

    table = models.ForeignKey(Table, models.CASCADE, related_name="games")
    game = models.OneToOneField(Game, models.CASCADE, related_name="+")

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"game {self.game_id}"
