"""A room holds up to four seats, and the game that they are playing or have just played."""

from datetime import datetime, timedelta
from typing import Final

from django.db import models
from django.db.models import F, Max, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from games.play.log import DamagedError, read_rules
from games.play.models import Attendance, Ending, Game, new_secret
from games.play.policies import Policy, kind_choices, policy_of
from games.rooms.codes import CODE_LENGTH, random_code
from games.rules import DealProof
from games.rules.ruleset import MOST_SEATS
from games.table.broadcast import announce
from games.table.problems import Problem, RoomError

LONGEST_TEXT: Final = 300
OFFLINE_AFTER: Final = timedelta(seconds=45)
"""Without a renewal: the process that held their socket has died."""
UNUSED: Final = (Ending.DESERTED, Ending.IDLE)
LINK_LASTS: Final = timedelta(days=30)
"""After a room among friends has closed for want of use, whoever sits down opens it again."""


def new_code() -> str:
    """One that no room has."""
    code = random_code(CODE_LENGTH)
    return new_code() if Room.objects.filter(code=code).exists() else code


class Happening(models.TextChoices):
    LEFT = "gone", "left"
    ABSENT = "absent", "not dealt in"
    """Also when someone has blocked them, which they must not learn."""
    SILENT = "silent", "did not ask for the rematch"
    SHOWN_OUT = "shown-out", "removed by the host"
    EXPELLED = "removed", "removed by a moderator"
    ONE_SEAT = "one-seat", "logged in, with a seat elsewhere"
    MOVED = "moved", "moved to another table, which had room for all"
    OPENED = "opened", "opened the room to everyone"
    CLOSED = "unlisted", "made the room private again"
    REOPENED = "reopened", "took everyone back to the waiting room"
    HOST = "host", "became the host"
    RENAMED = "renamed", "had another's name"
    LOCKED = "locked", "locked"
    UNLOCKED = "unlocked", "unlocked"
    BENCHED = "benched", "joined the bench"
    LOT = "lot", "drew the seats by lot"
    SPLIT = "split", "split the table in two"
    PAUSED = "paused", "paused the game"
    RESUMED = "resumed", "ended the pause"
    RELAXED = "relaxed", "relaxed the clock"
    KEPT = "kept", "made a club of the room"


