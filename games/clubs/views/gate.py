"""Who gets in. To anyone else, a club that exists is like one that does not."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.players import is_visitor
from games.clubs.api import ClubError
from games.clubs.models import Member

_View = Callable[Concatenate[HttpRequest, ...], HttpResponseBase]
_MemberView = Callable[Concatenate[HttpRequest, Member, ...], HttpResponseBase]


def for_members(view: _MemberView) -> _View:
    """Hands the view the visitor's place in the club, and shows what it refuses on its page."""

    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, /, public_id: str, **more: Any) -> HttpResponseBase:
        own = is_visitor(request, "player")
        places = Member.objects.filter(club__public_id=public_id)
        me = places.filter(own).select_related("club__room", "player").first() if own else None
        if me is None or me.left_at or me.club.closed_at:
            return render(request, "clubs/not_found.html", {"place": me}, status=404)
        try:
            return view(request, me, **more)
        except ClubError as error:
            messages.error(request, str(error.refusal.value))
            return redirect(me.club)

    return guarded
