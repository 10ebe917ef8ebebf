"""Whoever sits or has spoken in an open room keeps its chat. Others come as newcomers."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def note_visits(apps: Apps, _editor: BaseDatabaseSchemaEditor) -> None:
    def people(model: str) -> set[tuple[int, int]]:
        rows = apps.get_model("rooms", model).objects.filter(
            room__closed_at=None, player__isnull=False
        )
        return set(rows.exclude(room__kind="quick").values_list("room", "player"))

    visit = apps.get_model("rooms", "Visit")
    visit.objects.bulk_create(
        visit(room_id=room, player_id=player, after=0)
        for room, player in people("RoomSeat") | (people("ChatMessage") - people("Removal"))
    )


class Migration(migrations.Migration):
    dependencies = [("rooms", "0005_visitors")]

    operations = [migrations.RunPython(note_visits, migrations.RunPython.noop)]
