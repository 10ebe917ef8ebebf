"""What players tell moderators, and what moderators have done."""

from typing import Any, Final, NoReturn

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.models import Player, Sanction
from games.clubs.models import LONGEST_NAME, LONGEST_NOTE, Club
from games.play.models import Game
from games.rooms.codes import CODE_LENGTH
from games.rooms.models import LONGEST_TEXT, Room
from games.tournaments import models as tournaments


class Complaint(models.TextChoices):
    INSULT = "insult", _("Insults or harassment")
    CHEATING = "cheating", _("Cheating")
    SPOILING = "spoiling", _("Stalling or spoiling the game")
    NAME = "name", _("Offensive name or bio")
    SPAM = "spam", _("Spam")
    OTHER = "other", _("Something else")


class Report(models.Model):
    reporter = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="reports")
    complaint = models.CharField(max_length=10, choices=Complaint)
    details = models.CharField(max_length=LONGEST_TEXT, blank=True)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="+")
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="+")
    hand = models.PositiveSmallIntegerField(null=True, blank=True)
    move = models.PositiveSmallIntegerField(null=True, blank=True, help_text="As a replay counts.")
    chat = models.JSONField(
        default=list, blank=True, help_text="A copy: player (an id), name, phrase, text, sent_at."
    )
    name = models.CharField(max_length=names.LONGEST, blank=True, help_text="A copy.")
    bio = models.CharField(max_length=200, blank=True, help_text="A copy.")
    club = models.ForeignKey(Club, models.SET_NULL, null=True, blank=True, related_name="+")
    club_name = models.CharField(max_length=LONGEST_NAME, blank=True, help_text="A copy.")
    club_note = models.CharField(max_length=LONGEST_NOTE, blank=True, help_text="A copy.")
    tournament = models.ForeignKey(
        tournaments.Tournament, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    tournament_name = models.CharField(
        max_length=tournaments.LONGEST_NAME, blank=True, help_text="A copy."
    )
    tournament_notice = models.CharField(
        max_length=tournaments.LONGEST_NOTICE, blank=True, help_text="A copy."
    )
    created_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)
    upheld = models.BooleanField(null=True, blank=True, help_text="Resolved, or else dismissed.")
    told_at = models.DateTimeField(null=True, blank=True, help_text="The reporter saw the outcome.")

    class Meta:
        indexes = (
            models.Index(name="report_open", fields=["player"], condition=Q(closed_at=None)),
        )
        constraints = (
            models.CheckConstraint(
                name="report_closes_with_an_outcome",
                condition=Q(closed_at=None, upheld__isnull=True)
                | Q(closed_at__isnull=False, upheld__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return f"report {self.pk}"


class Appeal(models.Model):
    # One-to-one is the rule of appealing once.
    sanction = models.OneToOneField(Sanction, models.CASCADE)
    text = models.CharField(max_length=1000)
    created_at = models.DateTimeField()
    decided_at = models.DateTimeField(null=True, blank=True)
    granted = models.BooleanField(null=True, blank=True)
    answer = models.CharField(max_length=LONGEST_TEXT, blank=True)
    told_at = models.DateTimeField(null=True, blank=True, help_text="The player saw the answer.")

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="appeal_is_decided_one_way",
                condition=Q(decided_at=None, granted__isnull=True)
                | Q(decided_at__isnull=False, granted__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return f"appeal {self.pk}"


class Act(models.TextChoices):
    NOTICE = "notice", _("Notice sent")
    DELETE_MESSAGE = "delete-message", _("Message deleted")
    LOCK = "lock", _("Room locked")
    UNLOCK = "unlock", _("Room unlocked")
    CLOSE = "close", _("Room closed")
    RENAME_CLUB = "rename-club", _("Club renamed")
    CLEAR_NOTE = "clear-note", _("Club’s note removed")
    CLOSE_CLUB = "close-club", _("Club closed")
    CLOSE_TOURNAMENT = "close-tournament", _("Tournament closed")
    # These six have the values of the sanctions that they give.
    REMOVE = "remove", _("Removed from a room")
    WARNING = "warning", _("Warning")
    MUTE = "mute", _("Muted in chat")
    BAN = "ban", _("Ban")
    NAME_RESET = "name", _("Name reset")
    BIO_RESET = "bio", _("Bio reset")
    LIFT = "lift", _("Sanction lifted")
    RESOLVE = "resolve", _("Report resolved")
    DISMISS = "dismiss", _("Report dismissed")
    APPEAL = "appeal", _("Appeal filed")
    GRANT = "grant", _("Appeal granted")
    REFUSE = "refuse", _("Appeal refused")
    RESET_LINK = "reset-link", _("Password link issued")
    APPOINT = "appoint", _("Moderator appointed")
    APPOINT_ADMIN = "appoint-admin", _("Admin appointed")
    REVOKE = "revoke", _("Role revoked")


CLUB_ACTS: Final = (Act.RENAME_CLUB, Act.CLEAR_NOTE, Act.CLOSE_CLUB)


class AppendOnlyError(Exception):
    """Something tried to change or delete an entry of the audit log."""


class AuditEntries(models.QuerySet["AuditEntry"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError

    def delete(self) -> NoReturn:
        raise AppendOnlyError


class AuditEntry(models.Model):
    """One act. Triggers refuse changes too, and a migration that remakes the table must renew them.

    It holds copies instead of foreign keys, so that nothing deleted elsewhere reaches it.
    """

    at = models.DateTimeField()
    act = models.CharField(max_length=20, choices=Act, db_index=True)
    moderator_id = models.BigIntegerField(null=True, blank=True, help_text="A user's id.")
    moderator_name = models.CharField(
        max_length=names.LONGEST, blank=True, help_text="Empty: the command line."
    )
    player_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    player_name = models.CharField(max_length=names.LONGEST, blank=True, help_text="At the time.")
    room_code = models.CharField(max_length=CODE_LENGTH, blank=True, db_index=True)
    sanction_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    until = models.DateTimeField(null=True, blank=True, help_text="Of a mute or a ban.")
    reason = models.CharField(max_length=LONGEST_TEXT)
    detail = models.CharField(
        max_length=LONGEST_TEXT,
        blank=True,
        help_text="A notice, a new name, or the number of a report or a message.",
    )

    objects = AuditEntries.as_manager()

    class Meta:
        verbose_name_plural = "audit entries"
        ordering = ("-id",)
        base_manager_name = "objects"
        default_permissions = ("view",)
        permissions = (
            ("oversee", "Can open the moderation pages"),
            ("act_on_rooms", "Can send notices, delete messages, remove players and close rooms"),
            ("sanction_players", "Can give and lift sanctions, and decide appeals"),
            ("decide_reports", "Can resolve and dismiss reports"),
            ("issue_reset_link", "Can issue a password-reset link"),
        )
        constraints = (models.CheckConstraint(name="act_has_a_reason", condition=~Q(reason="")),)

    def __str__(self) -> str:
        return f"{self.act} {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pk is not None:
            raise AppendOnlyError
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError
