"""A game is its rules, its seats and its log. Positions are never stored."""

import secrets
from datetime import datetime
from typing import Final, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import Player
from games.play.policies import Policy, kind_choices, kinds, policy_of
from games.rules import Action

RATINGS_VERSION: Final = 2
"""docs/methods.md says how the versions differ."""
_ID_ALPHABET: Final = "abcdefghjkmnpqrstuvwxyz23456789"


def new_public_id() -> str:
    # A private game is guarded by its address alone: 12 characters are 59 bits.
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(12))


def new_secret() -> str:
    return secrets.token_hex(32)


class Ending(models.TextChoices):
    WON = "won", "won"
    """Played to its end, which may be a draw."""
    DESERTED = "deserted", "deserted"
    IDLE = "idle", "idle"
    DAMAGED = "damaged", "damaged"
    """The log no longer replays."""
    UNFINISHED = "unfinished", "unfinished"
    """It stops before anyone has won: an imported record, or a game whose round is over."""
    TRIED = "tried", "tried"
    """A trial's one hand is over."""
    MODERATED = "moderated", "moderated"
    """A moderator closed its room."""


class Occupant(models.TextChoices):
    GUEST = "guest", "guest"
    REGISTERED = "registered", "registered"
    BOT = "bot", "bot"


class Attendance(models.TextChoices):
    PRESENT = "present", "present"
    WAITING = "waiting", "waiting"
    """They joined under way, and let the bot play on until the next deal."""
    AWAY = "away", "away"
    """They timed out or went offline. A bot plays the seat until they return."""
    LEFT = "left", "left"
    """They pressed Leave. A bot plays the seat until they return."""
    GONE = "gone", "gone"
    """The owner gave the seat up for good."""
    REMOVED = "removed", "removed"
    """A moderator took the seat away, which is not abandoning."""


class Mover(models.TextChoices):
    PLAYER = "player", "player"
    CLOCK = "clock", "clock"
    BOT = "bot", "bot"
    SITE = "site", "site"
    """The automatic gift of the highest card."""


class GameQuerySet(models.QuerySet["Game"]):
    def revealed(self, to: Player | int | None = None) -> Self:
        """The one test of whether a game's cards, secret and seeds may be shown.

        To everyone; or `to` one player, who may have played the same cards already.
        """
        due = Q(reveal_at=None) | Q(reveal_at__lte=timezone.now())
        if to is not None:
            alike = Game.objects.filter(kind=OuterRef("kind"), secret=OuterRef("secret"))
            finished = Exists(alike.filter(seats__player=to, ending=Ending.WON))
            due |= Q(finished, kind__in=kinds(lambda policy: policy.open_to_finishers))
        return self.filter(due, ended_at__isnull=False)

    def sealed_until(self, secret: str, now: datetime) -> datetime | None:
        """When the cards that follow from this secret open to all, if that is still to come."""
        sealed = self.filter(reveal_at__gt=now, secret=secret)
        return sealed.order_by("-reveal_at").values_list("reveal_at", flat=True).first()

    def counted(self) -> Self:
        """Those for which `is_counted` holds."""
        return self.filter(discounted=False, kind__in=kinds(lambda policy: policy.counted))


class Game(models.Model):
    public_id = models.CharField(max_length=12, unique=True, default=new_public_id)
    kind = models.CharField(max_length=10, choices=kind_choices)
    rated = models.BooleanField(default=False)
    discounted = models.BooleanField(default=False, help_text="Its cards may have been known.")
    ratings_version = models.PositiveSmallIntegerField(default=RATINGS_VERSION)
    rules = models.JSONField(help_text="Every switch, resolved.")
    rules_version = models.PositiveSmallIntegerField()
    turn_seconds = models.PositiveSmallIntegerField(null=True, blank=True)
    secret = models.TextField(default=new_secret)
    seeds = models.JSONField(default=list, blank=True)
    has_proof = models.BooleanField(default=True, help_text="The deals follow from the secret.")

    seq = models.PositiveIntegerField(default=0, help_text="Counts moves.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts every change.")
    turn_began_at = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True, blank=True)
    deserted_at = models.DateTimeField(null=True, blank=True)
    closing = models.BooleanField(default=False, help_text="One more hand may end it.")
    paused = models.BooleanField(default=False)
    resumed_at = models.DateTimeField(null=True, blank=True, help_text="After its latest pause.")

    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    reveal_at = models.DateTimeField(null=True, blank=True, help_text="Empty: as it ends.")

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(
                name="game_deadline", fields=["deadline"], condition=Q(deadline__isnull=False)
            ),
            models.Index(
                name="game_reveal", fields=["reveal_at"], condition=Q(reveal_at__isnull=False)
            ),
            models.Index(name="game_running", fields=["id"], condition=Q(ended_at=None)),
        )
        constraints = (
            models.CheckConstraint(
                name="game_ends_for_a_reason_and_waits_for_nothing",
                condition=Q(ended_at=None, ending="")
                | (Q(ended_at__isnull=False, deadline=None) & ~Q(ending="")),
            ),
        )

    def __str__(self) -> str:
        return self.public_id

    @property
    def policy(self) -> Policy:
        return policy_of(self.kind)

    @property
    def is_counted(self) -> bool:
        """In histories and statistics."""
        return self.policy.counted and not self.discounted

    @property
    def is_revealed(self) -> bool:
        return self.is_revealed_to(None)

    def is_revealed_to(self, player: Player | None) -> bool:
        return Game.objects.revealed(to=player).contains(self)

    @property
    def is_under_seal(self) -> bool:
        """Others may yet be dealt its cards, so even those on the table are secret."""
        return self.reveal_at is not None and timezone.now() < self.reveal_at


