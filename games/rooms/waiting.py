"""The regions of a waiting room: its seats, its next step and its settings."""

from dataclasses import replace

from accounts.handles import handle_of
from games.play import lengths
from games.play.patience import RELAXED_SECONDS, USUAL_SECONDS
from games.rooms import evening, lifecycle
from games.rooms.state import RoomSnapshot
from games.rules import STANDARD, Rules
from games.rules.ruleset import TABLE_SIZES
from games.table.fragments import Region, region
from games.table.wording import BOT_LEVELS, rule_set_of


def waiting_regions(
    room: RoomSnapshot, player_id: int | None, *, invites: bool
) -> dict[str, Region]:
    me = room.sitter(player_id)
    host = room.sitter(room.host_id)
    is_host = me is not None and me is host
    quick = room.policy.matched
    may_sit = room.policy.open_seats and not (room.locked or player_id in room.expelled)
    smaller = smaller_table(room)
    regions = {
        "heading": region(
            "rooms/heading.html",
            quick=quick,
            opened=room.policy.strangers,
            seated=me is not None,
            inviter=room.invited_by,
            club=room.club,
            rules=room.rules,
            size_is_open=smaller is not None,
            clock=room.turn_seconds,
            unrated=not room.policy.rated,
        ),
        "seats": region(
            "rooms/seats.html",
            seats=tuple(
                (s, s and s.player_id and is_host and handle_of(s.player_id)) for s in room.seats
            ),
            may_sit=may_sit,
            me=me,
            host=host,
            is_host=is_host,
            teams=room.rules.teams,
            fixed=not room.policy.by_invitation,
            alone=me is not None and room.taken == 1 and me in room.seats,
            swaps=is_host and room.policy.friends and len(room.people) > 1,
        ),
        "next": region(
            "rooms/next_step.html",
            seated=me is not None,
            may_start=is_host or (quick and me is not None),
            quick=quick,
            opened=room.policy.strangers,
            smaller=smaller and smaller.seats,
            smaller_minutes=smaller and lengths.usual_minutes(smaller),
            minutes=lengths.usual_minutes(room.rules),
            teams=room.rules.teams,
            free=room.seats.count(None) if room.policy.open_seats else 0,
            may_sit=may_sit and not room.policy.by_invitation,
            friends=room.policy.friends,
            bench=tuple(one.name for one in room.bench),
            turn=evening.turn_of(room, player_id),
            split=evening.split_offer(room) if is_host else "",
            locked=room.locked,
            timed=room.starts_at is not None,
            to_watch=room.leads_to,
            code=room.code if room.leads_to else "",
            lost=room.seat_lost(player_id),
            host=host.name if host else None,
        ),
        "next_deal": region(
            "rooms/next_deal.html", commitment=room.commitment, seated=me is not None
        ),
    }
    if room.policy.by_invitation:
        regions |= _settings(room, smaller, editable=is_host)
    if room.policy.twin and invites:
        regions["opening"] = region(
            "rooms/opening.html",
            is_host=is_host and not (room.bench or room.neighbours),
            opened=room.policy.strangers,
            pair=room.rules.teams and len(room.people) == 2,
        )
    if room.policy.friends:
        regions |= evening.arranging(room, is_host=is_host)
    return regions


def smaller_table(room: RoomSnapshot) -> Rules | None:
    """The game that those who are seated could play without filling the room."""
    offered = room.policy.by_invitation and None in room.seats and room.taken in TABLE_SIZES
    return lifecycle.at_size(room.rules, room.taken) if offered else None


def _settings(room: RoomSnapshot, smaller: Rules | None, *, editable: bool) -> dict[str, Region]:
    rules = room.rules
    tables = [replace(one, target=STANDARD.target) for one in (rules, smaller) if one]
    quick, full = (
        lengths.span_of_minutes(*(replace(one, hands=hands) for one in tables))
        for hands in (lengths.QUICK_HANDS, 0)
    )
    target = 0 if rules.hands else rules.target
    return {
        "pace": region(
            "rooms/pace.html",
            editable=editable,
            clock=room.turn_seconds or 0,
            usual=USUAL_SECONDS,
            relaxed=RELAXED_SECONDS,
        ),
        "lengths": region(
            "rooms/lengths.html",
            editable=editable,
            rules=rules,
            target=target,
            quick_hands=lengths.QUICK_HANDS,
            quick_minutes=quick,
            full_target=STANDARD.target,
            full_minutes=full,
        ),
        "settings": region(
            "rooms/settings.html",
            editable=editable,
            rules=rules,
            clock=room.turn_seconds or 0,
            clocks=tuple(c for c in lifecycle.CLOCKS if c not in (USUAL_SECONDS, RELAXED_SECONDS)),
            bot_level=room.bot_level,
            levels=tuple(BOT_LEVELS),
        ),
        "house_rules": region(
            "rooms/house_rules.html",
            editable=editable,
            rules=rules,
            target=target,
            rule_set=rule_set_of(rules),
            other_hands=lengths.OTHER_HANDS,
            other_targets=lengths.OTHER_TARGETS,
        ),
    }
