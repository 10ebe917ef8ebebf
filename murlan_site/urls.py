"""Every route of the site."""

from django.urls import include, path

from accounts.admin_site import site
from games.lessons.views import lesson
from murlan_site import guide, install, probes
from murlan_site.languages import choose_language
from murlan_site.owner import views as owner

urlpatterns = [
    path("", include("games.lobby.urls")),
    path("", include("games.rooms.urls")),
    path("", include("games.invitations.urls")),
    path("daily/", include("games.daily.urls")),
    path("clubs/", include("games.clubs.urls")),
    path("tournaments/", include("games.tournaments.urls")),
    path("", include("games.profiles.urls")),
    path("games/", include("games.transfer.urls")),
    path("games/", include("games.reviews.urls")),
    path("games/", include("games.replays.urls")),
    path("accounts/", include("accounts.urls")),
    path("accounts/settings/", include("games.membership.urls")),
    path("", include("games.moderation.public.urls")),
    path("moderation/", include("games.moderation.urls")),
    path("admin/", site.urls),
    path("owner/", owner.page, name="owner"),
    path("owner/test-mail/", owner.test_mail, name="owner_test_mail"),
    path("learn/", lesson, name="lesson"),
    path("learn/<slug:step>/", lesson, name="lesson_step"),
    path("rules/", guide.rules, name="rules"),
    path("fair/", guide.fair, name="fair"),
    path("help/", guide.help_page, name="help"),
    path("language/", choose_language, name="choose_language"),
    path("manifest.webmanifest", install.manifest, name="manifest"),
    # A service worker may serve only the folder that it comes from.
    path("service-worker.js", install.service_worker, name="service_worker"),
    path("healthz", probes.health, name="health"),
    path("metrics", probes.metrics, name="metrics"),
]
