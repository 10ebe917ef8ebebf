"""What the page says, of a site that is well and of each thing that can be wrong."""

import logging
import shlex
import shutil
import sys
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.core import mail as django_mail
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Sanction, User
from accounts.players import player_of
from games.daily.days import day_at
from games.play.models import Game
from murlan_site.owner import checks, trends
from murlan_site.owner.models import Day, Error, Job
from tests.accounts.smtp import mail_server
from tests.play.games import new_game
from tests.server import free_port

GB = 2**30


@pytest.fixture(autouse=True)
def free_space(monkeypatch, now):
    """Neither the machine's own disk nor midnight decides a test."""
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)

    def leave(free):
        usage = shutil._ntuple_diskusage(50 * GB, 50 * GB - free, free)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)

    leave(20 * GB)
    return leave


def read(client, selector, path="/owner/"):
    found = BeautifulSoup(client.get(path).text, "html.parser").select(selector)
    return [" ".join(one.get_text(" ").split()) for one in found]


def problems(client):
    page = BeautifulSoup(client.get("/owner/").text, "html.parser")
    return {li["data-problem"]: " ".join(li.text.split()) for li in page.select("[data-problem]")}


def day(now, back, **counts):
    return Day.objects.create(date=day_at(now) - timedelta(days=back), **counts)


def test_only_an_admin_gets_in_and_is_shown_the_way(admin, now):
    for path in ("/", "/admin/", "/moderation/"):
        assert read(admin, 'a[href="/owner/"]', path) == ["Your site"]
    User.objects.update(is_superuser=False)
    assert admin.get("/owner/").status_code == 403
    assert read(admin, 'a[href="/owner/"]', "/") == []
    User.objects.update(is_superuser=True)
    Sanction.objects.create(player=player_of(User.objects.get()), kind="ban", given_at=now)
    assert admin.get("/owner/").status_code != 200
    admin.logout()
    assert admin.get("/owner/").url == "/accounts/login/?next=/owner/"


def test_a_new_site_has_no_problem_and_no_made_up_figure(admin):
    assert read(admin, "#problems h2") == ["Nothing needs you"]
    assert read(admin, ".trend .blank") == ["Nothing to count yet"] * 6
    assert read(admin, "#disk dd")[0] == "20.0 GB of 50.0 GB"
    assert checks.read_disk().database > 100_000


def test_each_headline_and_table_gives_the_stored_counts(admin, now):
    day(now, 30, people=500, newcomers=500)
    day(now, 8, people=4, newcomers=4, met=1, came_back=3, delays={"0.01": 10})
    day(now, 7, people=2, newcomers=2, met=2, delays={"0.1": 9, "+Inf": 1})
    day(now, 1, people=1200, games=7, shared_games=2, waits={"2.0": 3, "15.0": 1})
    day(now, 0, people=3, games=1)
    assert read(admin, ".headline") == [
        "1,200 yesterday, and 3 so far today",
        "7 yesterday, and 1 so far today",
        "50% 3 of 6",
        "75% 3 of 4 who have had the time",
        "≤ 2 s for half of them; ≤ 15 s for 19 in 20",
        "≤ 10 ms for half of them; ≤ 100 ms for 19 in 20",
    ]
    assert read(admin, "#came-back td") == [*"002", *"310"]
    assert read(admin, "#delays td") == [*"091", "10", "0", "0"]
    assert read(admin, "#met .headline", "/owner/?days=90") == ["1% 3 of 506"]


@pytest.mark.parametrize("days", ["", "0", "-1", "9" * 5000, "x"], ids=len)
def test_an_unknown_period_is_the_usual_one(admin, days):
    assert read(admin, "#trends [aria-current]", f"/owner/?days={days}") == ["30 days"]


