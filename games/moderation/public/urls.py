"""Routes for players."""

from django.urls import path

from games.moderation.public import avoided_page, privacy_page, report_page, standing_page

urlpatterns = [
    path("report/<str:handle>/", report_page.report, name="report"),
    path("avoided/", avoided_page.avoided, name="avoided"),
    path("avoided/<str:handle>/", avoided_page.avoid, name="avoid"),
    path("standing/", standing_page.standing, name="standing"),
    path("standing/read/", standing_page.acknowledge, name="acknowledge"),
    path("standing/name/", standing_page.rename, name="rename"),
    path("standing/<int:sanction_id>/appeal/", standing_page.appeal, name="appeal"),
    path("privacy/", privacy_page.privacy, name="privacy"),
]
