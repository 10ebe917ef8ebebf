"""Django's admin shows everything but what is hidden, and changes next to nothing."""

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from accounts.admin_site import list_address, site
from accounts.models import Follow, Login, Sanction, User
from games.moderation.models import Report
from games.play.admin import HIDDEN
from games.play.models import Game, Hand, Move
from games.rooms.models import ChatMessage, Room
from games.rules import Action
from games.tournaments.models import Entry, Round
from tests.guards.markup import Markup
from tests.guards.world import PASSWORD, begin, build, contents, undone
from tests.ratings.tables import play

pytestmark = pytest.mark.django_db

OURS = [m for m in apps.get_models() if m.__module__.partition(".")[0] in ("accounts", "games")]


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    cache.clear()
    with django_db_blocker.unblock(), undone():
        built = build()
        built.running = Game.objects.get(pk=begin(built).id)
        yield built


@pytest.fixture
def admin(world, client):
    client.force_login(world.admin.player.user)
    return client


def page_of(row, verb="change"):
    return f"{list_address(type(row))}{row.pk}/{verb}/"


def links_in(response, wanted):
    links = (attrs["href"] for tag, attrs in Markup(response.text).elements if tag == "a")
    return {link for link in links if wanted(link)}


def test_every_model_of_ours_is_registered():
    assert [model for model in OURS if not site.is_registered(model)] == []


@pytest.mark.parametrize("model", OURS, ids=lambda model: model._meta.label)
def test_a_model_can_be_listed_searched_filtered_and_opened(admin, model):
    address = list_address(model)
    with CaptureQueriesContext(connection) as queries:
        listed = admin.get(address)
    assert sum(" LIMIT 21" in query["sql"] for query in queries) == 2, "The session and its user"
    rows = listed.context["cl"].result_list
    assert rows
    assert admin.get(address, {"q": "nothing-has-this"}).context["cl"].result_count == 0

    changes = listed.context["cl"]
    assert changes.filter_specs or len(model._meta.fields) == 1
    for spec in changes.filter_specs:
        *_, last = spec.choices(changes)
        assert admin.get(address + last["query_string"]).status_code == 200
    if model is not Login:
        opened = admin.get(page_of(rows[0]))
        assert opened.status_code == 200
        for link in links_in(opened, lambda link: "/?" in link or "/moderation/p" in link):
            assert admin.get(link).status_code == 200, link


def test_a_games_moves_are_found_by_its_id(world, admin):
    found = admin.get(list_address(Move), {"q": world.ended.public_id}).context["cl"]
    assert found.result_count == world.ended.seq


def test_a_game_is_found_once_by_a_name_that_several_of_its_players_have(world, admin):
    found = admin.get(list_address(Game), {"q": f"xss {world.ended.public_id}"}).context["cl"]
    assert list(found.result_list) == [world.ended]


