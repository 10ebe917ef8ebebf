"""Whom each member has faced in rated games, as a rebuild would count it. No rating changes."""

from collections import Counter
from itertools import groupby, permutations
from operator import itemgetter

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Count, Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce


def count_rivals(apps: Apps, _editor: BaseDatabaseSchemaEditor) -> None:
    result, rivalry, rating, monthly_gain = (
        apps.get_model("ratings", name) for name in ("Result", "Rivalry", "Rating", "MonthlyGain")
    )
    rated = result.objects.exclude(rating=None).order_by("settlement")
    rows = rated.values_list("settlement", "player", "seat", "teams").iterator()
    games = Counter(
        (player, teams, other)
        for _, table in groupby(rows, itemgetter(0))
        for (_, player, seat, teams), (_, other, theirs, _) in permutations(table, 2)
        if not teams or (seat - theirs) % 2
    )
    rivalry.objects.bulk_create(
        (
            rivalry(player_id=player, teams=teams, other_id=other, games=count)
            for (player, teams, other), count in games.items()
        ),
        batch_size=1000,
    )
    own = {"player": OuterRef("player"), "teams": OuterRef("teams")}
    faced = rivalry.objects.filter(**own).values("player").annotate(rivals=Count("pk"))
    rating.objects.update(rivals=Coalesce(Subquery(faced.values("rivals")), 0))
    rating.objects.filter(rivals__lt=5).update(listed=False)
    monthly_gain.objects.update(listed=Exists(rating.objects.filter(**own, listed=True)))


class Migration(migrations.Migration):
    dependencies = [("ratings", "0006_rivalries")]

    operations = [migrations.RunPython(count_rivals, migrations.RunPython.noop)]
