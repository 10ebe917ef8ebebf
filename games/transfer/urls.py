"""Routes under /games/."""

from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [
    path("import/", RedirectView.as_view(url="/"), name="import_game"),
    path("<slug:public_id>/try/", RedirectView.as_view(url="/"), name="try_it"),
]
