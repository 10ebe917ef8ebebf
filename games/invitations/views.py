"""Inviting and answering. An invitation's id is of use to its recipient alone."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.handles import find_by_handle
from accounts.players import find_player
from games.invitations import api
from games.invitations.invitees import MOST_LISTED, invitees_for
from games.invitations.models import Invitation
from games.rooms.api import SeatedElsewhereError
from games.table.problems import Problem


@require_safe
@never_cache
def invitees(request: HttpRequest, code: str) -> HttpResponse:
    """Polled while it is on the screen."""
    player = find_player(request)
    listed = request.GET.getlist("listed")[:MOST_LISTED]
    rows = invitees_for(player, code, timezone.now(), listed) if player else []
    if not rows:
        return HttpResponse(status=204)
    return render(request, "invitations/invitees.html", {"rows": rows, "code": code})


def _invite(request: HttpRequest, handle: str, code: str = "") -> tuple[str, str]:
    """The room's code and the recipient's name."""
    sender, recipient = find_player(request), find_by_handle(handle)
    if recipient is None:
        raise api.InvitationError(Problem.NOBODY.value)
    if sender is None:
        raise api.InvitationError(api.STRANGER)
    return api.invite(sender, recipient, timezone.now(), code), recipient.name


@require_POST
def invite(request: HttpRequest, handle: str) -> HttpResponse:
    """From a page that is not the table's."""
    try:
        code, name = _invite(request, handle)
    except api.InvitationError as error:
        messages.info(request, str(error))
        return _back(request)
    messages.success(request, _("You have invited %(name)s.") % {"name": name})
    return redirect("room", code)


@require_POST
def invite_here(request: HttpRequest, code: str, handle: str) -> HttpResponse:
    """From the table's list, whose script shows a refusal's text."""
    try:
        _invite(request, handle, code)
    except api.InvitationError as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=409)
    return HttpResponse(status=204)


@require_POST
def accept(request: HttpRequest, pk: int) -> HttpResponse:
    """A late tap leaves them where they were, which may be in a game."""
    try:
        return redirect("room", api.accept(find_player(request), pk, timezone.now()))
    except api.InvitationError as error:
        messages.info(request, str(error))
        return _back(request)
    except SeatedElsewhereError:
        # The ordinary way to sit down gives the warning, and takes the answer.
        join = reverse("join", args=[Invitation.objects.get(pk=pk).room.code])
        return HttpResponseRedirect(join, preserve_request=True)


@require_POST
def decline(request: HttpRequest, pk: int) -> HttpResponse:
    if player := find_player(request):
        api.decline(player, pk, timezone.now())
    return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    page = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(page, request.get_host())
    return HttpResponseRedirect(page if ours else reverse("home"))
