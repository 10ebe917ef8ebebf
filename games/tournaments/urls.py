"""Routes under /tournaments/."""

from django.urls import path

from games.tournaments.views import entrance, organiser, pages

_ONE = "<slug:code>/"

urlpatterns = [
    path("", entrance.tournaments_page, name="tournaments"),
    path("game/<slug:public_id>/", pages.from_game, name="tournament_game"),
    path(_ONE, pages.tournament_page, name="tournament"),
    path(f"{_ONE}enter/", entrance.enter, name="tournament_enter"),
    path(f"{_ONE}partner/<slug:token>/", entrance.partner_page, name="tournament_partner"),
    path(f"{_ONE}leave/", entrance.leave, name="tournament_leave"),
    path(f"{_ONE}run/", organiser.run, name="tournament_run"),
    path(f"{_ONE}people/", organiser.people_page, name="tournament_people"),
    path(f"{_ONE}projector/", pages.projector, name="tournament_projector"),
    path(f"{_ONE}rounds/<int:number>/", pages.round_page, name="tournament_round"),
    path(f"{_ONE}standings.csv", pages.download, name="tournament_csv"),
]
