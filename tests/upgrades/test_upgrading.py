"""What a host meets on starting this version in a data folder that is already in use."""

import re
import stat
from http.cookiejar import Cookie
from pathlib import Path
from urllib.error import HTTPError

import pytest

from games.rules import STANDARD
from murlan_site import claims
from tests.accounts.forms import PASSWORD
from tests.profiles.pages import words
from tests.upgrades import release
from tests.upgrades.release import sql
from tests.visitor import Visitor


@pytest.fixture
def site(new_site):
    site = new_site()
    release.lay_out(site.data_dir)
    yield site
    site.stop()


def returning(visitor, session):
    host = "127.0.0.1"
    fields = (None, False, host, False, False, "/", True, False, None, True, None, None, {})
    visitor.cookies.set_cookie(Cookie(0, "sessionid", session, *fields))
    return visitor


def refusal(site, *command):
    ended = site.run(*(command or ("serve", "--port", site.port)))
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1
    return line


def open_to_others(*paths):
    return [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]


def test_a_released_site_is_backed_up_made_private_and_upgraded_with_its_game_running(site, visit):
    database = site.data_dir / "murlan.sqlite3"
    migrations = sql(database, "SELECT * FROM django_migrations")
    site.start()

    backup = Path(re.search(r"A backup from before is at (.*)", site.log)[1])
    assert sql(backup, "SELECT * FROM django_migrations") == migrations
    assert sql(backup, "SELECT format, secret_key FROM murlan_backup") == [(1, release.KEY)]
    own = [path for path in site.data_dir.iterdir() if path.name != "static"]
    assert {"murlan.sqlite3-wal", "serving.lock"} < {path.name for path in own}
    assert open_to_others(site.data_dir, backup, *own) == []

    line = returning(visit(site), release.FRIEND).connect(release.PLAYING)
    assert (line.seq, line.my_turn, "before the upgrade" in line.frames[0]) == (9, True, True)
    line.take_turn(STANDARD)
    assert line.seq > 9
    partners = words(visit(site).get("/players/Ana/").html).partition("Best partners")[2]
    assert partners.startswith(" B Besa Won 1 of 2 Game history")

    site.stop()
    site.start()
    assert site.log.count("A backup from before") == 1
    assert "ERROR" not in site.log


def test_a_released_sites_ratings_and_seats_stay_as_they_were_also_after_a_rebuild(site):
    def rows():
        database = site.data_dir / "murlan.sqlite3"
        return [
            sql(database, f"SELECT {columns} FROM {table} ORDER BY 1, 2")
            for table, columns in tables.items()
        ]

    tables = {
        "ratings_rating": "player_id, mu, sigma",
        "ratings_result": "player_id, change, outcome",
        "ratings_tally": "player_id, rated, games, wins, completed, hands, points, fourths",
    }
    released = rows()
    assert site.run("migrate").returncode == 0
    assert rows() == released
    tables |= {
        "ratings_result AS sized": "seats, teams",
        "ratings_tally AS sized": "seats, draws",
        "rooms_roomseat": "slot, player_id",
        "ratings_rivalry": "player_id, other_id, games, gain",
        "ratings_rating AS board": "rivals, listed",
        "ratings_monthlygain": "listed, gain",
    }
    *_, results, tallies, seats, rivalries, board, _ = migrated = rows()
    assert (set(results), set(tallies)) == ({(4, 1)}, {(4, 0)})
    assert ({slot for slot, _ in seats}, len(rivalries), set(board)) == ({"company"}, 8, {(2, 0)})
    assert site.run("rebuild_ratings").stdout == "Games counted: 4.\n"
    assert rows() == migrated


def test_the_hosts_own_files_in_the_data_folder_are_neither_deleted_nor_served(site):
    photo = site.data_dir / "static/photos/wedding.jpg"
    photo.parent.mkdir()
    photo.write_text("the only copy")
    (site.data_dir / "static/.collected").unlink()
    (site.data_dir / "murlan-static/.collected").unlink()
    with site, pytest.raises(HTTPError, match="404"):
        site.get("/static/photos/wedding.jpg")
    assert photo.read_text() == "the only copy"
    assert open_to_others(site.data_dir, site.data_dir / "murlan.sqlite3") == ["site"]


