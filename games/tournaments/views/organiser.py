"""The organiser's buttons, and their list of people."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts import names
from accounts.forms import number_in
from accounts.models import Player
from games.play.models import Attendance, Seat
from games.tournaments import api
from games.tournaments.api import Refusal, TournamentError
from games.tournaments.forms import NoticeForm
from games.tournaments.models import Table, Tournament
from games.tournaments.views.pages import show_tournament, with_tournament


def _organiser(tournament: Tournament, viewer: Player | None) -> int:
    if viewer is None or viewer.pk != tournament.organiser_id:
        raise TournamentError(Refusal.NOT_ORGANISER)
    return viewer.pk


@with_tournament
def run(request: HttpRequest, tournament: Tournament, viewer: Player | None) -> HttpResponse:
    """A button that concerns one round has its number as its value."""
    if request.method != "POST":
        return redirect(tournament)
    own, sent, now = (tournament.pk, _organiser(tournament, viewer)), request.POST, timezone.now()
    if "start" in sent:
        api.start(*own, number_in(sent, "start"), now)
    elif "add_time" in sent:
        api.add_time(*own, number_in(sent, "add_time"), now)
        messages.success(request, _("The round has five minutes more."))
    elif "pause" in sent:
        api.set_pause(*own, now, paused=sent["pause"] == "yes")
    elif "end" in sent:
        api.end_early(*own, now)
    elif "notice" in sent:
        return _send_notice(request, tournament, viewer)
    return redirect(tournament)


def _send_notice(
    request: HttpRequest, tournament: Tournament, viewer: Player | None
) -> HttpResponse:
    form, own = NoticeForm(request.POST), (tournament.pk, _organiser(tournament, viewer))
    if form.is_valid():
        try:
            api.send_notice(*own, form.cleaned_data["notice"], timezone.now())
        except TournamentError as error:
            form.add_error("notice", str(error.refusal.value))
        else:
            return redirect(tournament)
    return show_tournament(request, tournament, viewer, 422, form=form)


@require_http_methods(["GET", "HEAD", "POST"])
@with_tournament
def people_page(
    request: HttpRequest, tournament: Tournament, viewer: Player | None
) -> HttpResponse:
    organiser_id = _organiser(tournament, viewer)
    if request.method == "POST":
        removed = "remove" in request.POST
        key = number_in(request.POST, "remove" if removed else "forgive")
        entrant = api.set_removed(tournament.pk, organiser_id, key, timezone.now(), removed=removed)
        told = (
            _("%(name)s is out of the tournament.")
            if removed
            else _("%(name)s is back in the tournament.")
        )
        messages.success(request, told % {"name": entrant.player.shown_name})
        return redirect(f"{request.path}#person-{entrant.pk}")
    known = tournament.entrants.exclude(entry=None, removed=False).filter(player__deleted_at=None)
    people = sorted(known.select_related("player"), key=lambda one: names.name_key(one.player.name))
    context = {"tournament": tournament, "people": people, "away": _away(tournament)}
    return render(request, "tournaments/people.html", context)


def _away(tournament: Tournament) -> set[int]:
    """The players who have a stand-in, or had one as their latest table finished."""
    games = Table.objects.filter(round=tournament.last_round()).values("room__game")
    seats = Seat.objects.filter(game__in=games).exclude(attendance=Attendance.PRESENT)
    return set(seats.values_list("player", flat=True))