class Room(models.Model):
    code = models.CharField(max_length=CODE_LENGTH, unique=True)
    kind = models.CharField(max_length=10, choices=kind_choices)
    host = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    inviter = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    main = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="Of a further table: the room whose link it shares.",
    )
    is_split = models.BooleanField(default=False, help_text="Further tables have shared its link.")
    rules = models.JSONField(help_text="For the next game.")
    turn_seconds = models.PositiveSmallIntegerField(null=True, blank=True)
    bot_level = models.CharField(max_length=10, default="medium", help_text="Not in quick play.")
    game = models.OneToOneField(
        Game, models.SET_NULL, null=True, blank=True, help_text="Empty while the room waits."
    )
    secret = models.CharField(max_length=64, default=new_secret, help_text="For the next game.")
    seeds = models.JSONField(null=True, blank=True, help_text="Empty: the browsers'.")
    reveal_at = models.DateTimeField(null=True, blank=True, help_text="For its games.")
    starts_at = models.DateTimeField(null=True, blank=True, help_text="Quick play and rematches.")
    leads_to = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="While it waits, a game to watch instead. Once closed, where its people went.",
    )
    revision = models.PositiveIntegerField(default=0, help_text="Counts changes outside the game.")
    locked = models.BooleanField(default=False, help_text="Nobody sits down or chats.")
    active_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True, blank=True)
    closed_for = models.CharField(max_length=10, choices=Ending, blank=True)
    damaged = models.BooleanField(default=False, help_text="It or its game could not be read.")

    class Meta:
        indexes = (
            models.Index(name="room_open", fields=["kind"], condition=Q(closed_at=None)),
            models.Index(
                name="room_starting", fields=["starts_at"], condition=Q(starts_at__isnull=False)
            ),
        )
        constraints = (
            models.CheckConstraint(
                name="closed_room_never_starts", condition=Q(closed_at=None) | Q(starts_at=None)
            ),
        )

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("room", args=[self.code])

    @property
    def policy(self) -> Policy:
        return policy_of(self.kind)

    @property
    def slot(self) -> str:
        return self.policy.slot or self.code

    @property
    def commitment(self) -> str:
        return DealProof(secret=self.secret).commitment

    @property
    def size(self) -> int:
        """Its number of seats. A game in it may have fewer."""
        try:
            return read_rules(self.rules).seats
        except DamagedError:  # Whoever reads the room next sets it aside.
            return MOST_SEATS

    @property
    def is_waiting(self) -> bool:
        return self.closed_at is None and self.game_id is None

    @property
    def is_playing(self) -> bool:
        return self.game is not None and self.game.ended_at is None

    @property
    def is_playing_rated(self) -> bool:
        """Bots finish such a game when everyone has gone, so that leaving never undoes a loss."""
        return self.is_playing and self.game is not None and self.game.rated

    @property
    def link_id(self) -> int:
        """Of the room whose link leads here."""
        return self.main_id or self.pk

    def tables(self) -> models.QuerySet["Room"]:
        """All that share its link, open or closed, in the order in which they are locked."""
        return Room.objects.filter(Q(pk=self.link_id) | Q(main=self.link_id)).order_by("pk")

    def tables_in_use(self) -> models.QuerySet["Room"]:
        """The open ones, and first the one whose link it is, even if that has closed."""
        return self.tables().filter(Q(closed_at=None) | Q(main=None))

    @property
    def has_neighbours(self) -> bool:
        return self.main_id is not None or self.is_split

    def tell_tables(self, but: str = "") -> None:
        """Each shows the others, and their tally. That is no revision, so it takes no lock."""
        others = self.tables().filter(closed_at=None).exclude(code=but)
        for code in others.values_list("code", flat=True):
            announce(code)

    def is_asleep(self, now: datetime) -> bool:
        """It has closed for want of use, and its link still works. A kept one's always does."""
        unused = self.closed_for in UNUSED and not self.damaged
        if not (self.closed_at and unused and self.policy.by_invitation):
            return False
        return not self.policy.watchable or now - self.closed_at < LINK_LASTS

    def people(self) -> list["RoomSeat"]:
        """Those on the bench too."""
        return list(self.seats.filter(player__isnull=False))

    def is_played_by(self, player_id: int) -> bool:
        """Its game is running, and theirs is not just a seat for the next."""
        if self.game is None or not self.is_playing:
            return False
        own = self.game.seats.filter(player=player_id)
        return own.exclude(attendance__in=(Attendance.GONE, Attendance.REMOVED)).exists()

    def seat_of(self, player_id: int) -> "RoomSeat":
        seat = self.seats.filter(player=player_id).first()
        if seat is None:
            raise RoomError(Problem.NOT_SEATED)
        return seat

    # The rest is for a room that is locked.

    def revise(self, *only: str) -> None:
        """Save it, or only these fields, as its next revision, to be announced on commit."""
        self.revision += 1
        self.save(update_fields=(*only, "revision") if only else None)
        announce(self.code)
        if self.has_neighbours:
            self.tell_tables(but=self.code)

    def hear_from(self, player_id: int, now: datetime, **more: object) -> None:
        """This person is at their seat now."""
        own = self.seats.filter(player=player_id)
        if not own.update(online=True, connected=True, seen_at=now, **more):
            raise RoomError(Problem.NOT_SEATED)

    def note(self, kind: Happening, player_id: int | None, now: datetime) -> None:
        """Add a line to the table's log."""
        self.events.create(kind=kind, player_id=player_id, at=now)

    def unseat(self, player_id: int | None, why: Happening, now: datetime) -> None:
        """Nobody loses a seat without a line that says why."""
        self.seats.filter(player=player_id).delete()
        self.note(why, player_id, now)

    def let_in(self, player_id: int, now: datetime) -> None:
        """They read the chat from here on; or from where they did, if they were seen all along."""
        if self.policy.public:
            return
        after = self.messages.aggregate(last=Max("pk", default=0))["last"]
        own = self.visits.filter(player=player_id)
        if own.exists() and (self._sees(player_id) or own.update(after=after, at=now)):
            return
        self.visits.create(player_id=player_id, after=after, at=now)

    def _sees(self, player_id: int) -> bool:
        return any(rows.filter(player=player_id).exists() for rows in (self.watchers, self.seats))

    def shut_out(self, player_id: int, now: datetime, *, by_moderator: bool = False) -> None:
        """If they are ever let back in, they come as a newcomer."""
        removal = {"at": now, "by_moderator": by_moderator}
        self.removals.update_or_create(player_id=player_id, defaults=removal)
        self.visits.filter(player=player_id).delete()


