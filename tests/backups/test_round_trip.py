"""Backing up and restoring the test database itself, and so on each engine."""

import gc
import re
import sqlite3
import stat
from contextlib import closing
from io import StringIO
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from accounts.models import Player
from games.play import snapshots
from games.play.models import Game
from games.tournaments.models import Close
from murlan_site import claims, data_folder, stores
from murlan_site.backups.copying import tables_of
from murlan_site.owner.models import Job
from tests.guards import world
from tests.play.games import new_game, person, step
from tests.tournaments.events import Event

pytestmark = pytest.mark.django_db(transaction=True)


def run(*arguments):
    """Returns what it printed."""
    if arguments[0] == "restore":
        gc.collect()  # It would take a connection left as garbage for another program's.
    printed = StringIO()
    call_command(*map(str, arguments), stdout=printed, stderr=printed)
    return printed.getvalue()


def rows():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in tables_of(apps)
        if model is not Job  # It notes the backup itself; tests/owner sees to that.
    }


def altered(file, statement):
    copy = file.with_name("altered")
    copy.write_bytes(file.read_bytes())
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute(statement)
    return copy


def emptyings():
    yield "DELETE FROM moderation_auditentry"
    if connection.vendor == "postgresql":
        yield "TRUNCATE moderation_auditentry"


def test_the_audit_log_cannot_be_emptied():
    world.build()
    before = rows()
    assert before["moderation.AuditEntry"]
    for emptying in emptyings():
        with pytest.raises(IntegrityError, match="append-only"):
            connection.cursor().execute(emptying)
    assert rows() == before


def test_every_row_comes_back_and_no_id_is_used_again(tmp_path, settings, monkeypatch):
    world.begin(world.build())
    deleted = person().pk
    Player.objects.filter(pk=deleted).delete()
    before, file = rows(), tmp_path / "site.backup"
    assert f"Saved {stores.describe(connection)} to {file}" in run("backup", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [file]
    Player.objects.update(avatar="")
    person("Later")
    monkeypatch.setenv("MURLAN_SECRET_KEY", "another" * 8)

    printed = run("restore", file, "--replace")

    assert rows() == before | {"live.Server": []}
    assert person().pk == deleted + 1
    for emptying in emptyings():
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            connection.cursor().execute(emptying)
    assert "MURLAN_SECRET_KEY is not the backup's key" in printed
    assert settings.SECRET_KEY not in printed


def test_a_tournament_that_is_restored_in_mid_round_plays_on_with_the_same_cards(tmp_path):
    event, file = Event(8, hands=2, duplicate=True).start(), tmp_path / "site.backup"
    finished, running = event.tables()
    event.play_table(finished)
    event.play(running.room, lambda game: game.seq == 5)
    run("backup", file)
    standings = event.play_round().standings()

    run("restore", file, "--replace")
    snapshots._cache.clear()  # A server starts afresh after a restore.

    assert Game.objects.get(ended_at=None).seq == 5
    assert not Game.objects.revealed().exists()
    assert event.play_round().standings() == standings
    assert event.play_all().stored.ending == Close.PLAYED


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


def test_a_backup_replaces_an_earlier_one_of_the_same_site(tmp_path):
    game, guest, file = new_game(), person(), tmp_path / "site.backup"
    run("backup", file)
    earlier = file.read_bytes()
    step(game), guest.delete(), person("Later")
    run("backup", file)
    assert file.read_bytes() != earlier


@pytest.mark.parametrize(
    ("difference", "refusal"),
    [
        ("UPDATE murlan_backup SET secret_key = 'other'", "backup of another site"),
        ("UPDATE play_game SET public_id = 'other'", "games that this database lacks"),
        ("UPDATE play_game SET seq = seq + 1", "games that this database lacks"),
        ("UPDATE accounts_player SET created_at = '2020-01-01'", "players or games"),
        ("UPDATE sqlite_sequence SET seq = seq + 1", "players or games"),
    ],
)
def test_a_backup_never_replaces_one_that_holds_something_else(tmp_path, difference, refusal):
    new_game()
    run("backup", tmp_path / "site.backup")
    other = altered(tmp_path / "site.backup", difference)
    before = other.read_bytes()
    with pytest.raises(CommandError, match=refusal):
        run("backup", other)
    assert other.read_bytes() == before


def test_what_a_restore_replaces_is_set_aside_and_can_be_restored(tmp_path):
    run("backup", tmp_path / "site.backup")
    new_game()
    before = rows()
    (kept,) = re.findall(
        r"set aside as (.*)", run("restore", tmp_path / "site.backup", "--replace")
    )
    assert (Player.objects.count(), stat.S_IMODE(Path(kept).stat().st_mode)) == (0, 0o600)
    run("restore", kept)
    assert rows() == before


def test_a_key_that_a_restore_replaces_is_set_aside(tmp_path, settings):
    run("backup", tmp_path / "site.backup")
    data_folder.write_key(settings.DATA_DIR, "of the site that was here before")
    (kept,) = re.findall(r"set aside as (.*)", run("restore", tmp_path / "site.backup"))
    assert data_folder.read_key(Path(kept)) == "of the site that was here before"
    assert data_folder.read_key(settings.DATA_DIR) == settings.SECRET_KEY
