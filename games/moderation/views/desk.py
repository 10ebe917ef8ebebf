"""The lists: rooms, search results, the two queues and the log."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.models import Player, User
from games.moderation import dossier, listing, roles
from games.moderation.forms import LogFilterForm, SearchForm
from games.moderation.models import Report
from games.moderation.report_acts import open_reports
from games.moderation.views.frame import page_of, show
from games.moderation.views.gate import needs


@needs()
@require_safe
def overview(request: HttpRequest, moderator: User) -> HttpResponse:
    state = request.GET.get("state", "")
    context = {
        "tab": "rooms",
        "state": state if state in listing.STATES else "",
        "census": listing.census(),
        "page": page_of(request, listing.open_rooms(moderator, state)),
    }
    return show(request, moderator, "overview", context, live=("rooms",))


@needs()
@require_safe
def search(request: HttpRequest, moderator: User) -> HttpResponse:
    form = SearchForm(request.GET)
    text = form.cleaned_data["q"] if form.is_valid() else ""
    context = {
        "q": request.GET.get("q", ""),
        "rooms": listing.find_rooms(moderator, text),
        "clubs": listing.find_clubs(text) if text else (),
        "tournaments": listing.find_tournaments(text) if text else (),
        "people": listing.find_people(moderator, text) if text else (),
        "most": listing.MOST_FOUND,
    }
    return show(request, moderator, "search", context)


@needs()
@require_safe
def reports(request: HttpRequest, moderator: User) -> HttpResponse:
    page = page_of(request, listing.report_queue(moderator))
    context = {
        "tab": "reports",
        "page": page,
        "suspects": listing.suspects(moderator, page),
        "withheld": Report.objects.filter(closed_at=None).count() - open_reports(moderator).count(),
    }
    return show(request, moderator, "reports", context, live=("reports",))


@needs()
@require_safe
def appeals(request: HttpRequest, moderator: User) -> HttpResponse:
    page = page_of(request, listing.appeal_queue())
    penalties = dossier.penalties_of((appeal.sanction for appeal in page), timezone.now())
    context = {"tab": "appeals", "page": page, "penalties": penalties}
    return show(request, moderator, "appeals", context)


@needs(roles.READ_LOG)
@require_safe
def log(request: HttpRequest, moderator: User) -> HttpResponse:
    form = LogFilterForm(request.GET)
    page = page_of(request, form.entries())
    named = Player.objects.filter(pk__in=[entry.player_id for entry in page if entry.player_id])
    known = set(named.values_list("pk", flat=True))
    context = {"tab": "log", "form": form, "page": page, "known": known}
    return show(request, moderator, "log", context | {"lines": listing.log_lines(page)})
