"""Who gets in."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from accounts.models import SanctionKind, User
from accounts.standing import in_force
from games.moderation.roles import OVERSEE

_View = Callable[Concatenate[HttpRequest, ...], HttpResponse]
_ModeratorView = Callable[Concatenate[HttpRequest, User, ...], HttpResponse]


def needs(*permissions: str) -> Callable[[_ModeratorView], _View]:
    """Admit a moderator who has these permissions too, and hand them to the view."""

    def decorate(view: _ModeratorView) -> _View:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
            user = request.user
            if isinstance(user, User) and _admitted(user, permissions):
                return view(request, user, **kwargs)
            if request.htmx:  # type: ignore[attr-defined]
                # A page that polls must not go on showing old news, nor swallow the login page.
                return HttpResponse(status=403, headers={"HX-Refresh": "true"})
            if user.is_authenticated:
                raise PermissionDenied
            return redirect_to_login(request.get_full_path())

        return guarded

    return decorate


def _admitted(user: User, permissions: tuple[str, ...]) -> bool:
    bans = in_force(timezone.now()).filter(player__user=user, kind=SanctionKind.BAN)
    return user.has_perms((OVERSEE, *permissions)) and not bans.exists()
