"""Sending mail, in the reader's language and with links that can be trusted."""

import logging
from contextlib import ExitStack
from enum import StrEnum
from typing import Any, Final

from django.conf import settings
from django.core.mail import send_mail
from django.dispatch import Signal
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.limits import Limit, LimitReachedError, network_of

logger = logging.getLogger(__name__)

MAILS_FROM_A_NETWORK: Final = Limit("mails-from", most=240, seconds=3600)
MAILS_FOR_ONE_PURPOSE: Final = Limit("mails-for", most=5, seconds=3600)
TRIES_FROM_A_NETWORK: Final = Limit("mail-tries", most=1200, seconds=3600)
"""A mail that fails counts only here."""

tried: Final = Signal()
"""A mail server was given a mail. `error` is None if it took it."""


class NotSentError(Exception):
    """Its text is for the visitor."""


class Delivery(StrEnum):
    SENT = "sent"
    PRINTED = "printed"
    """In the terminal of a site that only its own computer can reach."""
    NONE = "none"


def delivery() -> Delivery:
    """A link opens an account, so it is never printed where a site for others keeps its log."""
    if ".console." not in settings.EMAIL_BACKEND:
        return Delivery.SENT
    public = settings.MURLAN_PUBLIC_URL or settings.MURLAN_PUBLIC.proxies
    return Delivery.NONE if public or "*" in settings.ALLOWED_HOSTS else Delivery.PRINTED


def link_to(request: HttpRequest, path: str) -> str:
    """The Host header is anyone's to choose, so only mail to the console may fall back on it."""
    public: str = settings.MURLAN_PUBLIC_URL
    return public + path if public else request.build_absolute_uri(path)


def send(request: HttpRequest, to: str, template: str, *, purpose: str, **context: Any) -> None:
    """The first line of the template is the subject. Mails of one `purpose` share a limit."""
    if delivery() is Delivery.NONE:
        raise NotSentError(_("This site sends no email."))
    subject, body = render_to_string(f"account/mail/{template}.txt", context).strip().split("\n", 1)
    network = network_of(request.META.get("REMOTE_ADDR"))
    try:
        with ExitStack() as refunds:
            for limit, who in ((MAILS_FOR_ONE_PURPOSE, purpose), (MAILS_FROM_A_NETWORK, network)):
                limit.spend(who)
                refunds.callback(limit.refund, who)
            TRIES_FROM_A_NETWORK.spend(network)
            send_mail(subject, body.strip() + "\n", None, [to])
            refunds.pop_all()
    except LimitReachedError as error:
        raise NotSentError(f"{_('Too many emails for now.')} {error.advice}") from None
    # Errors of SMTP and TLS are OSErrors; an address that cannot be encoded is a ValueError.
    except (OSError, ValueError) as error:
        logger.error("A mail was not sent: %s", error)
        tried.send(None, error=error)
        raise NotSentError(_("We could not send the email. Try again later.")) from error
    if delivery() is Delivery.SENT:
        tried.send(None, error=None)
