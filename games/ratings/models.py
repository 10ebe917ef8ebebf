"""A Result for each person in each ended game, and running totals, so that no page adds them up."""

from typing import Final

from django.db import models
from django.db.models import Q

from accounts.models import Player
from games.play.models import Game
from games.play.policies import Policy, kind_choices, policy_of
from games.rules import Rules

PROVISIONAL_GAMES: Final = 10
RIVALS_TO_BE_LISTED: Final = 5
SANE: Final = (-100_000, 100_000)
"""A rating or gain outside this range is damage, which shared pages pass over."""
MOST_FROM_ONE_RIVAL: Final = 60
"""Rating points, won or lost, over all games with them."""


class Settlement(models.Model):
    """A game has been counted. Being unique, it is counted once; the ids give the order."""

    game = models.OneToOneField(Game, models.CASCADE)
    scores = models.JSONField(help_text="By seat.")
    winners = models.JSONField(help_text="Seats; none if the game was closed.")

    def __str__(self) -> str:
        return f"settlement {self.pk}"

    def is_readable(self, seats: int) -> bool:
        scores = self.scores if isinstance(self.scores, list) else []
        return [type(score) for score in scores] == [int] * seats and isinstance(self.winners, list)


class Outcome(models.TextChoices):
    WON = "won", "won"
    DRAWN = "drawn", "drawn"
    """Level with another side at the top."""
    LOST = "lost", "lost"
    ABANDONED = "abandoned", "abandoned"
    UNFINISHED = "unfinished", "unfinished"
    """The game was closed, through no fault of this player's."""
    JOINED = "joined", "joined"
    """They took the seat under way, so the game is neither their win nor their loss."""


class Figures(models.Model):
    """What is counted in a game, and added up over games."""

    hands = models.PositiveIntegerField(default=0)
    points = models.PositiveIntegerField(default=0)
    firsts = models.PositiveIntegerField(default=0, help_text="Hands finished in this place.")
    seconds = models.PositiveIntegerField(default=0)
    thirds = models.PositiveIntegerField(default=0)
    fourths = models.PositiveIntegerField(default=0)
    bombs = models.PositiveIntegerField(default=0)
    flushes = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True


class Result(Figures):
    """How one game went for one person. A later `settlement_id` is a later game."""

    settlement = models.ForeignKey(Settlement, models.CASCADE, related_name="results")
    player = models.ForeignKey(Player, models.CASCADE, related_name="results", db_index=False)
    seat = models.PositiveSmallIntegerField()
    # Copied from the game, so that a history is filtered without a join.
    ended_at = models.DateTimeField()
    kind = models.CharField(max_length=10, choices=kind_choices)
    seats = models.PositiveSmallIntegerField()
    teams = models.BooleanField()
    outcome = models.CharField(max_length=10, choices=Outcome)
    rating = models.FloatField(null=True, blank=True, help_text="After the game, if it was rated.")
    change = models.FloatField(null=True, blank=True)
    capped = models.BooleanField(default=False, help_text="A rivalry held the change back.")

    class Meta:
        indexes = (
            models.Index(
                name="result_rated",
                fields=["player", "teams", "settlement"],
                condition=Q(rating__isnull=False),
            ),
            # Without these, a filter that matches little would read a whole history.
            models.Index(name="result_by_mode", fields=["player", "seats", "teams", "settlement"]),
            models.Index(name="result_by_outcome", fields=["player", "outcome", "settlement"]),
        )
        constraints = (
            models.UniqueConstraint(name="result_once_per_player", fields=["player", "settlement"]),
            models.UniqueConstraint(
                name="result_once_per_first_holder",
                fields=["settlement", "seat"],
                condition=~Q(outcome="joined"),
            ),
            models.CheckConstraint(
                name="result_is_rated_wholly_or_not",
                condition=Q(rating=None, change=None)
                | Q(rating__isnull=False, change__isnull=False),
            ),
        )

    def __str__(self) -> str:
        return f"seat {self.seat} {self.outcome}"

    @property
    def policy(self) -> Policy:
        return policy_of(self.kind)

    @property
    def table(self) -> Rules:
        """Says who played with whom. The other switches are the game's to tell."""
        return Rules(seats=self.seats, teams=self.teams)

    @property
    def side(self) -> tuple[int, ...]:
        return next(side for side in self.table.sides if self.seat in side)

    @property
    def shown_change(self) -> int | None:
        """The difference between the whole numbers that the player saw before and after."""
        if self.rating is None or self.change is None:
            return None
        return round(self.rating) - round(self.rating - self.change)


