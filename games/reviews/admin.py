from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, site
from games.reviews.models import Judgement, Review


@admin.register(Review, site=site)
class ReviewAdmin(ReadOnlyAdmin):
    list_display = ("id", "game", "asked_by", "decisions", "asked_at", "finished_at")
    list_filter = (("finished_at", admin.EmptyFieldListFilter), "asked_at")
    search_fields = ("game__public_id__exact", "asked_by__name")


@admin.register(Judgement, site=site)
class JudgementAdmin(ReadOnlyAdmin):
    list_display = ("id", "review", "hand", "move", "seat", "loss", "mistake", "better")
    list_filter = ("mistake",)
    search_fields = ("review__game__public_id__exact",)