class Chore(models.Model):
    """Something that must follow an ended game, and has not yet succeeded."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="chores")
    name = models.CharField(max_length=40)
    due_at = models.DateTimeField(db_index=True)
    failures = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name


class Trial(models.Model):
    """Where a trial branched off."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True)
    origin = models.ForeignKey(Game, models.CASCADE, related_name="+")
    hand = models.PositiveSmallIntegerField()
    move = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"hand {self.hand}, move {self.move}"


class Seat(models.Model):
    """One holder's time in a seat. A seat that changed hands has a row for each, in order."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, blank=True, related_name="seats", db_index=False
    )
    name = models.CharField(max_length=40, blank=True, help_text="For a seat without a player.")
    occupant = models.CharField(max_length=10, choices=Occupant, help_text="As they sat down.")
    bot_level = models.CharField(max_length=10, blank=True)
    attendance = models.CharField(max_length=10, choices=Attendance, default=Attendance.PRESENT)
    timeouts = models.PositiveSmallIntegerField(default=0, help_text="In a row.")
    joined_at = models.DateTimeField(null=True, blank=True, help_text="Empty: at the start.")
    after_seq = models.PositiveIntegerField(default=0, help_text="Later moves are this holder's.")
    replaced = models.BooleanField(default=False, help_text="Someone else has taken the seat.")

    class Meta:
        ordering = ("number", "pk")
        indexes = (models.Index(name="seat_by_player", fields=["player", "game"]),)
        constraints = (
            models.UniqueConstraint(
                name="seat_has_one_holder", fields=["game", "number"], condition=Q(replaced=False)
            ),
            models.UniqueConstraint(name="seat_once_per_player", fields=["game", "player"]),
            models.CheckConstraint(name="seat_is_one_of_four", condition=Q(number__lt=4)),
            models.CheckConstraint(
                name="seat_has_a_level_only_if_a_bot",
                condition=(Q(occupant="bot", player=None) & ~Q(bot_level=""))
                | (~Q(occupant="bot") & Q(bot_level="")),
            ),
        )

    def __str__(self) -> str:
        return f"seat {self.number}"


class AttendanceChange(models.Model):
    """The log of leaving and returning."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="attendance_changes")
    seat = models.PositiveSmallIntegerField()
    attendance = models.CharField(max_length=10, choices=Attendance)
    after_seq = models.PositiveIntegerField()
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"seat {self.seat} {self.attendance}"


class Hand(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="hands", db_index=False)
    number = models.PositiveSmallIntegerField()
    deal = models.JSONField(help_text="Card codes by seat, before any exchange.")
    dealt_at = models.DateTimeField()

    class Meta:
        ordering = ("number",)
        constraints = (
            models.UniqueConstraint(name="hand_once_per_game", fields=["game", "number"]),
        )

    def __str__(self) -> str:
        return f"hand {self.number}"


class Move(models.Model):
    """Append-only."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    seq = models.PositiveIntegerField(help_text="From 1, through the whole game.")
    hand_number = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    action = models.CharField(max_length=4, choices=[(act.value, act.value) for act in Action])
    cards = models.CharField(max_length=60, blank=True, help_text="Codes, space-separated.")
    by = models.CharField(max_length=6, choices=Mover)
    made_at = models.DateTimeField()

    class Meta:
        ordering = ("seq",)
        constraints = (
            models.UniqueConstraint(name="move_once_per_seq", fields=["game", "seq"]),
            models.CheckConstraint(name="move_by_one_of_four", condition=Q(seat__lt=4)),
        )

    def __str__(self) -> str:
        return f"move {self.seq}"
