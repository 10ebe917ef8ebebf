from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, site
from games.reviews.models import Judgement, Review


@admin.register(Judgement, site=site)
class JudgementAdmin(ReadOnlyAdmin):
    search_fields = ("review__game__public_id__exact",)


site.register(Review, ReadOnlyAdmin)