def test_a_database_from_a_newer_version_is_refused(site):
    database = site.data_dir / "murlan.sqlite3"
    sql(database, "INSERT INTO django_migrations VALUES (999, 'play', '9999', '2099-01-01')")
    before = sql(database, "SELECT * FROM django_migrations")
    for command in ((), ("rebuild_ratings",)):
        assert "from a newer version of Murlan" in refusal(site, *command)
    assert sql(database, "SELECT * FROM django_migrations") == before


def test_nothing_is_migrated_beside_a_server_or_without_a_backup(site, settings):
    settings.DATA_DIR = site.data_dir
    with claims.sole_use():
        assert "Stop every server before you upgrade" in refusal(site, "migrate")
    (site.data_dir / "murlan-backups").write_text("A file is in the folder's way.")
    assert "not upgraded, because no backup could be made" in refusal(site)
    tables = sql(site.data_dir / "murlan.sqlite3", "SELECT name FROM sqlite_master")
    assert ("rooms_visit",) not in tables


def test_a_missing_key_is_refused_until_the_host_accepts_the_loss(site):
    key = site.data_dir / "secret_key"
    key.unlink()
    for command in (("backup", site.data_dir / "site.backup"), ()):
        line = refusal(site, *command)
        assert str(key) in line
        assert "murlan accept_new_key" in line
    assert not key.exists()

    key.write_text("cut short")
    kept = re.search(r"old sessions are in (.*)", site.run("accept_new_key").stdout)[1]
    assert (release.HOST,) in sql(kept, "SELECT session_key FROM django_session")
    assert len(key.read_text()) >= 50
    with site:
        ana = Visitor(site).post("/accounts/login/", login="Ana", password=PASSWORD)
    assert "Nothing was changed" in site.run("accept_new_key").stdout
    assert sql(site.data_dir / "murlan.sqlite3", "SELECT session_key FROM django_session") == [
        (ana.cookie("sessionid"),)
    ]


def test_another_key_is_refused_too(site):
    site.extra_environment["MURLAN_SECRET_KEY"] = "another" * 8
    assert "MURLAN_SECRET_KEY is not the one that this database was used with" in refusal(site)


def test_a_damaged_database_is_set_aside_by_the_restore_that_replaces_it(site, tmp_path):
    assert site.run("backup", tmp_path / "site.backup").returncode == 0
    (site.data_dir / "murlan.sqlite3").write_text("What is left of it.")
    printed = site.run("restore", tmp_path / "site.backup", "--replace").stdout
    kept = Path(re.search(r"set aside as (.*)", printed)[1])
    assert (kept / "murlan.sqlite3").read_text() == "What is left of it."
    assert len(sql(site.data_dir / "murlan.sqlite3", "SELECT * FROM accounts_user")) == 4


def test_an_upgrade_that_was_cut_short_still_names_the_backup_from_before_it(site):
    database = site.data_dir / "murlan.sqlite3"
    sql(database, "CREATE TABLE rooms_watcher (in_the_way)")
    first = site.run("migrate")
    assert (first.returncode, "... OK" in first.stdout) == (1, True)
    sql(database, "DROP TABLE rooms_watcher")
    second = site.run("migrate")
    assert second.returncode == 0
    assert second.stdout.splitlines()[0] == first.stdout.splitlines()[0]


def test_no_empty_site_starts_in_the_place_of_one_whose_database_is_missing(site):
    (site.data_dir / "murlan.sqlite3").unlink()
    assert "its database is not there. Set DATABASE_URL" in refusal(site)


def test_a_restore_keeps_a_linked_database_on_its_disk_and_makes_up_no_key(site, tmp_path):
    link, file = site.data_dir / "murlan.sqlite3", tmp_path / "site.backup"
    link.symlink_to(link.rename(tmp_path / "on another disk"))
    file.touch()
    assert site.run("backup", file).returncode == 0
    (site.data_dir / "secret_key").unlink()
    kept = re.search(r"set aside as (.*)", site.run("restore", file, "--replace").stdout)[1]
    assert sql(kept, "SELECT secret_key FROM murlan_backup") == [(release.KEY,)]
    assert link.is_symlink()
