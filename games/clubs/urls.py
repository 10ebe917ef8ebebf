"""Routes of clubs."""

from django.urls import path

from games.clubs.views import club, entrance, people

_CLUB = "<slug:public_id>/"

urlpatterns = [
    path("", entrance.clubs_page, name="clubs"),
    path("from/<slug:code>/", entrance.found_from_evening, name="found_club"),
    path("join/<slug:token>/", entrance.link_page, name="club_link"),
    path("back/<slug:token>/", entrance.claim_page, name="club_claim"),
    path(_CLUB, club.club_page, name="club"),
    path(f"{_CLUB}sit/", club.sit, name="club_sit"),
    path(f"{_CLUB}notebook/", club.notebook_page, name="club_notebook"),
    path(f"{_CLUB}games/", club.games_page, name="club_games"),
    path(f"{_CLUB}games/<slug:game_id>/strike/", club.strike, name="club_strike"),
    path(f"{_CLUB}games.csv", club.download, {"sheet": "games"}, "club_games_csv"),
    path(f"{_CLUB}standings.csv", club.download, {"sheet": "standings"}, "club_standings_csv"),
    path(f"{_CLUB}people/", people.people_page, name="club_people"),
    path(f"{_CLUB}people/<int:member_id>/", people.member_page, name="club_member"),
    path(f"{_CLUB}leave/", people.leave, name="club_leave"),
]
