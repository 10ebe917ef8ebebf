"""A visitor's language, and an account's table preferences (defaults: js/preferences.js)."""

from typing import Final

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language

from accounts.models import User

CHOICES: Final = {
    "theme": ("auto", "light", "dark"),
    "deck": ("two", "four"),
    "cards": ("usual", "large"),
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


def remember_language(request: HttpRequest, response: HttpResponse, language: str) -> None:
    """In a cookie, and in any account. An empty one hands the choice back to the browser."""
    if isinstance(request.user, User):
        User.objects.filter(pk=request.user.pk).update(language=language)
    if language:
        set_language_cookie(request, response, language)
    else:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")


def set_language_cookie(request: HttpRequest, response: HttpResponse, language: str) -> None:
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        language,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def language_in_address(request: HttpRequest) -> str:
    """`?lang=`, for what a browser keeps or a chat app fetches; otherwise the reader's own."""
    language = request.GET.get("lang", "")
    return language if language in dict(settings.LANGUAGES) else get_language()
