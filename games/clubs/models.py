"""A club, each person's place in it, and its notebook with running totals."""

import secrets
from dataclasses import replace
from datetime import date
from typing import Final

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Player
from games.play import policies
from games.play.models import Game, new_public_id
from games.rooms.models import Room

LONGEST_NAME: Final = 40
LONGEST_NOTE: Final = 200
MOST_MEMBERS: Final = 500
MOST_CLUBS: Final = 20
"""For one person."""
USUAL_ZONE: Final = "Europe/Tirane"
ALL_TIME: Final = date.min
"""In place of a month."""

CLUB: Final = policies.register(
    replace(policies.PRIVATE, kind="club", twin="", watchable=False, passes_for="private")
)
"""No history, replay or record tells its games from a private room's."""


def new_token() -> str:
    # Letters and digits only, since chat apps cut a final dash or underscore from a link.
    return secrets.token_hex(10)


class Club(models.Model):
    public_id = models.CharField(max_length=12, unique=True, default=new_public_id)
    name = models.CharField(max_length=LONGEST_NAME)
    named_by = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    moderated = models.BooleanField(default=False, help_text="A moderator chose that name.")
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
    noted_by = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    note_removed = models.BooleanField(default=False, help_text="By a moderator.")
    token = models.CharField(max_length=32, unique=True, default=new_token, help_text="Its link.")
    zone = models.CharField(max_length=64, default=USUAL_ZONE, help_text="Dates its evenings.")
    room = models.OneToOneField(
        Room, models.PROTECT, related_name="club", help_text="It holds the house rules."
    )
    revision = models.PositiveIntegerField(default=0, help_text="Counts every change.")
    founded_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.public_id

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.public_id])

    @property
    def link(self) -> str:
        return reverse("club_link", args=[self.token])

    def people(self) -> models.QuerySet["Member"]:
        return self.members.filter(left_at=None)

    def last_entry(self) -> "Entry | None":
        return self.entries.select_related("game").order_by("evening", "pk").last()


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    ADMIN = "admin", pgettext_lazy("of a club", "Admin")
    MEMBER = "member", pgettext_lazy("of a club", "Member")


class Member(models.Model):
    """A place in a club. The notebook points here, so results follow it to another player."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=6, choices=Role, default=Role.MEMBER)
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True, blank=True)
    removed = models.BooleanField(default=False, help_text="Then no link lets them in.")
    seen_at = models.DateTimeField(null=True, blank=True, help_text="On the club's page.")
    claim = models.CharField(max_length=32, blank=True, help_text="Gives a guest this place back.")
    moved_to = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Of a lost phone's guest: the place that was given back.",
    )
    claim_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = (models.Index(name="member_seen", fields=["seen_at"]),)
        constraints = (
            models.UniqueConstraint(name="member_once", fields=["club", "player"]),
            models.UniqueConstraint(name="one_owner", fields=["club"], condition=Q(role="owner")),
            models.UniqueConstraint(name="claim_once", fields=["claim"], condition=~Q(claim="")),
            models.CheckConstraint(
                name="leaving_ends_a_role",
                condition=Q(left_at=None, removed=False) | Q(left_at__isnull=False, role="member"),
            ),
        )

    def __str__(self) -> str:
        return f"{self.role} {self.pk}"

    @property
    def runs_it(self) -> bool:
        return self.role != Role.MEMBER

    def outranks(self, other: "Member") -> bool:
        """The owner acts on anyone else, and an admin on those without a role."""
        return self != other and (self.role == Role.OWNER or (self.runs_it and not other.runs_it))


def memberships() -> models.QuerySet[Member]:
    """The one test of who is in a club."""
    return Member.objects.filter(left_at=None, club__closed_at=None)


class Entry(models.Model):
    """A game in the notebook. A later id is a later ending."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="entries", db_index=False)
    game = models.OneToOneField(Game, models.CASCADE, related_name="+")
    evening = models.DateField()
    struck_at = models.DateTimeField(null=True, blank=True, help_text="Then it does not count.")
    struck_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        verbose_name_plural = "entries"
        indexes = (
            models.Index(name="entry_by_evening", fields=["club", "evening", "id"]),
            models.Index(name="entry_in_order", fields=["club", "id"]),
        )

    def __str__(self) -> str:
        return f"entry {self.pk}"


class Score(models.Model):
    """How one game went for one person. Bots are neither scored nor counted as opponents."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="scores", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="scores")
    side = models.PositiveSmallIntegerField()
    points = models.PositiveSmallIntegerField()
    side_points = models.PositiveSmallIntegerField()
    won = models.BooleanField()
    opponents = models.PositiveSmallIntegerField()
    beaten = models.PositiveSmallIntegerField()
    level = models.PositiveSmallIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(name="score_once", fields=["entry", "member"]),)

    def __str__(self) -> str:
        return f"{self.points} points"


class Total(models.Model):
    """A person's games against people, in a month or in all time."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="totals", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    month = models.DateField(help_text="Its first day.")
    games = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    twelfths = models.IntegerField(default=0, help_text="The shares of opponents beaten, summed.")

    class Meta:
        indexes = (models.Index(name="total_by_month", fields=["club", "month"]),)
        constraints = (models.UniqueConstraint(name="total_once", fields=["member", "month"]),)

    def __str__(self) -> str:
        return f"{self.games} games"


class Meeting(models.Model):
    """One person's games with another; the other has a row of their own."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="meetings")
    member = models.ForeignKey(Member, models.CASCADE, related_name="meetings", db_index=False)
    other = models.ForeignKey(Member, models.CASCADE, related_name="+")
    together = models.IntegerField(default=0)
    twelfths = models.IntegerField(default=0, help_text="Together.")
    wins = models.IntegerField(default=0, help_text="Together.")
    ahead = models.IntegerField(default=0)
    level = models.IntegerField(default=0)
    behind = models.IntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(name="meeting_once", fields=["member", "other"]),)

    def __str__(self) -> str:
        return f"{self.ahead} to {self.behind}"
