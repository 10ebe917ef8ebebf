"""A User logs in; a Player sits at tables, with or without one."""

from datetime import datetime
from typing import Any, ClassVar, Final, Self, cast

from django.contrib.auth.models import AbstractBaseUser, PermissionsMixin, UserManager
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names


class Audience(models.TextChoices):
    EVERYONE = "everyone", _("Everyone")
    FOLLOWED = "followed", _("People I follow")
    NOBODY = "nobody", _("Nobody")


class User(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(_("name"), max_length=names.LONGEST, unique=True)
    # SQLite folds the case of ASCII letters only, so uniqueness rests on a key made here.
    name_key = models.CharField(max_length=4 * names.LONGEST, unique=True, editable=False)
    email = models.EmailField(blank=True, db_index=True, help_text="Confirmed, in lower case.")
    pending_email = models.EmailField(blank=True, help_text="Claimed; anyone may claim any.")
    email_changed_at = models.DateTimeField(null=True, blank=True, help_text="Ends older links.")
    country = models.CharField(max_length=2, blank=True, help_text="ISO 3166-1 alpha-2.")
    bio = models.CharField(max_length=200, blank=True)
    language = models.CharField(max_length=8, blank=True, help_text="Empty: the browser's.")
    preferences = models.JSONField(default=dict, blank=True, help_text="For the table.")
    # Read these three through accounts.privacy.
    history_for = models.CharField(max_length=8, choices=Audience, default=Audience.EVERYONE)
    shows_online = models.BooleanField(default=True)
    on_leaderboard = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager[Self]] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        indexes = (
            models.Index(
                name="user_unranked", fields=["id"], condition=models.Q(on_leaderboard=False)
            ),
        )
        constraints = (
            models.UniqueConstraint(
                name="email_once", fields=["email"], condition=~models.Q(email="")
            ),
        )

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = names.name_key(self.username)
        super().save(*args, **kwargs)


class Login(models.Model):
    """A session that is logged in. Django's own rows cannot be found by account."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"login of {self.user_id}"


class Player(models.Model):
    """Seats point here, so a game stays whole whatever becomes of an account."""

    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=names.LONGEST)
    avatar = models.CharField(max_length=20, blank=True)
    relaxed = models.BooleanField(default=False, help_text="The clock of the rooms they make.")
    created_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True, blank=True, help_text="Of the account.")

    def __str__(self) -> str:
        return str(self.shown_name)

    @property
    def is_guest(self) -> bool:
        return self.user_id is None and not self.is_deleted

    @property
    def is_deleted(self) -> bool:
        return self.deleted_at is not None

    @property
    def shown_name(self) -> str:
        """Lazy for a deleted account, so that each reader gets it in their own language."""
        return cast("str", _("Deleted player")) if self.is_deleted else self.name


class Follow(models.Model):
    follower = models.ForeignKey(Player, models.CASCADE, related_name="follows", db_index=False)
    followed = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="follow_once", fields=["follower", "followed"]),
            models.CheckConstraint(
                name="follow_someone_else", condition=~models.Q(follower=models.F("followed"))
            ),
        )

    def __str__(self) -> str:
        return f"{self.follower_id} follows {self.followed_id}"


class Presence(models.Model):
    """Read it through accounts.online."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"presence of {self.player_id}"


class Avoidance(models.Model):
    """One player has muted another, for themselves alone."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="avoidances", db_index=False)
    avoided = models.ForeignKey(Player, models.CASCADE, related_name="+")
    blocked = models.BooleanField(default=False, help_text="Quick play keeps them apart too.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="avoid_once", fields=["player", "avoided"]),
            models.CheckConstraint(
                name="avoid_someone_else", condition=~models.Q(player=models.F("avoided"))
            ),
        )

    def __str__(self) -> str:
        return f"{self.player_id} avoids {self.avoided_id}"


class SanctionKind(models.TextChoices):
    WARNING = "warning", _("Warning")
    MUTE = "mute", _("Muted in chat")
    BAN = "ban", _("Ban")
    NAME_RESET = "name", _("Name reset")
    BIO_RESET = "bio", _("Bio reset")
    REMOVAL = "remove", _("Removed from a room")
    COOL_DOWN = "cool-down", _("Cool-down")


LASTING: Final = (SanctionKind.BAN, SanctionKind.MUTE, SanctionKind.COOL_DOWN)
"""The other kinds are done once they are given."""


class Sanction(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="sanctions")
    kind = models.CharField(max_length=10, choices=SanctionKind)
    reason = models.CharField(max_length=300, blank=True, help_text="Empty for a cool-down.")
    removed = models.CharField(max_length=200, blank=True, help_text="The name or bio, if reset.")
    room_code = models.CharField(max_length=12, blank=True, help_text="Of a removal.")
    given_at = models.DateTimeField()
    until = models.DateTimeField(null=True, blank=True, help_text="Empty: for good.")
    lifted_at = models.DateTimeField(null=True, blank=True)
    seen_at = models.DateTimeField(null=True, blank=True, help_text="Or its appeal's answer.")

    class Meta:
        ordering = ("-given_at", "-id")

    def __str__(self) -> str:
        return f"{self.kind} of {self.player_id}"

    def is_in_force(self, now: datetime) -> bool:
        return self.lifted_at is None and (self.until is None or self.until > now)

    @property
    def lasts(self) -> bool:
        return self.kind in LASTING


class SharedBrowser(models.Model):
    """An account logged in where a guest played. They may be one person, or two with one phone."""

    guest = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    account = models.ForeignKey(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField(help_text="The latest log-in.")

    class Meta:
        constraints = (models.UniqueConstraint(name="shared_once", fields=["guest", "account"]),)

    def __str__(self) -> str:
        return f"{self.account_id} after {self.guest_id}"


class Strike(models.Model):
    """An abandoned quick game that counts towards a cool-down."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="strikes", db_index=False)
    game = models.CharField(max_length=12, help_text="Its public id.")
    at = models.DateTimeField()
    cool_down = models.OneToOneField(
        Sanction, models.SET_NULL, null=True, blank=True, related_name="+", help_text="If earned."
    )

    class Meta:
        constraints = (models.UniqueConstraint(name="strike_once", fields=["player", "game"]),)

    def __str__(self) -> str:
        return f"strike of {self.player_id}"
