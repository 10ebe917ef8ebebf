from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, site
from games.daily.models import Attempt, Day


@admin.register(Day, site=site)
class DayAdmin(ReadOnlyAdmin):
    withheld = ("secret",)
    search_fields = ("date",)


site.register(Attempt, ReadOnlyAdmin)