class RoomSeat(models.Model):
    """A taken seat: a person's, or a bot's that the host added. Or a place on the bench."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Empty: the bench.")
    turn = models.IntegerField(default=0, help_text="On the bench, the lowest is next.")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, db_index=False)
    slot = models.CharField(max_length=10, blank=True, help_text="Of the room's policy.")
    bot_level = models.CharField(max_length=10, blank=True)
    online = models.BooleanField(default=True)
    connected = models.BooleanField(default=True, help_text="Their page has opened its socket.")
    seen_at = models.DateTimeField()
    pressed_at = models.DateTimeField(null=True, blank=True, help_text="Play, until the deal.")
    wants_rematch = models.BooleanField(default=False)
    seed = models.CharField(max_length=32, blank=True, help_text="For the next game.")

    class Meta:
        ordering = (F("number").asc(nulls_last=True), "turn", "pk")
        constraints = (
            models.UniqueConstraint(name="room_seat_once", fields=["room", "number"]),
            models.UniqueConstraint(name="one_seat_in_a_slot", fields=["player", "slot"]),
            models.CheckConstraint(name="room_seat_is_one_of_four", condition=Q(number__lt=4)),
            models.CheckConstraint(
                name="room_seat_is_a_person_or_a_bot",
                condition=Q(player__isnull=False, bot_level="")
                | (Q(player=None) & ~Q(bot_level="")),
            ),
        )

    def __str__(self) -> str:
        return "bench" if self.number is None else f"seat {self.number}"

    def absence(self, now: datetime) -> timedelta:
        """The one test of being there: for how long the room has not been open in their browser."""
        unseen = now - self.seen_at
        return timedelta(0) if self.online and self.connected and unseen < OFFLINE_AFTER else unseen


class RoomGame(models.Model):
    """A game among friends, and the link under which it was played."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="games")
    game = models.OneToOneField(Game, models.CASCADE, related_name="played_under")

    def __str__(self) -> str:
        return f"game {self.game_id}"


class Event(models.Model):
    """A line of the table's log. Timeouts and stand-ins are in the game's own."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=12, choices=Happening)
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.kind


class SpentOffer(models.Model):
    """A secret that a page offered has gone to a room, and may never go to another."""

    commitment = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return self.commitment

    @staticmethod
    def spend(secret: str) -> str | None:
        """None if it was spent before, since that game may have revealed it. Hold the seating."""
        commitment = DealProof(secret=secret).commitment
        if not secret or SpentOffer.objects.filter(pk=commitment).exists():
            return None
        SpentOffer.objects.create(commitment=commitment)
        return secret


class Removal(models.Model):
    """The host or a moderator removed this person, who has not sat down again since."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="removals")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField()
    by_moderator = models.BooleanField(default=False, help_text="Then it is for good.")

    class Meta:
        constraints = (models.UniqueConstraint(name="removal_once", fields=["room", "player"]),)

    def __str__(self) -> str:
        return f"removal at {self.at}"


class Visit(models.Model):
    """Someone is let into the chat of a room that is not public, from their latest coming."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="visits", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    after = models.PositiveBigIntegerField(help_text="The last message from before they came.")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(name="visit_once", fields=["room", "player"]),)

    def __str__(self) -> str:
        return f"visit after message {self.after}"


class Watcher(models.Model):
    """A socket without a seat, open now or a moment ago, in a room that is not public."""

    socket = models.CharField(max_length=32, primary_key=True)
    room = models.ForeignKey(Room, models.CASCADE, related_name="watchers")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.socket


class ChatMessage(models.Model):
    """A quick phrase or free text. One without a player is a moderator's notice."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="messages")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    phrase = models.CharField(max_length=20, blank=True)
    text = models.CharField(max_length=LONGEST_TEXT, blank=True)
    aside_in = models.ForeignKey(
        Game,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text="A spectator said it during this game, whose players must not read it yet.",
    )
    sent_at = models.DateTimeField(db_index=True)
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="By a moderator.")

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="message_is_a_phrase_or_text",
                condition=(Q(phrase="") & ~Q(text="")) | (~Q(phrase="") & Q(text="")),
            ),
        )

    def __str__(self) -> str:
        return f"message {self.pk}"