@pytest.mark.parametrize(("most", "top"), [(1, 2), (7, 8), (13, 16), (100, 100), (1201, 1600)])
def test_bars_are_stacked_to_scale_under_a_round_top(most, top):
    series = [trends.Series("", "main", [0, most - 1]), trends.Series("", "second", [0, 1])]
    words = dict.fromkeys(("key", "title", "figure", "caption", "meaning"), "")
    chart = trends.Chart(days=[Day(), Day()], series=series, **words)
    foot, head = (1000 - 1000 * count // top for count in (most - 1, most))
    assert (chart.top, chart.bars[1]) == (top, ("second", f"M11 {foot}V{head}h8V{foot}z"))


def test_the_page_reads_no_more_for_more_games_or_days(admin, now):
    def queries():
        with CaptureQueriesContext(connection) as made:
            admin.get("/owner/?days=365")
        return [query["sql"] for query in made]

    new_game(), queries()
    few = queries()
    for back in range(9):
        new_game(), day(now, back, people=1)
    assert len(queries()) == len(few)
    of_games = [sql for sql in few if '"play_' in sql and '"rooms_' not in sql]  # Not the frame's.
    assert {sql[-7:] for sql in of_games} == {"LIMIT 1"}
    assert "still being counted" in admin.get("/owner/").text


def test_games_need_a_backup_that_is_recent_and_did_not_fail(admin, now):
    new_game()
    assert "no backup" in problems(admin)["backup"]
    Job.objects.create(name=Job.BACKUP, done_at=now - timedelta(hours=47))
    assert problems(admin) == {}
    Job.objects.update(done_at=now - timedelta(days=3))
    assert "3 days old" in problems(admin)["backup"]
    Job.objects.update(failed_at=now, detail="Cannot write <there>.")
    assert "Cannot write <there>." in problems(admin)["backup"]


def test_a_command_names_this_site_and_its_program(admin, monkeypatch, settings, tmp_path):
    monkeypatch.setattr("sys.argv", ["manage.py", "serve"])
    monkeypatch.chdir(tmp_path)
    settings.DATA_DIR = folder = tmp_path / "my data"
    folder.mkdir()
    new_game()
    assert shlex.split(read(admin, "[data-problem] .command")[0]) == [
        f"MURLAN_DATA_DIR={folder}",
        *(sys.executable, f"{tmp_path}/manage.py", "backup", f"{folder}/site.backup"),
    ]


def test_nobody_is_said_to_stay_away_before_they_could_come_back(admin, now):
    day(now, 0, people=2, newcomers=2)
    assert read(admin, "#came-back .headline") == ["0 of 2 so far"]


def test_a_disk_is_a_problem_before_it_is_full(admin, free_space):
    free_space(checks.SPARE_BYTES)
    assert "nearly full" in problems(admin)["disk"]


def test_a_disk_that_is_still_full_is_one_problem(admin, monkeypatch):
    full = checks.read_disk()._replace(is_full=True)
    monkeypatch.setattr(checks, "read_disk", lambda: full)
    logging.getLogger("games.example").error("It failed", exc_info=OSError(28, "No space"))
    assert read(admin, "[data-problem] h3") == ["The disk is full"]


@pytest.mark.parametrize(
    ("error", "key", "advice"),
    [
        (KeyError(), "program-errors", "report it"),
        (OperationalError("database is locked"), "database-errors", "Check that it runs"),
        (OSError(28, "No space"), "disk-errors", "Free some space"),
    ],
)
def test_an_error_is_a_problem_for_a_day_and_listed_for_longer(admin, now, error, key, advice):
    logging.getLogger("games.example").error("It failed", exc_info=error)
    assert list(problems(admin)) == [key]
    assert advice in problems(admin)[key]
    assert ("du -sh" in problems(admin)[key]) == (key == "disk-errors")
    checks.journal.save(now)
    Error.objects.update(last_at=now - timedelta(hours=25))
    assert problems(admin) == {}
    assert read(admin, "#errors b")[0].startswith(type(error).__name__)


def test_the_journal_is_offered_only_under_systemd(admin, monkeypatch):
    logging.getLogger("games.example").error("It failed", exc_info=KeyError())
    monkeypatch.delenv("INVOCATION_ID", raising=False)
    assert "journalctl" not in problems(admin)["program-errors"]
    monkeypatch.setenv("INVOCATION_ID", "1")
    assert "journalctl -u murlan --since" in problems(admin)["program-errors"]


@pytest.mark.parametrize(
    ("back", "counts", "found"),
    [
        (0, {"delays": {"0.25": 94, "1.0": 6}}, ["delays"]),
        (0, {"delays": {"0.25": 95, "1.0": 5}}, []),
        (0, {"delays": {"5.0": 4}}, []),
        (1, {"waits": {"1.0": 5, "+Inf": 5}, "turned_away": 5}, ["crowd", "waits"]),
        (2, {"waits": {"+Inf": 5}, "turned_away": 5}, []),
    ],
)
def test_slowness_is_a_problem_if_it_is_recent_and_no_chance(admin, now, back, counts, found):
    day(now, back, **counts)
    assert list(problems(admin)) == found


def test_an_absent_redis_debugging_and_a_failing_chore_are_problems(admin, settings, now):
    Game.objects.get(pk=new_game().id).chores.create(name="ratings", due_at=now, failures=1)
    settings.REDIS_URL = "redis://127.0.0.1:1"
    settings.DEBUG, settings.MURLAN_PUBLIC_URL = True, "https://murlan.example"
    assert list(problems(admin)) == ["redis", "debug", "backup", "chores"]


def test_without_a_mail_server_the_page_says_how_to_get_one_or_do_without(admin, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    admin.post("/owner/test-mail/")
    (said,) = read(admin, "#mail")
    assert "MURLAN_SMTP_URL=" in said
    assert "murlan password_link" in said
    assert (read(admin, "#mail button"), Job.objects.count()) == ([], 0)


def test_test_mails_need_an_address_and_are_limited(admin):
    for _ in range(7):
        admin.post("/owner/test-mail/")
    assert (len(django_mail.outbox), problems(admin)) == (5, {})
    User.objects.update(email="")
    assert read(admin, "#mail .button") == ["Add your email to test it"]
    assert admin.post("/owner/test-mail/").url == "/accounts/settings/email/"


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ({"refuses": {b"AUTH": 535}}, "the name or the password"),
        ({"refuses": {b"MAIL": 553}}, "Set from="),
        ({"refuses": {b"RCPT": 550}}, "its recipient"),
        ({"scheme": "smtps"}, "could not be encrypted"),
        ({"trusted": False}, "certificate is not trusted"),
        ({"listens": False}, "did not answer"),
    ],
)
def test_a_failed_mail_says_what_to_mend_until_a_test_mail_goes_out(
    admin, use_smtp, certificate, monkeypatch, now, fault, advice
):
    def press(*, refuses=None, scheme="smtp", trusted=True, listens=True):
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate) if trusted else "")
        with mail_server(certificate, implicit_tls=False, refuses=refuses) as server:
            port = server.server_address[1] if listens else free_port()
            use_smtp(f"{scheme}://post:hush@127.0.0.1:{port}")
            admin.post("/owner/test-mail/")
        return server.mails

    assert press(**fault) == []
    assert read(admin, "#toasts > .error:not([id])") == ["The last mail failed"]
    assert list(problems(admin)) == ["mail"]
    assert advice in problems(admin)["mail"]
    assert not [word for word in ("hush", "era@") if word in str(list(Job.objects.values()))]
    Job.objects.update(failed_at=now - timedelta(seconds=1))

    (sent,) = press()
    assert (sent["To"], sent["Subject"]) == ("era@x.example", "Murlan: A test mail")
    assert (problems(admin), read(admin, '[href="#mail"] b')) == ({}, ["Works"])
