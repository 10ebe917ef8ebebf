"""Backing up and restoring the test database itself, and so on each engine."""

import sqlite3
import stat
from contextlib import closing
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from accounts.models import Player
from murlan_site import claims
from murlan_site.backups.copying import tables_of
from tests.guards import world
from tests.play.games import person

pytestmark = pytest.mark.django_db(transaction=True)

RENEWED = {
    "play.Game": {"deadline", "turn_began_at", "deserted_at", "revision"},
    "rooms.Room": {"active_at"},
    "rooms.RoomSeat": {"seen_at"},
}


def run(*arguments):
    """Returns what it printed."""
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


def rows():
    """All but what says how long ago something last happened."""
    found = {}
    for model in tables_of(apps):
        label = model._meta.label
        names = {field.attname for field in model._meta.fields} - RENEWED.get(label, set())
        found[label] = list(model._base_manager.order_by("pk").values(*names))
    return found


def altered(file, statement):
    copy = file.with_name("altered")
    copy.write_bytes(file.read_bytes())
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute(statement)
    return copy


def test_every_row_comes_back_and_no_id_is_used_again(tmp_path, settings, monkeypatch):
    world.begin(world.build())
    deleted = person().pk
    Player.objects.filter(pk=deleted).delete()
    before, file = rows(), tmp_path / "site.backup"
    assert "keep it private" in run("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [file]
    Player.objects.update(avatar="")
    person("Later")
    monkeypatch.setenv("MURLAN_SECRET_KEY", "another" * 8)

    printed = run("restore", file, "--replace")

    assert rows() == before | {"live.Server": []}
    assert person().pk == deleted + 1
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute("DELETE FROM moderation_auditentry")
    assert "MURLAN_SECRET_KEY is not the backup's key" in printed
    assert settings.SECRET_KEY not in printed


def test_a_restore_that_is_refused_says_why_and_changes_nothing(tmp_path):
    file, text, half = tmp_path / "site.backup", tmp_path / "notes.txt", tmp_path / "half"
    run("backup", file)
    text.write_text("Buy cards")
    half.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    person()
    before = rows()

    def refused(words, *arguments):
        with pytest.raises(CommandError, match=words):
            run("restore", *arguments)
        assert rows() == before

    refused("not empty. Add --replace", file)
    refused("There is no file", tmp_path / "missing", "--replace")
    refused("not a Murlan backup", text, "--replace")
    refused("damaged", half, "--replace")
    for from_the_future in (
        "UPDATE murlan_backup SET format = format + 1",
        "INSERT INTO django_migrations (app, name, applied) VALUES ('play', '9999', '2099-01-01')",
    ):
        refused("newer version", altered(file, from_the_future), "--replace")
    with claims.sole_use():
        refused("Stop every server", file, "--replace")


def test_a_backup_replaces_no_other_kind_of_file_and_makes_no_folder(tmp_path):
    text = tmp_path / "notes.txt"
    text.write_text("Buy cards")
    with pytest.raises(CommandError, match="is not a backup"):
        run("backup", text)
    with pytest.raises(CommandError, match=r"Cannot write .*No such file"):
        run("backup", tmp_path / "missing" / "site.backup")
    assert (text.read_text(), list(tmp_path.iterdir())) == ("Buy cards", [text])
