import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.html import escape
from hypothesis import given
from hypothesis import strategies as st

from games.play.models import Ending, Game
from games.ratings.models import Settlement
from games.ratings.rebuilding import rebuild
from games.ratings.settling import settle
from games.rules import read_record
from games.rules.malformed import Cause
from games.transfer import importing, views
from games.transfer.faults import CAUSES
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
                importing.import_record(line, None, None)
            if expected["move"]:
                assert "Hand {hand}, move {move}:".format(**expected) in str(refusal.value)


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        pytest.param("", 422, "Paste a record", id="empty"),
        pytest.param("[" * 5000, 422, "nested too deeply", id="deep"),
        pytest.param('{"format": ', 422, "stops before", id="cut"),
        pytest.param(short(note="x" * 2**20), 422, "1 MB", id="large"),
        pytest.param("x" * 3_000_000, 413, "1 MB", id="huge"),
        pytest.param(short(hands=[]), 422, "no hands", id="no hands"),
        pytest.param(short(hands=short()["hands"] * 101), 422, "100 hands", id="long"),
        pytest.param(short(rules={"target": 10**30}), 422, "9999", id="target"),
        pytest.param(
            short(deal_proof=golden()["deal_proof"] | {"secret": "a\0"}), 422, "null", id="null"
        ),
    ],
)
def test_what_is_out_of_bounds_is_refused_in_words(client, data, status, words):
    response = paste(client, data)
    assert response.status_code == status
    assert words in response.context["error"]


def test_of_several_records_the_visitor_chooses_one(client):
    text = "\n".join(json.dumps(short(players=[name] * 4)) for name in "ABC")
    assert "from 1 to 3" in paste(client, text).context["error"]
    assert paste(client, text, number="4").status_code == 422
    assert exported(client, paste(client, text, number="2"))["players"][0] == "B"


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
