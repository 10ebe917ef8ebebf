"""A family of exercises: their page and their socket."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final, cast

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import get_language

from accounts.players import find_player
from games.exercises.attempts import Attempt, Exercise
from games.exercises.consumer import ExerciseConsumer, regions_of
from games.table.fragments import render_all

_CARDS_IN_A_ROW: Final = 6
"""So many are 44 px wide each, on the narrowest phone."""


@dataclass(frozen=True, slots=True)
class Shelf:
    name: str
    find: Callable[[str, int | None], Exercise | None]
    """Given a slug that a browser sent, and the player who asks, if there is one."""

    @property
    def route(self) -> Any:
        # Channels reuses Django's `path`, whose stubs know only views.
        consumer = cast("Any", ExerciseConsumer.as_asgi(find=self.find))
        return path(f"ws/{self.name}/<slug:code>/", consumer)

    def page(
        self, request: HttpRequest, key: str, template: str, context: Mapping[str, object]
    ) -> HttpResponse:
        player = find_player(request)
        exercise = self.find(key, player.pk if player else None)
        if exercise is None:
            raise Http404
        attempt = Attempt(exercise)
        own = {
            "r": render_all(regions_of(attempt), get_language()),
            "exercise_key": f"{self.name}/{key}",
            "one_row": len(attempt.view.cards) <= _CARDS_IN_A_ROW,
        }
        return render(request, template, {**context, **own})
