import json
from dataclasses import replace
from functools import partial

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from django.utils.html import escape
from hypothesis import given
from hypothesis import strategies as st

from games.play.log import export_record
from games.play.models import Ending, Game
from games.ratings.models import Settlement
from games.ratings.rebuilding import rebuild
from games.ratings.settling import settle
from games.reviews.decisions import decisions_of
from games.rules import read_record, replay, write_record
from games.rules.malformed import Cause
from games.rules.scoring import side_scores
from games.transfer import choosing, importing, views
from games.transfer.faults import CAUSES
from murlan_site.management.protocols import LARGEST_BODY
from tests.play.games import person, together
from tests.play.latecomers import changed_hands
from tests.replays.logs import drawn, played, store
from tests.rules.samples import CASES, golden
from tests.rules.strategies import examples

pytestmark = pytest.mark.django_db

PAGE = "/games/import/"


def short(**changes):
    data = golden()
    first = data["hands"][0]
    return {**data, "hands": [{**first, "moves": first["moves"][:3]}], **changes}


def paste(client, data, **fields):
    text = data if isinstance(data, str) else json.dumps(data)
    return client.post(PAGE, {"record": text, **fields})


def upload(client, content):
    return client.post(PAGE, {"file": SimpleUploadedFile("game.json", content)})


def exported(client, response):
    return client.get(f"{response.url}record.json").json()


def gist(data):
    """All that a record says; the order of a play's cards says nothing."""
    record = read_record(data)
    moves = [(m.seat, m.action, set(m.cards)) for hand in record.hands for m in hand.moves]
    return record.rules, record.players, record.proof, [h.deal for h in record.hands], moves


def test_a_record_comes_back_as_it_went_in_and_never_counts(client):
    response = paste(client, golden())
    assert gist(exported(client, response)) == gist(golden())
    game = Game.objects.get()
    assert (game.kind, game.ending) == ("imported", Ending.WON)
    settle(game)
    assert rebuild() == 0
    assert not Settlement.objects.exists()


@pytest.mark.parametrize("seats", [2, 3])
def test_a_small_tables_record_comes_back_as_it_went_in(client, seats):
    data = write_record(played(3, fixed=True, seats=seats)) | {"bots": ["easy"] * seats}
    back = exported(client, paste(client, data))
    assert (gist(back), back["rules"], back["bots"]) == (gist(data), data["rules"], data["bots"])


def test_a_draw_in_a_file_crowns_nobody(client):
    page = client.get(upload(client, (json.dumps(write_record(drawn())) + "\n").encode() * 2).url)
    assert page.text.count(">Draw<") == 2
    assert "side won" not in page.text


def test_an_unfinished_record_without_a_proof_replays_and_gains_none(client):
    response = paste(client, short(deal_proof=None))
    assert client.get(response.url).status_code == 200
    assert "deal_proof" not in exported(client, response)
    assert Game.objects.get().ending == Ending.UNFINISHED


def test_a_file_from_notepad_is_read(client):
    text = json.dumps(short(), indent=4, ensure_ascii=False).replace("\n", "\r\n")
    response = upload(client, text.encode("utf-16"))
    assert gist(exported(client, response)) == gist(short())


def test_names_are_bounded_and_cannot_steer_text(client):
    response = paste(client, short(players=["A\u202ena\0", "x" * 999, "C\u0327elik\n B", "\u200f"]))
    assert exported(client, response)["players"] == ["Ana", "x" * 24, "Çelik B", "#4"]


def test_a_fault_names_hand_move_and_cause_and_the_text_is_kept(client):
    data = short()
    moves = data["hands"][0]["moves"]
    moves[0] = {"seat": moves[0]["seat"], "action": "pass"}
    name = data["players"][moves[0]["seat"]]
    response = paste(client, data)
    assert response.context["error"] == f"Hand 1, move 1: {name}. Whoever leads cannot pass."
    assert escape(json.dumps(data)) in response.text
    assert not Game.objects.exists()


def test_a_changed_deal_is_refused(client):
    data = short()
    one, other, *_ = data["hands"][0]["deal"]
    one[-1], other[-1] = other[-1], one[-1]
    assert "Hand 1: The deal does not follow" in paste(client, data).context["error"]


def test_every_cause_has_words():
    assert set(CAUSES) == set(Cause)


