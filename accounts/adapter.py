"""What the site changes in allauth's logging in."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.players import note_login
from accounts.preferences import remember_language


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password do not match."),
        "too_many_login_attempts": _("Too many wrong passwords. Try again in five minutes."),
    }

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        note_login(user, request.session)

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        language = user.language or request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        if language in dict(settings.LANGUAGES):
            remember_language(request, response, language)
        return response

    def add_message(self, *args: object, **kwargs: object) -> None:
        """Say nothing: the page's header already shows who is logged in."""

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        # allauth's own key holds the Host header, which someone guessing could vary at will.
        return credentials.get("email", credentials.get("username", "")).lower()
