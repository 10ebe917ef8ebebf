"""The table preferences that an account keeps. The defaults are in js/preferences.js."""

from typing import Final

from django.db import transaction

from accounts.models import User

CHOICES: Final = {
    "theme": ("auto", "light", "dark"),
    "deck": ("two", "four"),
    "sound": ("on", "off"),
    "autoPass": ("on", "off"),
    "sort": ("rank", "suit"),
    "tips": ("on", "off"),
}


@transaction.atomic
def save_preference(user: User, name: str, value: str) -> None:
    # Read again under the lock: two quick taps are two requests at once.
    row = User.objects.select_for_update().filter(pk=user.pk)
    for saved in row.values_list("preferences", flat=True):
        row.update(preferences=saved | {name: value})
