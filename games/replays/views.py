"""The replay page and the record."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils import translation
from django.views.decorators.http import require_safe

from accounts.players import find_player
from games.play import log
from games.play.models import Game
from games.play.snapshots import SeatSnapshot
from games.replays.timeline import Moment, timeline_of
from games.rooms.seating import room_of
from games.table.fragments import render_all
from games.table.regions import table_regions
from games.table.scene import Label, Scene


@require_safe
def replay_page(request: HttpRequest, public_id: str) -> HttpResponse:
    game = get_object_or_404(Game, public_id=public_id)
    if game.ended_at is None:
        return render(request, "replays/in_progress.html", status=404)
    timeline = timeline_of(public_id)
    moment = timeline.nearest(_number(request, "hand"), _number(request, "move"))
    state = timeline.at(moment)
    assert state.hand is not None
    labels = tuple(
        Label(seat.name, seat.bot_level, avatar=seat.avatar, has_profile=seat.has_profile)
        for seat in map(SeatSnapshot.of, log.seats_of(game))
    )
    scene = Scene(
        # With every hand face up, a closed exchange has nothing left to hide.
        state.view(None)._replace(exchange=state.hand.exchange, moves=state.hand.moves),
        labels,
        timeline.seq(moment),
        closed=moment == timeline.end and not state.winners,
        rated=game.rated,
        open_hands=tuple(tuple(sorted(cards)) for cards in state.hand.held),
    )
    player = find_player(request)
    context = {
        "my_room": room_of(player) if player else None,
        "game": game,
        "rules": state.rules,
        "names": [label.name for label in labels],
        "r": render_all(table_regions(scene), translation.get_language()),
        "moment": moment,
        "moves": len(timeline.hands[moment.hand - 1]) - 1,
        "hands": range(1, len(timeline.hands) + 1),
        "first": Moment(1, 0) if moment != (1, 0) else None,
        "previous": timeline.before(moment),
        "next": timeline.after(moment),
        "last": timeline.end if moment != timeline.end else None,
    }
    return render(request, "replays/replay.html", context)


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text[:6]) if text.isascii() and text.isdigit() else 0


@require_safe
def record(request: HttpRequest, public_id: str) -> HttpResponse:
    game = Game.objects.filter(public_id=public_id, ended_at__isnull=False).first()
    if game is None:
        return JsonResponse({"error": "no_ended_game"}, status=404)
    return JsonResponse(log.export_record(game), json_dumps_params={"ensure_ascii": False})
