"""Routes for moderators, under /moderation/."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