def test_a_long_list_is_counted_only_a_few_pages_ahead_and_says_so(admin, monkeypatch):
    monkeypatch.setattr(site._registry[Move], "list_per_page", 2)
    first, later = (admin.get(list_address(Move), {"p": page}).text for page in (1, 20))
    assert "More than 12 moves" in first
    assert "12 results" not in first
    assert "More than 50 moves" in later
    assert '<span class="this-page">20</span>' in later
    moves = Move.objects.count()
    last = admin.get(list_address(Move), {"p": (moves + 1) // 2}).text
    assert f"{moves} moves" in last
    assert "More than" not in last


@pytest.mark.slow
def test_only_a_user_can_be_changed_and_only_a_follow_deleted(admin):
    admin.get("/admin/")  # The first request renews the session.
    before = contents()
    for model in set(site._registry) - {Login}:
        row, address = model.objects.order_by("pk").first(), list_address(model)
        assert admin.post(f"{address}add/").status_code == 403
        if model is not User:
            assert admin.post(page_of(row)).status_code == 403
        if model is not Follow:
            assert admin.post(page_of(row, "delete"), {"post": "yes"}).status_code == 403
            chosen = {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
            admin.post(address, chosen)
    assert contents() == before
    follow = Follow.objects.first()
    admin.post(page_of(follow, "delete"), {"post": "yes"})
    assert follow not in Follow.objects.all()


def test_of_a_user_only_the_country_and_language_change(world, admin):
    rows = User.objects.filter(player=world.culprit.player)
    before = rows.values().get()
    forged = {"username": "Other", "email": "a@example.org", "is_superuser": "on", "groups": 1}
    admin.post(page_of(rows.get()), forged | {"country": "XK", "language": "sq"})
    assert rows.values().get() == before | {"country": "XK", "language": "sq"}
    assert not rows.get().groups.exists()
    assert before["password"] not in admin.get(page_of(rows.get())).text


@pytest.mark.slow
def test_deals_gifts_and_the_secret_are_shown_only_once_a_game_has_ended(world, admin):
    Game.objects.filter(pk=world.running.pk).update(rules=world.running.rules | {"target": 4})
    moves = Move.objects.filter(game=world.running, action=Action.GIVE)
    play(world.table, lambda _: moves.count() == 2)
    hand, gift = Hand.objects.filter(game=world.running).last(), moves.last()

    def shown():
        listed = admin.get(list_address(Move), {"game": world.running.pk, "action__exact": "give"})
        return [
            world.running.secret in admin.get(page_of(world.running)).text,
            hand.deal[0][0] in Markup(admin.get(page_of(hand)).text).text,
            f">{gift.cards}<" in admin.get(page_of(gift)).text,
            f">{gift.cards}<" in listed.text,
            HIDDEN not in listed.text,
        ]

    assert not any(shown())
    play(world.table)
    assert all(shown())


def test_a_rooms_next_secret_is_never_shown(admin):
    for room in Room.objects.all():
        assert room.secret not in admin.get(page_of(room)).text


@pytest.mark.parametrize(
    ("model", "lookup"),
    [
        (Game, "secret__startswith"),
        (Game, "secret__gte"),
        (Hand, "deal__0__0"),
        (Hand, "game__secret__startswith"),
        (Move, "cards"),
        (Move, "cards__exact"),
        (Room, "secret__regex"),
        (Room, "game__hands__deal__icontains"),
        (Round, "secrets__0__startswith"),
        (Entry, "token__startswith"),
        (User, "password__startswith"),
        (Login, "session"),
        (Login, "pk__startswith"),
        (Login, "session__session_key__gte"),
    ],
)
def test_what_is_hidden_cannot_be_asked_for_in_the_address(admin, model, lookup):
    assert admin.get(list_address(model), {lookup: "3"}).status_code == 400


def test_what_is_hidden_cannot_be_searched_for_or_sorted_by():
    hidden = {"secret", "secrets", "seeds", "seed", "deal", "cards", "password", "session_key"}
    for model, shown in site._registry.items():
        columns = [
            getattr(getattr(shown, c, c), "admin_order_field", c) for c in shown.list_display
        ]
        filters = [spec[0] if isinstance(spec, tuple) else spec for spec in shown.list_filter]
        paths = (*shown.search_fields, *columns, *filters)
        assert not hidden & {part for path in paths for part in path.split("__")}, model


def test_no_session_key_is_shown_or_confirmed(admin):
    keys = list(Session.objects.values_list("pk", flat=True))
    listed = admin.get(list_address(Login)).text + admin.get(list_address(Login) + "?_popup=1").text
    assert "Shikues" in listed
    assert not any(key in listed for key in keys)
    for verb in ("change", "history"):
        assert admin.get(page_of(Login.objects.first(), verb)).url == reverse("admin:index")


def test_an_admin_at_a_table_reads_neither_its_spectators_nor_reports_about_it(world, admin):
    def readable():
        lists = (admin.get(list_address(model)).text for model in (ChatMessage, Report))
        return [
            word in Markup(text).text
            for word, text in zip((">aside", ">details"), lists, strict=True)
        ]

    assert readable() == [True, True]
    User.objects.filter(player=world.player.player).update(is_staff=True, is_superuser=True)
    admin.force_login(world.player.player.user)
    assert readable() == [False, False]


def test_the_way_in_is_the_sites_own_log_in(world, client):
    credentials = {"username": "Era", "login": "Era", "password": PASSWORD}
    assert client.post(reverse("admin:login"), credentials).url.startswith(reverse("account_login"))
    assert "_auth_user_id" not in client.session
    login, _ = client.get(list_address(Game), follow=True).redirect_chain[-1]
    assert client.post(login, credentials).url == list_address(Game)
    assert client.get(reverse("admin:password_change")).url == reverse("account_change_password")


def test_a_banned_admin_is_kept_out(world, admin):
    Sanction.objects.create(player=world.admin.player, kind="ban", given_at=timezone.now())
    assert admin.get(reverse("admin:index"), follow=True).status_code == 403
