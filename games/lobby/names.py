"""A guest's name: the field beside a button that sits down, and the page for it alone."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import players
from accounts.forms import GuestNameForm, posted
from accounts.models import Player
from accounts.standing import standing_of
from games.rooms import api
from games.table.problems import Problem


def named_player(request: HttpRequest) -> Player:
    """The visitor's player, under the name in the form. Raises ValidationError for a bad one.

    A field that is empty, or as the page filled it in, renames nobody: the page may be an old one.
    """
    typed = request.POST.get("name", "")
    if request.user.is_authenticated or not typed.strip():
        return players.require_player(request)
    guest = players.find_player(request)
    if guest and typed in (guest.name, request.POST.get("shown_name")):
        return guest
    form = GuestNameForm(request.POST)
    if not _is_allowed(form, guest):
        raise ValidationError(form.errors["name"].as_data()[0])
    return _give_name(request, guest, form.cleaned_data["name"])


def _is_allowed(form: GuestNameForm, guest: Player | None) -> bool:
    if form.is_valid() and guest and standing_of(guest.pk, timezone.now()).mute:
        form.add_error("name", str(Problem.NAME_FROZEN.value))
    return form.is_valid()


def _give_name(request: HttpRequest, guest: Player | None, name: str) -> Player:
    guest = guest or players.require_player(request, name)
    if guest.name != name:
        api.change_likeness(guest, name=name)
    return guest


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def choose_name(request: HttpRequest) -> HttpResponse:
    """A waiting room's field gets only a line in answer."""
    if request.user.is_authenticated:
        return HttpResponse(status=204) if request.htmx else redirect("home")  # type: ignore[attr-defined]
    back = request.POST.get("next") or request.GET.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
        back = "/"
    guest = players.find_player(request)
    form = GuestNameForm(posted(request), initial={"name": guest.name if guest else ""})
    if saved := _is_allowed(form, guest):
        guest = _give_name(request, guest, form.cleaned_data["name"])
    if request.htmx:  # type: ignore[attr-defined]
        return render(request, "lobby/name_result.html", {"form": form, "guest": guest})
    if saved:
        messages.success(request, _("Saved."))
        return redirect(back)
    return render(request, "account/name.html", {"form": form, "back": back})
