"""What the site changes in allauth's logging in."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.db.models.lookups import Exact
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.http import MAX_URL_LENGTH
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.passwords import refund_guess, spend_guess
from accounts.players import note_login
from accounts.preferences import remember_language

# allauth looks a name up in any letter case, which reads every account. The log-in form has
# already found how it is stored.
User._meta.get_field("username").register_lookup(Exact, "iexact")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": _("That name and password do not match."),
        "too_many_login_attempts": _("Too many wrong passwords. Try again in a minute."),
    }

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        note_login(user, request.session)

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **options)
        language = user.language or request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        if language in dict(settings.LANGUAGES):
            remember_language(request, response, language)
        said = _("Your account is ready.") if options["signup"] else _("You are logged in.")
        with translation.override(user.language or translation.get_language()):
            messages.success(request, str(said))
        return response

    def logout(self, request: HttpRequest) -> None:
        super().logout(request)
        messages.success(request, _("You are logged out."))

    def is_safe_url(self, url: str) -> bool:
        # Parsing normalises it, which takes quadratic time for a run of accents.
        return len(url) <= MAX_URL_LENGTH and bool(super().is_safe_url(url))

    def add_message(self, *args: object, **kwargs: object) -> None:
        """The site says these things in its own words."""

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        # allauth's count for a name could neither tell the wait nor be cleared by itself.
        super().pre_authenticate(request, **credentials)
        spend_guess(_typed(credentials))

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        user: User | None = super().authenticate(request, **credentials)
        if user:
            refund_guess(_typed(credentials))
        return user


def _typed(credentials: dict[str, str]) -> str:
    return credentials.get("email", credentials.get("username", ""))
