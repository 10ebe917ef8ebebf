"""The commands as a host runs them, beside servers with games going on."""

import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from games.rules import STANDARD
from murlan_site.claims.refusals import TAKEN
from murlan_site.data_folder import STATIC
from tests.accounts.forms import PASSWORD
from tests.server import Server, free_port
from tests.upgrades.release import lay_out


def succeed(site, *arguments):
    ended = site.run(*arguments)
    assert (ended.returncode, ended.stderr) == (0, "")


def sit_down(visitor):
    """At their practice table, once it waits for them."""
    line = visitor.connect()
    line.wait_for(lambda: line.my_turn)
    return line


def back_up_during_play(site, file, visitor):
    """The visitor plays from before the command starts until it has ended."""
    with ThreadPoolExecutor(1) as thread:
        line = sit_down(visitor.post("/practice/", level="easy"))
        backup = thread.submit(succeed, site, "backup", file)
        while not backup.done():
            line.wait_for(lambda: line.my_turn or line.status["phase"] == "over")  # noqa: B023
            if line.my_turn:
                assert 'id="notice"' not in line.take_turn(STANDARD)
            else:
                line = sit_down(visitor.post("/practice/", level="easy"))
        backup.result()
    visitor.post(f"/r/{visitor.code}/leave/")


@contextmanager
def restored(file, earlier, folder, **environment):
    site = Server(folder, environment=environment)
    succeed(site, "restore", file)
    shutil.copytree(earlier.data_dir / STATIC, folder / STATIC)  # Collecting takes seconds.
    with site:
        started = len(site.log)
        yield site
        assert "ERROR" not in site.log[started:]


def go_on(visitor, site, left):
    """With the cookies that they had, they find the position that they left and make a move."""
    visitor.server = site
    line = sit_down(visitor)
    assert (line.status, line.hand, line.pile) == (left.status, left.hand, left.pile)
    line.take_turn(STANDARD)
    line.wait_for(lambda: line.my_turn)
    assert line.seq > left.seq
    return line


def test_a_site_on_postgresql_is_backed_up_before_it_is_upgraded(new_site, postgresql):
    old = new_site("old")
    lay_out(old.data_dir)
    succeed(old, "backup", old.data_dir / "site.backup")
    site = new_site(environment={"DATABASE_URL": postgresql.new_database()})
    succeed(site, "restore", old.data_dir / "site.backup")
    succeed(site, "migrate", "ratings", "0003")
    with site:
        assert "Besa" in site.get("/players/Ana/").read().decode().partition("Best partners")[2]
    (backup,) = re.findall(r"backup from before is at (.*)", site.log)
    with closing(sqlite3.connect(backup)) as before:
        pairings = before.execute("SELECT * FROM ratings_pairing")
        assert "public_wins" not in [column[0] for column in pairings.description]
        assert len(pairings.fetchall()) == 12


def test_a_site_moves_to_postgresql_and_back_with_its_sessions_and_running_games(
    server, visit, postgresql, tmp_path
):
    file = tmp_path / "site.backup"
    member = visit().post("/accounts/signup/", username="Mover", password1=PASSWORD)
    people = [one.post("/practice/", level="easy") for one in (member, visit())]
    lines = [sit_down(one) for one in people]
    back_up_during_play(server, file, visit())

    with restored(file, server, tmp_path / "a", DATABASE_URL=postgresql.new_database()) as moved:
        lines = [go_on(one, moved, line) for one, line in zip(people, lines, strict=True)]
        assert TAKEN in moved.run("serve", "--port", free_port()).stderr
        back_up_during_play(moved, file, visit(moved))

    with restored(file, server, tmp_path / "b") as back:
        for one, line in zip(people, lines, strict=True):
            go_on(one, back, line)
        phone = visit(back).post("/accounts/login/", login="Mover", password=PASSWORD)
        assert phone.connect(member.code).hand
