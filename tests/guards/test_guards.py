"""Rules that hold on every route and socket message. One walk over them all serves every test."""

import re
from collections import defaultdict
from functools import cache
from types import SimpleNamespace
from unittest import mock

import pytest
from django.core.cache import cache as limits
from django.urls import reverse
from django.utils.html import escape

from accounts.admin_site import list_address
from accounts.handles import handle_of
from games.live.sockets.actions import ACTIONS
from games.live.sockets.advice import QUESTIONS
from games.live.sockets.consumer import PEOPLE_QUESTIONS
from games.tournaments.models import Round, Tournament
from tests.guards import sockets
from tests.guards.markup import Markup
from tests.guards.routes import Asker, Request, requests_to
from tests.guards.who_may import ROLES, ROUTES, SOCKET
from tests.guards.world import MARKUP, NAMED, OVERRIDE, TYPED, begin, build, undone

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.filterwarnings("ignore:StreamingHttpResponse"),
    pytest.mark.slow,
]

POLICY = (
    "default-src 'self'; img-src 'self' data:; connect-src 'self'{socket}; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
parsed = cache(Markup)


@pytest.fixture(scope="module")
def walked(django_db_setup, django_db_blocker):
    limits.clear()
    healthy = mock.patch("games.live.running.is_running", return_value=True)
    with django_db_blocker.unblock(), undone(), healthy:
        world = build()
        exchanges = sockets.walk(world)
        begin(world)
        asker, requests = Asker(world), list(requests_to(world))
        answers = asker.walk(requests)
        acted = {answer.path: answer.role for answer in answers if answer.had_effect}
        return SimpleNamespace(
            exchanges=exchanges,
            answers=answers,
            pages=[a for a in (*answers, *_other_pages(world, asker, requests)) if a.html],
            forged=[
                asker.ask(request, acted.get(request.path, "admin"), "POST", token=False)
                for request in requests
            ],
            secrets=world.tournament.last_round().secrets,
            code=world.tournament.code,
            organising=_organisers_acts(world, asker),
            club_only=_as_a_clubs_tournament(world, requests),
        )


def _organisers_acts(world, asker):
    run, people = (
        reverse(f"tournament_{p}", args=[world.tournament.code]) for p in ("run", "people")
    )
    forms = [{"start": 2}, {"add_time": 2}, {"pause": "yes"}, {"end": ""}, {"notice": ""}]
    requests = [Request(str(form), run, form) for form in forms]
    requests.append(Request("forgive", people, {"forgive": world.single.pk}))
    return [asker.ask(request, role, "POST") for request in requests for role in ROLES]


def _as_a_clubs_tournament(world, requests):
    code = world.tournament.code
    own = [one for one in requests if one.path.startswith(f"/tournaments/{code}/")]
    report = reverse("report", args=[handle_of(world.player.player.pk)]) + f"?tournament={code}"
    with undone():
        Tournament.objects.update(club=world.club)
        return Asker(world).walk([*own, Request("report", report, {"complaint": "name"})])


def _other_pages(world, asker, requests):
    """What the same routes show for other things, to other people, and to htmx."""
    ended, imported = world.ended.public_id, world.imported.public_id
    table = world.tournament_table
    sealed = (table, table.game, table.game.hands.get(), *Round.objects.all())
    paths = [
        *(f"{list_address(type(row))}{row.pk}/change/" for row in sealed),
        *(reverse(route, args=[table.code]) for route in ("room", "moderation_room")),
        *(reverse(route, args=[table.game.public_id]) for route in ("replay", "record")),
        reverse("room", args=[world.waiting]),
        reverse("room", args=[world.locked]),
        reverse("replay", args=[imported]),
        reverse("review", args=[ended]),
        reverse("profile", args=[world.player.player.name]),
        reverse("moderation_room", args=[world.waiting]),
        reverse("moderation_search") + "?q=xss",
        reverse("leaderboard") + "?period=month",
        reverse("report", args=[handle_of(world.guest.player.pk)]) + f"?room={world.table}",
        reverse("admin:accounts_user_change", args=[world.culprit.player.user_id]),
        "/no-such-page/",
        "/admin/play/game/?secret=0",
    ]
    for path in paths:
        yield asker.ask(Request("", path, {}), "admin")
    for request in requests:
        if request.row != "admin":
            yield asker.ask(request, "culprit")
            yield asker.ask(request, "moderator", headers={"HX-Request": "true"})
    for route in ("home", "avoided"):
        yield asker.ask(Request("", reverse(route), {}), "outsider")
    for role in ("guest", "player"):
        yield asker.ask(Request("", reverse("quick_play"), {}), role, "POST")


def _differences(table, done):
    found = {(name, role): "".join(sorted(marks)) or "-" for (name, role), marks in done.items()}
    return [
        f"{name} as {role}: the table says {table[name][role]}, the site {marks}"
        for (name, role), marks in found.items()
        if table[name][role] != marks
    ]


def test_everyone_may_do_what_the_table_says_and_no_more(walked):
    assert {answer.row for answer in walked.answers} == ROUTES.keys()
    assert SOCKET.keys() == ACTIONS | QUESTIONS | PEOPLE_QUESTIONS
    assert {exchange.action for exchange in walked.exchanges} == SOCKET.keys()

    pages, messages = defaultdict(set), defaultdict(set)
    for answer in walked.answers:
        worked = answer.status == 200 if answer.method == "GET" else answer.had_effect
        pages[answer.row, answer.role] |= {answer.method[0]} if worked else set()
    for sent in walked.exchanges:
        answered = sent.action not in ACTIONS and not sent.refused
        messages[sent.action, sent.role] |= {"A"} if sent.changed else {"Q"} if answered else set()
    wrong = _differences(ROUTES, pages) + _differences(SOCKET, messages)
    assert not wrong, "\n".join(wrong)


def test_no_route_tells_an_outsider_of_a_club(walked):
    """But for the page behind a link that works, which names it outside its preview."""
    members = ("guest", "player", "banned", "moderator", "admin")
    seen = [a for a in walked.answers if a.role not in members and a.method == "GET"]
    told = {
        a.row for a in seen if "club" in re.findall(rf"{re.escape(escape(MARKUP))}(\w+)", a.body)
    }
    assert told == {"club_link", "club_claim"}
    assert not [str(a) for a in seen if a.html and MARKUP + "club" in parsed(a.html).preview]


def test_only_its_organiser_runs_a_tournament(walked):
    acted = {(answer.row, answer.role) for answer in walked.organising if answer.had_effect}
    assert acted == {(answer.row, "player") for answer in walked.organising}


def test_a_clubs_tournament_is_the_same_for_its_people_and_missing_for_anyone_else(walked):
    members = ("guest", "player", "banned")
    done = defaultdict(set)
    for answer in walked.club_only:
        worked = answer.status == 200 if answer.method == "GET" else answer.had_effect
        if answer.role not in members:
            assert not worked, str(answer)
            assert "xss=1" not in answer.body.partition("<main")[2], str(answer)
            assert answer.status in (404, 405), str(answer)
        elif answer.row != "report" or answer.role != "player":  # Nobody reports themselves.
            done[answer.row, answer.role] |= {answer.method[0]} if worked else set()
    assert {row for row, _ in done} > {"tournament", "tournament_csv", "report"}
    assert _differences(ROUTES, done) == []


def test_no_other_route_tells_a_tournaments_code_to_someone_with_no_part_in_it(walked):
    strangers = [a for a in walked.answers if a.role in ("anonymous", "spectator")]
    assert [str(a) for a in strangers if walked.code in a.body and walked.code not in a.path] == []


def test_no_answer_has_a_secret_of_a_running_round(walked):
    assert len(walked.secrets) == 2
    answers = (*walked.answers, *walked.pages)
    assert [str(a) for a in answers if any(secret in a.body for secret in walked.secrets)] == []


def test_no_get_writes_to_the_database(walked):
    gets = (answer for answer in (*walked.answers, *walked.pages) if answer.method == "GET")
    assert {str(answer): answer.writes for answer in gets if answer.writes} == {}


def test_no_route_takes_a_post_without_a_csrf_token(walked):
    taken = [a for a in walked.forged if "403_csrf.html" not in a.templates or a.had_effect]
    assert list(map(str, taken)) == []


def test_every_page_has_the_strict_policy(walked):
    assert {answer.status for answer in walked.pages} >= {200, 400, 403, 404}
    policy = POLICY.format(socket=" ws://testserver")
    assert [str(answer) for answer in walked.pages if answer.policy != policy] == []


def test_the_refusal_of_an_unknown_host_has_the_policy_too(client):
    response = client.get("/", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400
    assert response["Content-Security-Policy"] == POLICY.format(socket="")


def test_every_page_but_the_admin_and_a_projector_leads_to_the_main_pages(walked):
    main = {"/", "/clubs/", "/games/", "/leaderboard/", "/your-games/"}
    whole = [a for a in walked.pages if "<html" in a.html and not a.path.startswith("/admin/")]
    whole = [answer for answer in whole if "tournaments/projector.html" not in answer.templates]
    assert {answer.status for answer in whole} >= {200, 403, 404}
    for answer in whole:
        header = re.search(r'<header class="masthead">.*?</header>', answer.html, re.DOTALL)
        assert header, str(answer)
        links = [attrs for tag, attrs in parsed(header[0]).elements if tag == "a"]
        assert main <= {link["href"] for link in links}, str(answer)
        current = {link["href"] for link in links if link.get("aria-current") == "page"}
        assert current == main & {answer.path.partition("?")[0]}, str(answer)


def _shown(walked):
    """All the HTML that anyone was sent, by where."""
    frames = {f"{sent.action} as {sent.role}": sent.html for sent in walked.exchanges}
    return [*((str(answer), answer.html) for answer in walked.pages), *frames.items()]


def test_no_page_or_frame_has_inline_script_style_or_handlers(walked):
    assert {
        where: code for where, html in _shown(walked) if (code := parsed(html).inline_code)
    } == {}


def test_markup_that_people_type_stays_text_on_every_page_and_frame(walked):
    assert {where: made for where, html in _shown(walked) if (made := parsed(html).injected)} == {}


def test_no_direction_override_reaches_a_page_or_frame(walked):
    assert [where for where, html in _shown(walked) if OVERRIDE in html] == []


def test_what_was_typed_can_be_read_as_it_was_typed(walked):
    """Or else the two tests above could pass on pages that show none of it."""

    def unread(labels, texts):
        text = " ".join(texts)
        return [label for label in labels if MARKUP + label not in text]

    def pages(*, admin):
        chosen = (page for page in walked.pages if page.path.startswith("/admin/") == admin)
        return (parsed(page.html).text for page in chosen)

    frames = (parsed(sent.html).text for sent in walked.exchanges)
    previews = (parsed(page.html).preview for page in walked.pages)
    assert unread(TYPED + NAMED, pages(admin=False)) == []
    assert unread(TYPED + NAMED, pages(admin=True)) == []
    assert unread(("Host", "Guest", "Culprit", "chat", "aside", "notice", "reason"), frames) == []
    assert unread(("Host", "Culprit", "seat"), previews) == []


@pytest.mark.parametrize("name", [f"{MARKUP}Ana", f"Ana{OVERRIDE}nA"])
def test_no_form_takes_a_name_with_markup_or_an_override(client, name):
    guest = client.post(reverse("choose_name"), {"name": name})
    member = client.post(reverse("account_signup"), {"username": name, "password1": "a long one"})
    assert list(guest.context["form"].errors) == ["name"]
    assert list(member.context["form"].errors) == ["username"]
    assert Markup(guest.text + member.text).injected == []


def test_no_bio_is_saved_with_an_override(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("Ana"))
    response = client.post(reverse("account_settings"), {"bio": f"Hello {OVERRIDE}dlrow"})
    assert list(response.context["form"].errors) == ["bio"]
