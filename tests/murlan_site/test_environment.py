"""The settings file, and who can read the data folder."""

import stat

import pytest
from django.core.exceptions import ImproperlyConfigured

from murlan_site import data_folder, environment
from tests.server import Server

URL = "postgres://murlan:pa$$word@db.example/cards?sslmode=require&connect_timeout=9"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "SYSTEM_FILE", tmp_path / "murlan.env")
    environment.SYSTEM_FILE.write_text(f"MURLAN_DATA_DIR=/var/lib/murlan\nDATABASE_URL={URL}\n")
    return environment.SYSTEM_FILE


@pytest.mark.parametrize(
    "text",
    [
        f"DATABASE_URL={URL}",
        f"\ufeff# Ours\r\n; and systemd's comment\r\n\r\nDATABASE_URL = {URL} \r\n",
        f"export DATABASE_URL='{URL}'\n",
        f'DATABASE_URL="{URL}"\n',
    ],
)
def test_a_value_is_read_whole_however_the_file_was_saved(file, text):
    file.write_bytes(text.encode())
    assert environment.from_file({"MURLAN_ENV_FILE": str(file)}) == {"DATABASE_URL": URL}


@pytest.mark.parametrize("line", [f"DATABASE_URL {URL}", f"DATABASE_URL='{URL}", "DATABASE_URL"])
def test_a_line_that_cannot_be_read_is_refused_and_not_quoted(file, line):
    file.write_text(f"MURLAN_PACE=1\n\n{line}\n")
    with pytest.raises(ImproperlyConfigured, match=r"^Line 3 of \S+ must look like NAME=value.$"):
        environment.from_file({"MURLAN_ENV_FILE": str(file)})


@pytest.mark.parametrize("folder", ["data", "$HOME/murlan"])
def test_a_data_folder_that_would_depend_on_where_a_command_is_run_is_refused(file, folder):
    file.write_text(f"MURLAN_DATA_DIR={folder}")
    with pytest.raises(ImproperlyConfigured, match="must be a whole path"):
        environment.from_file({"MURLAN_ENV_FILE": str(file)})


def test_a_named_file_that_is_missing_is_refused(tmp_path):
    with pytest.raises(ImproperlyConfigured, match=r"Cannot read the settings .* No such file"):
        environment.from_file({"MURLAN_ENV_FILE": str(tmp_path / "typo.env")})


@pytest.mark.usefixtures("file")
@pytest.mark.parametrize(
    ("installed", "variables", "url"),
    [
        (True, {}, URL),
        (True, {"MURLAN_DATA_DIR": "/var/lib/murlan/"}, URL),  # All that a shell made of the file.
        (False, {"MURLAN_DATA_DIR": "/var/lib/murlan"}, URL),
        (True, {"DATABASE_URL": ""}, None),
        (True, {"MURLAN_DATA_DIR": "/srv/trial"}, None),
        (False, {}, None),
    ],
)
def test_the_machines_file_is_for_its_own_site_alone(monkeypatch, installed, variables, url):
    monkeypatch.setattr(environment, "INSTALLED", installed)
    assert environment.from_file(variables).get("DATABASE_URL") == url


def test_a_command_uses_the_database_that_the_file_names(file, tmp_path, postgresql):
    file.write_text(f"DATABASE_URL={postgresql.new_database()}?sslmode=prefer&connect_timeout=9\n")
    site = Server(tmp_path / "data", environment={"MURLAN_ENV_FILE": str(file)})
    assert "no site in the PostgreSQL database" in site.run("backup", tmp_path / "copy").stderr


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o1777, 0o1777)])
def test_a_folder_made_with_mkdir_is_closed_but_not_one_that_is_everyones(tmp_path, before, after):
    tmp_path.chmod(before)
    data_folder.make_private(tmp_path)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == after
