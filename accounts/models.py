"""A User logs in; a Player sits at tables, with or without one."""

from typing import Any, ClassVar, Self

from django.contrib.auth.models import AbstractBaseUser, PermissionsMixin, UserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import names


class User(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(_("name"), max_length=names.LONGEST, unique=True)
    # SQLite folds the case of ASCII letters only, so uniqueness rests on a key made here.
    name_key = models.CharField(max_length=4 * names.LONGEST, unique=True, editable=False)
    email = models.EmailField(blank=True)
    is_staff = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager[Self]] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = names.name_key(self.username)
        super().save(*args, **kwargs)


class Player(models.Model):
    """Seats point here, so a game stays whole whatever becomes of an account."""

    user = models.OneToOneField(User, models.SET_NULL, null=True, blank=True)
    name = models.CharField(max_length=names.LONGEST)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @property
    def is_guest(self) -> bool:
        return self.user_id is None
