"""A game is reviewed once. Each judgement is stored as it is made, so a restart loses nothing."""

from django.db import models
from django.db.models import Q

from accounts.models import Player
from games.play.models import Game


class Review(models.Model):
    game = models.OneToOneField(Game, models.CASCADE)
    asked_by = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    asked_at = models.DateTimeField()
    decisions = models.PositiveIntegerField()
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = (
            models.Index(name="review_open", fields=["asked_at"], condition=Q(finished_at=None)),
        )

    def __str__(self) -> str:
        return f"review {self.pk}"


class Judgement(models.Model):
    """Of the move that a record counts as `move` of `hand`."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="judgements", db_index=False)
    hand = models.PositiveSmallIntegerField()
    move = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    expected = models.FloatField(help_text="Points for the side, after the move.")
    loss = models.FloatField()
    error = models.FloatField()
    mistake = models.BooleanField()
    better = models.CharField(max_length=60, blank=True, help_text="Card codes; none is a pass.")
    gain = models.FloatField(default=0, help_text="Over the next best move, for a good play alone.")
    next_best = models.CharField(max_length=60, blank=True, default="", help_text="As `better`.")
    as_good = models.JSONField(
        null=True, blank=True, help_text="A mistake's other right answers, each as `better`."
    )

    class Meta:
        ordering = ("hand", "move")
        constraints = (
            models.UniqueConstraint(name="judgement_once", fields=["review", "hand", "move"]),
        )

    def __str__(self) -> str:
        return f"hand {self.hand}, move {self.move}"
