"""Routes for moderators, under /moderation/. An act's route asks on GET and acts on POST."""

from django.urls import path

from accounts.models import SanctionKind
from games.moderation.models import CLUB_ACTS, Act
from games.moderation.views import clubs, desk, people, rooms, tournaments

_SANCTIONS = {
    "warn": SanctionKind.WARNING,
    "mute": SanctionKind.MUTE,
    "ban": SanctionKind.BAN,
    "reset_name": SanctionKind.NAME_RESET,
    "reset_bio": SanctionKind.BIO_RESET,
}

urlpatterns = [
    path("", desk.overview, name="moderation"),
    path("search/", desk.search, name="moderation_search"),
    path("reports/", desk.reports, name="moderation_reports"),
    path("appeals/", desk.appeals, name="moderation_appeals"),
    path("log/", desk.log, name="moderation_log"),
    path("rooms/<slug:code>/", rooms.room_page, name="moderation_room"),
    *(
        path(f"rooms/<slug:code>/{act}/", rooms.act_on_room, {"act": act}, f"moderation_{act}")
        for act in (Act.NOTICE, Act.LOCK, Act.UNLOCK, Act.CLOSE)
    ),
    path("rooms/<slug:code>/remove/<int:player_id>/", rooms.remove, name="moderation_remove"),
    path("messages/<int:message_id>/delete/", rooms.delete_message, name="moderation_delete"),
    path("clubs/<slug:public_id>/", clubs.club_page, name="moderation_club"),
    *(
        path(
            f"clubs/<slug:public_id>/{act}/",
            clubs.act_on_club,
            {"act": act},
            f"moderation_{act.name.lower()}",
        )
        for act in CLUB_ACTS
    ),
    path("tournaments/<slug:code>/", tournaments.tournament_page, name="moderation_tournament"),
    path("tournaments/<slug:code>/close/", tournaments.close, name="moderation_close_tournament"),
    path("people/<int:player_id>/", people.person_page, name="moderation_person"),
    *(
        path(
            f"people/<int:player_id>/{verb.replace('_', '-')}/",
            people.sanction,
            {"kind": kind},
            f"moderation_{verb}",
        )
        for verb, kind in _SANCTIONS.items()
    ),
    path("people/<int:player_id>/reset-link/", people.reset_link, name="moderation_reset_link"),
    path("sanctions/<int:sanction_id>/lift/", people.lift, name="moderation_lift"),
    *(
        path(
            f"reports/<int:report_id>/{act}/",
            people.close_report,
            {"act": act},
            f"moderation_{act}",
        )
        for act in (Act.RESOLVE, Act.DISMISS)
    ),
    *(
        path(
            f"appeals/<int:appeal_id>/{act}/",
            people.decide_appeal,
            {"act": act},
            f"moderation_{act}",
        )
        for act in (Act.GRANT, Act.REFUSE)
    ),
]
