"""The list of public games, the replay page, the record and the picture of the result."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import translation
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from accounts.limits import network_of
from accounts.players import find_player
from accounts.preferences import language_in_address
from games.play import log
from games.play.holders import Holders
from games.play.models import Game
from games.replays import faults, picture
from games.replays.listing import public_games
from games.replays.outcome import has_outcome, outcome_of, public_holders
from games.replays.seating import Seating
from games.replays.timeline import timeline_of
from games.replays.viewer import viewer_context
from games.rooms import api


@require_safe
def games_page(request: HttpRequest) -> HttpResponse:
    live, ended = public_games(find_player(request))
    return render(request, "replays/games.html", {"live": live, "ended": ended})


@require_safe
def replay_page(request: HttpRequest, public_id: str) -> HttpResponse:
    game, player = get_object_or_404(Game, public_id=public_id), find_player(request)
    if not game.is_revealed_to(player):
        return not_yet(request, game)
    timeline = timeline_of(public_id)
    holders = _holders(game)
    lines = [holders.in_seat(seat.number) for seat in holders.first]
    with translation.override(language := language_in_address(request)):
        public = public_holders(game, holders).values()
        public_names = [" → ".join(one.name for one in line) for line in public]
    context = {
        "my_room": min(
            api.rooms_of(player), key=lambda room: room.game_id != game.pk, default=None
        ),
        "game": game,
        "names": [" → ".join(str(log.seat_name(seat)) for seat in line) for line in lines],
        "public_names": public_names,
        "senders_language": language,
        "picture": has_outcome(game, timeline)
        and f"{reverse('result_picture', args=[public_id])}?lang={language}",
        "others": [
            seat.player
            for seat in holders
            if seat.player and seat.player != player and not seat.player.is_deleted
        ],
        "damage": timeline.damage,
        "fault": timeline.damage and faults.describe(timeline.damage),
        "readable": timeline.readable,
        "proof": log.proof_of(game),
        "unproven_hand": timeline.unproven_hand,
    }
    if not timeline.hands:
        return render(request, "replays/no_deal.html", context)
    moment = timeline.nearest(_number(request, "hand"), _number(request, "move"))
    if "result" in request.GET:
        moment = timeline.end
    seat = next((n for n in range(len(lines)) if request.GET.get("seat") == str(n)), None)
    own, seating = holders.held_by(player.pk if player else None), Seating(holders, timeline)
    shown = viewer_context(game, seating, timeline, moment, seat, own=own)
    return render(request, "replays/replay.html", context | shown)


def not_yet(request: HttpRequest, game: Game) -> HttpResponse:
    return render(request, "replays/in_progress.html", {"game": game}, status=404)


def revealed_or_404(request: HttpRequest, public_id: str) -> Game:
    return get_object_or_404(Game.objects.revealed(to=find_player(request)), public_id=public_id)


def _holders(game: Game) -> Holders:
    try:
        return log.holders_of(game)
    except log.DamagedError:  # The moves are still worth seeing.
        return Holders(log.seats_of(game))


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text[:6]) if text.isascii() and text.isdigit() else 0


@require_safe
def record(request: HttpRequest, public_id: str) -> HttpResponse:
    player = find_player(request)
    game = Game.objects.revealed(to=player).filter(public_id=public_id).first()
    if game is None:
        return JsonResponse({"error": "no_ended_game"}, status=404)
    timeline = timeline_of(public_id)
    if timeline.damage and not timeline.readable:
        return JsonResponse({"error": "damaged_log", **timeline.damage._asdict()}, status=409)
    try:
        data = log.export_record(game, player)
        return JsonResponse(data, json_dumps_params={"ensure_ascii": False})
    except log.DamagedError:  # In its seats, since the timeline has read the rest.
        damage = log.Damage(1, 0, log.UNREADABLE)
        return JsonResponse({"error": "damaged_log", **damage._asdict()}, status=409)


@require_safe
def result_picture(request: HttpRequest, public_id: str) -> HttpResponse:
    game = revealed_or_404(request, public_id)
    timeline = timeline_of(public_id)
    if not has_outcome(game, timeline):
        raise Http404
    with translation.override(language := language_in_address(request)):
        svg = picture.svg_of(outcome_of(game, timeline, Holders.of(game)), request.get_host())
    etag = f'"{picture.digest_of(svg)}"'
    response = get_conditional_response(request, etag=etag)
    if response is None:
        png = picture.png_of(svg, network_of(request.META.get("REMOTE_ADDR")))
        response = HttpResponse(png, content_type="image/png")
    response["ETag"] = etag
    response["Cache-Control"] = "no-cache"  # A new name or privacy choice must show at once.
    response["Content-Language"] = language
    response["X-Robots-Tag"] = "noindex"
    return response
