"""Seats that are taken get the slots of their rooms' policies."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_slots(apps: Apps, _editor: BaseDatabaseSchemaEditor) -> None:
    seats = apps.get_model("rooms", "RoomSeat").objects.filter(player__isnull=False)
    seats.update(slot="company")
    seats.filter(room__kind__in=("practice", "trial")).update(slot="alone")


class Migration(migrations.Migration):
    dependencies = [("rooms", "0007_policies")]

    operations = [migrations.RunPython(fill_slots, migrations.RunPython.noop)]
