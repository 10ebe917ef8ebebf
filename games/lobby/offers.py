"""A secret that the home page commits to before any room exists, at no cost in storage."""

import re
import secrets
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from games.rules import DealProof


class Offer(NamedTuple):
    token: str
    commitment: str


def new_offer() -> Offer:
    token = secrets.token_hex(16)
    return Offer(token, DealProof(secret=offered_secret(token)).commitment)


def offered_secret(token: str) -> str:
    """Empty for anything but a token."""
    if not re.fullmatch("[0-9a-f]{32}", token):
        return ""
    return salted_hmac("murlan.deal-offer", token, algorithm="sha256").hexdigest()