def test_each_faulty_case_is_refused_at_its_place():
    for line in CASES.splitlines():
        expected = json.loads(line)["expect"]
        if not expected["ok"]:
            with pytest.raises(importing.RefusedError) as refusal:
                importing.check(importing.entries_in(line)[0])
            if expected["move"]:
                assert "Hand {hand}, move {move}:".format(**expected) in str(refusal.value)


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        pytest.param("", 422, "Paste a record", id="empty"),
        pytest.param("[" * 5000, 422, "nested too deeply", id="deep"),
        pytest.param('{"format": ', 422, "stops before", id="cut"),
        pytest.param(short(note="x" * 2**20), 422, "1 MB", id="large"),
        pytest.param("x" * 3_000_000, 413, "2.5 MB", id="huge"),
        pytest.param("\n" * 2_000_000, 422, "1 MB", id="blank"),
        pytest.param("murlan-record\n" * 501, 422, "500 records", id="many"),
        pytest.param('{"hands": [{"moves": [{}, ?', 422, "character 27. Hand 1, move 2", id="json"),
        pytest.param(short(hands=[]), 422, "no hands", id="no hands"),
        pytest.param(short(hands=short()["hands"] * 101), 422, "100 hands", id="long"),
        pytest.param(short(rules={"target": 10**30}), 422, "9999", id="target"),
        pytest.param(short(rules={"hands": 10**30}), 422, "100 hands", id="length"),
        pytest.param(short(rules={"hands": -1}), 422, "0 or a positive", id="negative"),
        pytest.param(short(rules={"seats": 5}), 422, "2, 3 or 4, not 5", id="seats"),
        pytest.param(short(rules={"seats": 3}), 422, "list of 3 names", id="names"),
        pytest.param(short(rules={"seats": 3}, players=[*"abc"]), 422, "0 to 2, not 3", id="seat"),
        pytest.param(
            short(deal_proof=golden()["deal_proof"] | {"secret": "a\0"}), 422, "null", id="null"
        ),
    ],
)
def test_what_is_out_of_bounds_is_refused_in_words(client, data, status, words):
    response = paste(client, data)
    assert response.status_code == status
    assert words in response.context["error"]


def test_too_long_a_text_is_refused_in_words_however_it_is_sent(client):
    form = "application/x-www-form-urlencoded"
    assert client.post(PAGE, "record=" + "x" * 3_000_000, content_type=form).status_code == 413


def listed(client, *lines):
    return client.get(upload(client, "\n".join(lines).encode()).url)


def choose(client, page, number):
    return client.post(PAGE, {"kept": page.context["token"], "number": number})


def test_a_file_of_several_games_lists_names_and_scores_and_is_sent_once(client):
    page = listed(client, *(json.dumps(golden() | {"players": [name] * 4}) for name in "ABC"))
    end = replay(read_record(golden())).game
    sides = page.context["choices"][2].sides
    assert [side.score for side in sides] == list(side_scores(end.scores, end.rules))
    assert "<bdi>C</bdi>" in page.text
    assert not Game.objects.exists()
    assert [exported(client, choose(client, page, n))["players"][0] for n in (3, 2)] == ["C", "B"]


@pytest.mark.parametrize("number", ["4", "0", "", "x", "51"])
def test_a_choice_never_falls_back_to_another_game(client, number):
    page = listed(client, *[json.dumps(short())] * 3)
    assert choose(client, page, number).status_code == 422
    assert not Game.objects.exists()


def test_a_good_record_opens_beside_a_broken_one_which_can_be_mended(client):
    good = json.dumps(short())
    page = listed(client, good[:-1], good)
    assert f"Line 1, character {len(good)}. The JSON stops" in page.text
    assert choose(client, page, 2).status_code == 302
    assert choose(client, page, 1).context["text"] == good[:-1]


def test_a_kept_file_is_forgotten_after_an_hour(client):
    page = listed(client, *[json.dumps(short())] * 2)
    assert not Session.objects.filter(pk=page.context["token"]).exists()
    Session.objects.update(expire_date=F("expire_date") - choosing.KEPT_FOR)
    assert "choose it again" in choose(client, page, 1).context["error"]


@pytest.mark.slow
def test_an_export_of_500_games_imports(client):
    # Longer than the usual free-for-all, which has 720 moves.
    record = export_record(store(played(hands=14, target=99)))
    assert sum(len(hand["moves"]) for hand in record["hands"]) > 900
    lines = [
        json.dumps(record | {"players": [f"P{number}"] * 4}, separators=(",", ":"))
        for number in range(1, importing.MOST_RECORDS + 1)
    ]
    assert sum(map(len, lines)) < importing.LARGEST_FILE < LARGEST_BODY
    last = client.get(upload(client, "\n".join(lines).encode()).url + "&from=451")
    assert [choice.number for choice in last.context["choices"]] == list(range(451, 501))
    assert exported(client, choose(client, last, 500))["players"][0] == "P500"


def noted():
    data = short(started_at="2026-03-01T20:00:00+00:00", bots=[None, "expert", None, "easy"])
    notes = zip(data["hands"][0]["moves"], ["clock", "bot", "player"], [0, 1500, 4000], strict=True)
    for move, by, ms in notes:
        move |= {"by": by, "ms": ms}
    return data


def notes_of(data):
    moves = [(move.get("by"), move.get("ms")) for hand in data["hands"] for move in hand["moves"]]
    return data.get("started_at"), data.get("bots"), moves


def test_an_import_keeps_who_made_each_move_and_when(client):
    response = paste(client, noted())
    assert notes_of(exported(client, response)) == notes_of(noted())
    page = client.get(response.url).text
    assert 'data-by="clock"' in page
    assert "2.5 s" in page


def test_an_import_invents_no_movers_or_times(client):
    response = paste(client, short())
    assert notes_of(exported(client, response)) == (None, None, [(None, None)] * 3)
    assert "data-seconds" not in client.get(response.url).text
    assert decisions_of(Game.objects.get())