class Tally(Figures):
    """A person's totals at tables of one size: over their rated games, or over all their others."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="tallies", db_index=False)
    seats = models.PositiveSmallIntegerField()
    rated = models.BooleanField()
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    completed = models.PositiveIntegerField(default=0, help_text="Played to the end.")
    joined = models.PositiveIntegerField(default=0, help_text="Under way; not among the games.")

    class Meta:
        constraints = (
            models.UniqueConstraint(name="tally_once", fields=["player", "seats", "rated"]),
        )

    def __str__(self) -> str:
        return f"{self.games} games"


class Pairing(models.Model):
    """One person's games with another; the other has a row of their own."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="pairings", db_index=False)
    other = models.ForeignKey(Player, models.CASCADE, related_name="+")
    games_together = models.PositiveIntegerField(default=0)
    wins_together = models.PositiveIntegerField(default=0)
    public_games = models.PositiveIntegerField(default=0, help_text="Together, in quick play.")
    public_wins = models.PositiveIntegerField(default=0)
    games_against = models.PositiveIntegerField(default=0)
    ahead = models.PositiveIntegerField(default=0, help_text="Finished above the other.")
    behind = models.PositiveIntegerField(default=0)
    met_at = models.DateTimeField(null=True, blank=True, help_text="Most recently.")

    class Meta:
        indexes = (
            models.Index(name="pairing_best", fields=["player", "-wins_together"]),
            models.Index(name="pairing_best_public", fields=["player", "-public_wins"]),
            models.Index(name="pairing_recent", fields=["player", "-met_at"]),
        )
        constraints = (models.UniqueConstraint(name="pairing_once", fields=["player", "other"]),)

    def __str__(self) -> str:
        return f"{self.games_together} together, {self.games_against} against"

    @property
    def level(self) -> int:
        return self.games_against - self.ahead - self.behind


class Rating(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings", db_index=False)
    teams = models.BooleanField()
    mu = models.FloatField(help_text="The rating; shown rounded.")
    sigma = models.FloatField()
    games = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=True)
    rivals = models.PositiveIntegerField(default=0, help_text="Different members faced.")
    listed = models.BooleanField(default=True, help_text="With enough rivals, unless deleted.")

    class Meta:
        indexes = (
            models.Index(
                name="rating_board",
                fields=["teams", "provisional", "-mu", "player"],
                condition=Q(listed=True),
            ),
        )
        constraints = (models.UniqueConstraint(name="rating_once", fields=["player", "teams"]),)

    def __str__(self) -> str:
        return f"{round(self.mu)}{'?' if self.provisional else ''}"


class Rivalry(models.Model):
    """What one member's rating owes to another, so that no friend can supply it all."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="rivalries", db_index=False)
    teams = models.BooleanField()
    other = models.ForeignKey(Player, models.CASCADE, related_name="+")
    games = models.PositiveIntegerField(default=0, help_text="Rated, on opposing sides.")
    gain = models.FloatField(default=0)

    class Meta:
        verbose_name_plural = "rivalries"
        constraints = (
            models.UniqueConstraint(name="rivalry_once", fields=["player", "teams", "other"]),
        )

    def __str__(self) -> str:
        return f"{self.gain:+.0f} in {self.games} games"

    def book(self, change: float, *, in_full: bool = False) -> float:
        """Add as much of a change as the limit allows, and return the rest."""
        wanted, least = self.gain + change, min(self.gain, -MOST_FROM_ONE_RIVAL)
        self.gain = wanted if in_full else max(least, min(wanted, MOST_FROM_ONE_RIVAL))
        return wanted - self.gain


class MonthlyGain(models.Model):
    """The rating that someone has won or lost in a calendar month, by UTC."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="gains", db_index=False)
    teams = models.BooleanField()
    month = models.DateField(help_text="Its first day.")
    gain = models.FloatField(default=0)
    games = models.PositiveIntegerField(default=0)
    listed = models.BooleanField(default=True)

    class Meta:
        indexes = (
            models.Index(
                name="gain_board",
                fields=["teams", "month", "-gain", "player"],
                condition=Q(listed=True),
            ),
        )
        constraints = (
            models.UniqueConstraint(name="gain_once", fields=["player", "teams", "month"]),
        )

    def __str__(self) -> str:
        return f"{self.gain:+.0f}"
