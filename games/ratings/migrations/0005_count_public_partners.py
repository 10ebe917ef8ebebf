"""Count the quick games that partners have played together so far."""

from collections import Counter
from itertools import groupby, permutations

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def count(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    results = apps.get_model("ratings", "Result").objects.filter(kind="quick", teams=True)
    rows = results.order_by("settlement").values_list(
        "settlement", "settlement__winners", "player", "seat", "outcome", named=True
    )
    games: Counter[tuple[int, int]] = Counter()
    wins: Counter[tuple[int, int]] = Counter()
    for _, table in groupby(rows.iterator(), key=lambda row: row.settlement):
        for mine, theirs in permutations(table, 2):
            if mine.settlement__winners and mine.seat % 2 == theirs.seat % 2:
                games[mine.player, theirs.player] += 1
                wins[mine.player, theirs.player] += mine.outcome == "won"
    with editor.connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE ratings_pairing SET public_games = %s, public_wins = %s "
            "WHERE player_id = %s AND other_id = %s",
            [(together, wins[pair], *pair) for pair, together in games.items()],
        )


class Migration(migrations.Migration):
    dependencies = [("ratings", "0004_public_partners")]

    operations = [migrations.RunPython(count, migrations.RunPython.noop)]
