"""A player's own sanctions, appeals and reports, and which of them they have yet to read."""

from datetime import datetime
from typing import Final, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player, Sanction, SanctionKind
from games.moderation.audit import Warrant
from games.moderation.models import Act, Appeal, Report
from games.table.broadcast import announce_player

MOST_SHOWN: Final = 30
"""Of those that are over and read."""


class Case(NamedTuple):
    sanction: Sanction
    appeal: Appeal | None
    in_force: bool

    @classmethod
    def of(cls, sanction: Sanction, now: datetime) -> "Case":
        in_force = sanction.lasts and sanction.is_in_force(now)
        return cls(sanction, getattr(sanction, "appeal", None), in_force)

    @property
    def is_unseen(self) -> bool:
        sanction = self.sanction
        return not (sanction.seen_at or sanction.lifted_at or self._is_spent_cool_down)

    @property
    def has_new_answer(self) -> bool:
        return bool(self.appeal and self.appeal.decided_at and not self.appeal.told_at)

    @property
    def may_appeal(self) -> bool:
        return not (self.appeal or self.sanction.lifted_at or self._is_spent_cool_down)

    @property
    def matters(self) -> bool:
        return self.in_force or self.is_unseen or self.has_new_answer

    @property
    def _is_spent_cool_down(self) -> bool:
        return self.sanction.kind == SanctionKind.COOL_DOWN and not self.in_force


class Unread(NamedTuple):
    sanctions: list[int]
    appeals: list[int]
    reports: list[int]


def cases_of(player: Player, now: datetime) -> list[Case]:
    """What is in force or new comes first, then the latest of the rest."""
    cases = [Case.of(sanction, now) for sanction in player.sanctions.select_related("appeal")]
    past = [case for case in cases if not case.matters]
    return [case for case in cases if case.matters] + past[:MOST_SHOWN]


def untold_reports(player: Player) -> QuerySet[Report]:
    return Report.objects.filter(reporter=player, closed_at__isnull=False, told_at=None)


def reports_by(player: Player) -> list[Report]:
    """New outcomes first. The copy of the chat is for moderators alone."""
    untold = untold_reports(player)
    rest = Report.objects.filter(reporter=player).exclude(pk__in=untold)
    return [
        report
        for reports in (untold, rest)
        for report in reports.select_related("player").defer("chat").order_by("-pk")[:MOST_SHOWN]
    ]


def unread_among(cases: list[Case], reports: list[Report]) -> Unread | None:
    unread = Unread(
        [case.sanction.pk for case in cases if case.is_unseen],
        [case.appeal.pk for case in cases if case.appeal and case.has_new_answer],
        [report.pk for report in reports if report.closed_at and not report.told_at],
    )
    return unread if any(unread) else None


@transaction.atomic
def acknowledge(player: Player, read: Unread, now: datetime) -> None:
    player.sanctions.filter(pk__in=read.sanctions, seen_at=None).update(seen_at=now)
    answered = Appeal.objects.filter(sanction__player=player, decided_at__isnull=False)
    answered = answered.filter(pk__in=read.appeals, told_at=None)
    player.sanctions.filter(appeal__in=answered).update(seen_at=now)
    answered.update(told_at=now)
    untold_reports(player).filter(pk__in=read.reports).update(told_at=now)
    announce_player(player.pk)


@transaction.atomic
def appeal(sanction: Sanction, text: str, now: datetime) -> bool:
    """False if it has been lifted or appealed in other words, or is a cool-down that is over."""
    sanction = Sanction.objects.select_for_update().get(pk=sanction.pk)
    if not Case.of(sanction, now).may_appeal:
        return Appeal.objects.filter(sanction=sanction, text=text).exists()
    filed = Appeal.objects.create(sanction=sanction, text=text, created_at=now)
    # The log gets its number only: it is for good, and the words go with the player's data.
    Warrant(None, f"#{filed.pk}", now).log(Act.APPEAL, sanction.player, sanction=sanction)
    acknowledge(sanction.player, Unread([sanction.pk], [], []), now)
    return True
