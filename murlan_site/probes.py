"""What machines ask of one process: whether it is well, and its metrics."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import REGISTRY
from prometheus_client.exposition import choose_encoder

from games.live import running
from games.live.cluster.relay import relay
from murlan_site.stores.disks import lack_of_room

_View = Callable[[HttpRequest], HttpResponse]


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    checks = {"database": _database_answers(), "clock": running.is_running()}
    if settings.REDIS_URL:
        checks["redis"] = relay.is_up
    if connection.vendor == "sqlite" and lack_of_room(Path(connection.settings_dict["NAME"])):
        checks["disk"] = False
    return JsonResponse(checks, status=200 if all(checks.values()) else 503)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return False
    return True


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token, given = settings.MURLAN_METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        return HttpResponseNotFound(content_type="text/plain")
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(REGISTRY), content_type=content_type)


def under_any_host_name(get_response: _View) -> _View:
    """A load balancer or Prometheus asks each process by an address that only it knows."""
    probes: dict[str, _View] = {"/healthz": health, "/metrics": metrics}

    def middleware(request: HttpRequest) -> HttpResponse:
        probe = probes.get(request.path) if request.method in ("GET", "HEAD") else None
        return (probe or get_response)(request)

    return middleware
