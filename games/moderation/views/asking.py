"""The page that stands before every act: it says what will happen, and asks why."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from games.moderation.audit import Warrant
from games.moderation.forms import ReasonForm
from games.moderation.refusals import ActRefusedError, Conflict
from games.moderation.wording import QUESTIONS
from games.table.problems import RoomError


def ask(
    request: HttpRequest,
    moderator: User,
    act: str,
    form: ReasonForm,
    do: Callable[[Warrant], HttpResponse | None],
    *,
    conflict: Conflict | None,
    back: str,
    **subject: Any,
) -> HttpResponse:
    """`do` acts; unless it answers for itself, the moderator then goes `back`."""
    context = {"act": act, "question": QUESTIONS[act], "back": back}
    if conflict:
        return render(request, "moderation/ask.html", context | {"conflict": conflict}, status=403)
    status = 200
    if form.is_valid():
        try:
            with transaction.atomic():
                response = do(Warrant(moderator, form.cleaned_data["reason"], timezone.now()))
        except ActRefusedError as refused:
            form.add_error(None, str(refused.why.value))
        except RoomError as error:
            form.add_error(None, str(error.problem.value))
        else:
            if response is None:
                messages.success(request, _("Done, and logged."))
            return response or redirect(back)
        status = 409
    return render(request, "moderation/ask.html", context | subject | {"form": form}, status=status)
