"""What makes the site installable: its manifest, and a service worker with the offline page."""

import json
from hashlib import sha256
from typing import Final

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from accounts.preferences import language_in_address
from games.table.fragments import render_compact

# Every page loads these, so the worker copies them from the browser's cache at no cost.
_OFFLINE_FILES: Final = (
    "css/site.css",
    "img/icons.svg",
    "img/logo.svg",
    "js/preferences.js",
    "js/site.js",
)
_WALNUT: Final = "#2a180f"
_keep_an_hour: Final = cache_control(max_age=3600)


@require_safe
@_keep_an_hour
def manifest(request: HttpRequest) -> JsonResponse:
    language = language_in_address(request)
    with translation.override(language):
        description = _("The Albanian card game")
    fields = {
        "id": reverse("home"),
        "name": "Murlan",
        "short_name": "Murlan",
        "description": description,
        "lang": language,
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": _WALNUT,
        "theme_color": _WALNUT,
        "icons": [
            {
                "src": static(f"img/icon-{size}.png"),
                "sizes": f"{size}x{size}",
                "type": "image/png",
                "purpose": "any maskable",
            }
            for size in (192, 512)
        ],
    }
    return JsonResponse(fields, content_type="application/manifest+json")


@require_safe
@_keep_an_hour
def service_worker(request: HttpRequest) -> HttpResponse:
    """The offline page travels inside the worker, which saves a cold start one request."""
    files = json.dumps([static(name) for name in _OFFLINE_FILES])
    page = render_compact("install/offline.html", {}, language_in_address(request))
    context = {
        "files": files,
        "page": json.dumps(page, ensure_ascii=False),
        "version": sha256(files.encode()).hexdigest()[:8],
    }
    script = render_to_string("install/worker.js", context)
    return HttpResponse(script, content_type="text/javascript; charset=utf-8")
