"""Adds members who follow each other, and guests, to a scratch site, and prints session keys."""

import json
import random
import sys
from typing import Final

import django
from django.conf import settings

FOLLOWS: Final = 20
"""By each member, among twice as many accounts as have a session."""


def main(members: int, guests: int) -> None:
    # Models need Django set up.
    from django.contrib import auth  # noqa: PLC0415
    from django.contrib.sessions.backends.db import SessionStore  # noqa: PLC0415

    from accounts.models import Follow, Player  # noqa: PLC0415
    from accounts.players import remember_guest  # noqa: PLC0415

    from .crowd import GAMES_PER_PLAYER, create_players  # noqa: PLC0415

    accounts, chance = create_players(2 * members * GAMES_PER_PLAYER), random.Random(0)
    Follow.objects.bulk_create(
        Follow(follower=one, followed=other)
        for one in accounts[:members]
        for other in chance.sample(accounts, min(FOLLOWS, len(accounts)))
        if other != one
    )
    keys = []
    for one in (*accounts[:members], *(Player.objects.create(name="Guest") for _ in range(guests))):
        session = SessionStore()
        if one.user:
            session[auth.SESSION_KEY] = str(one.user.pk)
            session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
            session[auth.HASH_SESSION_KEY] = one.user.get_session_auth_hash()
        else:
            remember_guest(session, one)
        session.create()
        keys.append(session.session_key)
    print(json.dumps(keys))


if __name__ == "__main__":
    django.setup()
    main(*map(int, sys.argv[1:]))
