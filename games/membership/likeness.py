"""The name and picture by which a table knows someone, and a guest's page for choosing a name."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import players
from accounts.forms import GuestNameForm
from accounts.models import Player
from accounts.standing import standing_of
from games.rooms import api
from games.table.problems import Problem


@transaction.atomic
def change_likeness(player: Player, **fields: object) -> None:
    """Their tables show it at once."""
    api.hold(player.pk)
    for name, value in fields.items():
        setattr(player, name, value)
    player.save(update_fields=fields)
    api.show_afresh(player)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def choose_name(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    back = request.POST.get("next") or request.GET.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
        back = "/"
    guest = players.find_player(request)
    form = GuestNameForm(
        request.POST if request.method == "POST" else None,
        initial={"name": guest.name if guest else ""},
    )
    if form.is_valid() and guest and standing_of(guest.pk, timezone.now()).mute:
        form.add_error("name", str(Problem.NAME_FROZEN.value))
    if form.is_valid():
        change_likeness(players.require_player(request), name=form.cleaned_data["name"])
        messages.success(request, _("Saved."))
        return redirect(back)
    return render(request, "account/name.html", {"form": form, "back": back})
