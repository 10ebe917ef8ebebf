"""The secret of a room's next game, and the seeds that browsers add to it."""

import re
import secrets
from typing import Final, NamedTuple

from django.db import transaction
from django.utils.crypto import salted_hmac

from games.play.models import new_secret
from games.rooms.models import Room, SpentOffer
from games.rules import DealProof

_TOKEN: Final = re.compile("[0-9a-f]{32}")


class Offer(NamedTuple):
    """A secret that a page commits to before any room exists, at no cost in storage."""

    token: str
    commitment: str


def commitment_to(secret: str) -> str:
    return DealProof(secret=secret).commitment


def new_offer() -> Offer:
    token = secrets.token_hex(16)
    return Offer(token, commitment_to(_offered_secret(token)))


def _offered_secret(token: str) -> str:
    return salted_hmac("murlan.deal-offer", token, algorithm="sha256").hexdigest()


def secret_for_new_room(token: str) -> str:
    """The offered secret; or a fresh one if that was taken, since its game may have revealed it."""
    if _TOKEN.fullmatch(token):
        secret = _offered_secret(token)
        _, unspent = SpentOffer.objects.get_or_create(commitment=commitment_to(secret))
        if unspent:
            return secret
    return new_secret()


def read_seed(text: str) -> str:
    """Anything but 128 bits in hexadecimal is no seed: records carry no one's free text."""
    return text if _TOKEN.fullmatch(text) else ""


@transaction.atomic
def add_seed(code: str, player_id: int, commitment: str, seed: str) -> None:
    """A seat has one seed, its latest. One that comes too late for its game is dropped.

    No screen shows seeds, so this is no new revision of the room.
    """
    room = Room.objects.select_for_update().get(code=code)
    if read_seed(seed) and commitment == commitment_to(room.secret):
        room.seats.filter(player=player_id).update(seed=seed)


def take_proof(room: Room) -> DealProof:
    """Use up the secret and seeds of a room that is being edited, and fix its next secret."""
    seeds = tuple(room.seats.exclude(seed="").values_list("seed", flat=True))
    proof = DealProof(secret=room.secret, seeds=seeds)
    room.seats.update(seed="")
    room.secret = new_secret()
    return proof