@pytest.mark.parametrize(
    "value", [-1, 10**30, 1.5, True, [], {}, "0001-01-01T00:00+23:00", [{}] * 4]
)
def test_notes_that_make_no_sense_are_passed_over(client, value):
    data = short(started_at=value, bots=value)
    for move in data["hands"][0]["moves"]:
        move |= {"by": value, "ms": value}
    assert notes_of(exported(client, paste(client, data))) == (None, None, [(None, None)] * 3)


def test_forty_people_behind_one_address_each_import_a_game_from_a_file():
    for _ in range(40):
        client = Client(REMOTE_ADDR="203.0.113.5")
        assert choose(client, listed(client, *[json.dumps(short())] * 2), 2).status_code == 302


def test_a_large_file_counts_as_an_attempt_for_each_megabyte(monkeypatch):
    monkeypatch.setattr(views, "ATTEMPTS", replace(views.ATTEMPTS, most=3))
    client = Client(REMOTE_ADDR="203.0.113.5")
    assert [upload(client, text).status_code for text in (b"x" * 2_000_000, b"x")] == [422, 429]


@pytest.mark.django_db(transaction=True)
def test_imports_at_one_moment_do_not_pass_the_limit(monkeypatch):
    monkeypatch.setattr(views, "IMPORTS", replace(views.IMPORTS, most=3))
    clients = [Client(REMOTE_ADDR="203.0.113.5") for _ in range(8)]
    answers = together(*(partial(paste, client, short()) for client in clients))
    assert sorted(answer.status_code for answer in answers) == [302] * 3 + [429] * 5
    assert Game.objects.count() == 3


def test_imports_are_limited_by_address_and_the_text_is_kept():
    client = Client(REMOTE_ADDR="203.0.113.5")
    for _ in range(views.IMPORTS.most - 1):
        views.IMPORTS.spend("203.0.113.5")
    assert paste(client, short()).status_code == 302
    refused = paste(client, short())
    assert (refused.status_code, json.loads(refused.context["text"])) == (429, short())


def test_the_form_needs_its_token():
    assert paste(Client(enforce_csrf_checks=True), short()).status_code == 403


@examples(40)
@given(st.integers(0, 1200), st.integers(0, 4), st.binary(max_size=6))
def test_no_damage_to_a_file_breaks_the_page(place, cut, noise):
    content = json.dumps(short()).encode()
    response = upload(Client(), content[:place] + noise + content[place + cut :])
    assert response.status_code in (302, 422)


@examples(40)
@given(
    st.sampled_from(["players", "rules", "hands", "version", "deal_proof"]),
    st.lists(st.text(st.characters()), min_size=4, max_size=4) | st.integers() | st.none(),
)
def test_no_value_breaks_the_page_or_the_replay(key, value):
    response = Client().post(PAGE, {"record": json.dumps(short(**{key: value}))}, follow=True)
    assert response.status_code in (200, 422)


def test_who_held_a_seat_from_when_survives_export_and_import(client):
    game = changed_hands(person(), person("Ben"))
    data, bot = export_record(game), game.seats.get(replaced=True).name
    after = len(data["hands"][0]["moves"]) + 8
    assert data["holders"][:2] == [
        [{"name": "Ana", "after": 0}],
        [{"name": bot, "after": 0, "bot": "medium"}, {"name": "Ben", "after": after}],
    ]
    assert replay(read_record(data)).game.winners
    assert paste(client, data).status_code == 302
    imported = Game.objects.latest("pk")
    again = export_record(imported)
    assert [again[key] for key in ("holders", "players", "bots")] == [
        data[key] for key in ("holders", "players", "bots")
    ]
    assert len(decisions_of(imported)) == len(decisions_of(game))


def test_a_record_whose_seats_never_changed_hands_has_no_holders():
    assert "holders" not in export_record(store(played(1)))


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("B", "“holders” must have 4 lists, one a seat"),
        ([], "of 1 to 100 holders"),
        ([{"name": "B", "after": 0}] * 101, "of 1 to 100 holders"),
        (["B"], "“holders”, seat 1, holder 1: “name” must be text."),
        ([{"name": "B", "after": 1}], "holder 1: “after” must be 0"),
        ([{"name": "X"}, {"name": "B"}], "holder 2: “after” must be a number of moves from 0 to 3"),
        ([{"name": "X"}, {"name": "B", "after": 4}], "from 0 to 3"),
        ([{"name": "X"}, {"name": "B", "after": True}], "from 0 to 3"),
        ([{"name": "X"}, {"name": "Y", "after": 2}, {"name": "B", "after": 1}], "from 2 to 3"),
        ([{"name": "X"}], "holder 1: A seat’s last holder must have its name in “players”."),
    ],
)
def test_malformed_holders_are_refused_with_their_place(client, line, error):
    holders = [[{"name": "A"}], line, [{"name": "C"}], [{"name": "D"}]]
    response = paste(client, short(players=list("ABCD"), holders=holders))
    assert response.status_code == 422
    assert error in response.text
