"""One person has asked another to their table."""

from django.db import models
from django.db.models import F, Q

from accounts.models import Player
from games.rooms.models import Room


class Invitation(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="+")
    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(Player, models.CASCADE, related_name="+")
    sent_at = models.DateTimeField()
    withheld = models.BooleanField(
        default=False, help_text="It makes no notice. To its sender it is merely unanswered."
    )
    declined_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True, help_text="As its sender knows it.")
    judged = models.CharField(max_length=40, blank=True, help_text="The table's state, last time.")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                name="invitation_stands_once",
                fields=["recipient", "room", "sender"],
                condition=Q(ended_at=None),
            ),
            models.CheckConstraint(name="invite_someone_else", condition=~Q(sender=F("recipient"))),
        )

    def __str__(self) -> str:
        return f"{self.sender_id} invites {self.recipient_id}"
