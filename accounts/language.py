"""A chosen language lives in a cookie, and in the account of whoever has one."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.models import User


def remember_language(request: HttpRequest, response: HttpResponse, language: str) -> None:
    """An empty language hands the choice back to the browser."""
    if isinstance(request.user, User):
        User.objects.filter(pk=request.user.pk).update(language=language)
    if not language:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME, samesite="Lax")
        return
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        language,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
