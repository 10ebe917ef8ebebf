from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from accounts.admin_site import ReadOnlyAdmin, site
from games.play.models import Game
from games.reviews.models import Judgement, Review


@admin.register(Judgement, site=site)
class JudgementAdmin(ReadOnlyAdmin):
    search_fields = ("review__game__public_id__exact",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Judgement]:
        """They name cards."""
        revealed = Game.objects.revealed().filter(review=OuterRef("review"))
        return super().get_queryset(request).filter(Exists(revealed))


site.register(Review, ReadOnlyAdmin)
