"""The tables that the home page and a replay lead to, and whom a quick player meets."""

import re
import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from statistics import fmean
from typing import Any, Final, NamedTuple

from django.db.models import Count
from django.utils.crypto import salted_hmac

from accounts.models import Player
from games.play.copying import Position
from games.play.lengths import QUICK_HANDS
from games.play.lifecycle import DEFAULT_BOT
from games.play.pacing import paced
from games.play.policies import PRACTICE, PRIVATE, QUICK, TRIAL, Policy
from games.ratings.strength import ratings_of
from games.rooms import api
from games.rooms.models import Room
from games.rules import STANDARD, DealProof, Rules
from games.rules.ruleset import MOST_SEATS, TABLE_SIZES

QUICK_WAIT_SECONDS: Final = 1
"""Enough for friends who press together. Whoever comes later takes a bot's seat."""
RUSH: Final = timedelta(seconds=4)
FAR: Final = 200
"""Rating points from a table's mean."""
PRACTICE_TABLES: Final = {
    f"{seats}-{length}": replace(STANDARD, seats=seats, hands=hands)
    for seats in reversed(TABLE_SIZES)
    for length, hands in (("quick", QUICK_HANDS), ("full", 0))
}
"""By the value of the form's field."""
USUAL_PRACTICE: Final = f"{MOST_SEATS}-full"


@dataclass(frozen=True)
class Press:
    """Someone has pressed one of the home page's buttons. Each returns the code of their room."""

    player: Player
    now: datetime
    teams: bool
    level: str = DEFAULT_BOT
    table: str = USUAL_PRACTICE
    give_up: str = ""
    offer: str = ""
    seed: str = ""

    def _spec(self, policy: Policy, rules: Rules = STANDARD, **details: Any) -> api.TableSpec:
        return api.TableSpec(
            policy=policy,
            rules=replace(rules, teams=self.teams and rules.seats == MOST_SEATS),
            reserved={0: self.player},
            secret=offered_secret(self.offer),
            **details,
        )

    def _open(self, policy: Policy, **details: Any) -> str:
        spec = self._spec(policy, **details)
        return api.open_table(spec, self.now, give_up=self.give_up, seed=self.seed)

    def quick_play(self) -> str:
        spec = self._spec(QUICK, wait=paced(QUICK_WAIT_SECONDS))
        return api.match(spec, self.now, self._nearest, give_up=self.give_up, seed=self.seed)

    def practise(self) -> str:
        rules = PRACTICE_TABLES[self.table]
        return self._open(PRACTICE, rules=rules, clock=None, bot_level=self.level, at_once=True)

    def create_room(self) -> str:
        return self._open(PRIVATE, clock=api.clock_for(self.player))

    def _nearest(self, tables: dict[Room, list[Player]]) -> Room | None:
        """The waiting table that is nearest in rating; None to open a new one.

        A far table is passed over only while so many people are coming that both will fill in time.
        """
        everyone = [self.player, *(one for seated in tables.values() for one in seated)]
        rating = ratings_of(everyone, teams=self.teams)
        gaps = {
            room: abs(fmean(map(rating.__getitem__, seated)) - rating[self.player])
            for room, seated in tables.items()
            if seated
        }
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        if nearest is None or gaps[nearest] <= FAR:
            return nearest
        just_started = Room.objects.filter(
            kind=nearest.kind,
            closed_at=None,
            rules__teams=self.teams,
            game__started_at__gt=self.now - RUSH,
        )
        just_filled = just_started.alias(taken=Count("seats")).filter(taken=MOST_SEATS).count()
        return None if just_filled > 2 * len(gaps) else nearest


def trial(player: Player, position: Position, level: str) -> api.TableSpec:
    return api.TableSpec(
        policy=TRIAL,
        rules=position.record.rules,
        reserved={position.seat: player},
        clock=None,
        bot_level=level,
        position=position,
    )


class Offer(NamedTuple):
    """A secret that a page commits to before any room exists, at no cost in storage."""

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
