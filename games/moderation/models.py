"""What players tell moderators, and what moderators have done."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Player, Sanction
from games.play.models import Game
from games.rooms.models import LONGEST_TEXT, Room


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
