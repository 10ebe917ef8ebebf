"""What the pages share: their tabs, their paging, and parts that keep themselves fresh."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any, Final

from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from accounts.forms import number_in
from accounts.models import User
from accounts.paging import NearSightedPaginator
from games.moderation import listing
from games.moderation.report_acts import open_reports

PAGE_SIZE: Final = 20


def page_of(request: HttpRequest, rows: QuerySet[Any, Any]) -> Page[Any]:
    pages = NearSightedPaginator(rows, PAGE_SIZE, number_in(request.GET, "page"))
    return pages.get_page(request.GET.get("page"))


def show(
    request: HttpRequest,
    moderator: User,
    template: str,
    context: Mapping[str, Any],
    live: tuple[str, ...] = (),
) -> HttpResponse:
    """Render a page, or else the one part of it that htmx polls for, if that has changed.

    `live` names templates in moderation/live/. No field is ever in one, so no typing is lost.
    """
    context = {
        **context,
        "reported": open_reports(moderator).count,
        "appealed": listing.appeal_queue().count,
    }
    names = ("tabs", *live)
    polled = request.headers.get("HX-Trigger", "").removeprefix("live-")
    if polled in names:
        version, part = _part(request, polled, context)
        unchanged = version == request.headers.get("X-Version")
        return HttpResponse(status=204) if unchanged else HttpResponse(part)
    parts = {name: _part(request, name, context)[1] for name in names}
    return render(request, f"moderation/{template}.html", {**context, "live": parts})


def _part(request: HttpRequest, name: str, context: Mapping[str, Any]) -> tuple[str, SafeString]:
    html = render_to_string(f"moderation/live/{name}.html", context, request)
    html = html if html.strip() else SafeString()  # CSS's :empty counts white space.
    version = sha256(html.encode()).hexdigest()[:16]
    frame = {"name": name, "html": html, "version": version, "url": request.get_full_path()}
    return version, render_to_string("moderation/live/part.html", frame)
