"""The page, and its one button."""

from collections.abc import Callable
from functools import wraps
from typing import Final

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import mail
from accounts.admin_site import site
from accounts.models import User
from games.daily.days import day_at
from murlan_site.owner import census, checks, journal, trends

PERIODS: Final = (30, 90, 365)
"""In days."""


def _for_admins(
    view: Callable[[HttpRequest, User], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        user = request.user
        if not isinstance(user, User):
            return redirect_to_login(reverse("owner"))
        if not (user.is_superuser and site.has_permission(request)):
            raise PermissionDenied
        return view(request, user)

    return guarded


@require_safe
@_for_admins
def page(request: HttpRequest, admin: User) -> HttpResponse:
    now = timezone.now()
    period = next((n for n in PERIODS if str(n) == request.GET.get("days")), PERIODS[0])
    days = trends.days_until(day_at(now), period)
    health = checks.read_health(days, now)
    context = {
        "health": health,
        "problems": health.problems(),
        "charts": trends.charts(days),
        "is_counting": census.is_behind(now),
        "period": period,
        "periods": PERIODS,
        "address": _address_of(admin),
        "errors_days": journal.ERRORS_KEPT_FOR.days,
        "smtp_url": checks.SMTP_URL,
    }
    return render(request, "owner/page.html", context)


@require_POST
@_for_admins
def test_mail(request: HttpRequest, admin: User) -> HttpResponse:
    address = _address_of(admin)
    if not address:
        return redirect("account_email")
    try:
        mail.send(request, address, "test", purpose=f"test:{admin.pk}")
    except mail.NotSentError as error:
        # Where the mail server failed, the page says what to mend, and waiting would not help.
        messages.error(request, _("The last mail failed") if error.__cause__ else str(error))
    else:
        if mail.delivery() is mail.Delivery.SENT:
            sent = _("The mail server took a mail for %(address)s. See that it arrives.")
            messages.success(request, sent % {"address": address})
    return redirect("owner")


def _address_of(admin: User) -> str:
    """None can be confirmed until mail works."""
    return admin.email or admin.pending_email
