"""What the site stores. The periods are the ones that cleaning uses, so the page stays true."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts.players import find_player
from games.chat import messages
from games.clubs.dossier import KEPT_FOR as CLUBS_KEPT_FOR
from games.conduct import cooldowns
from games.invitations.dossier import KEPT_FOR as INVITATIONS_KEPT_FOR
from games.membership import retention
from games.moderation.public.dossier import EVIDENCE_KEPT_FOR
from games.tournaments.dossier import LAPSES_AFTER


@require_safe
@cache_control(private=True, no_cache=True)
def privacy(request: HttpRequest) -> HttpResponse:
    days = {
        "chat": messages.KEPT_FOR.days,
        "clubs": CLUBS_KEPT_FOR.days,
        "evidence": EVIDENCE_KEPT_FOR.days,
        "guests": retention.GUESTS_WAIT.days,
        "strikes": cooldowns.REMEMBERED_FOR.days,
        "tournaments": LAPSES_AFTER.days,
        "session": settings.SESSION_COOKIE_AGE // (24 * 60 * 60),
    }
    hours = int(INVITATIONS_KEPT_FOR.total_seconds()) // 3600
    context = {"days": days, "invitation_hours": hours, "player": find_player(request)}
    return render(request, "privacy.html", context)
