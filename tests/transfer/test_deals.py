from collections import Counter

import pytest
from django.test import Client

from games.lobby import tables
from games.play.log import export_record
from games.play.models import Game, Hand
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rules import DECK, DealProof, read_record, replay
from tests.play.games import NOW, play_until, row
from tests.rooms.rooms import finished_room, guest_at, press, waiting_room

pytestmark = pytest.mark.django_db

SEEDS = tuple(digit * 32 for digit in "abcd")


def panel(game):
    return Client().get(f"/games/{game.public_id}/").text


def test_seeds_change_the_deal_and_end_up_in_the_record():
    code, players = waiting_room(2)
    Room.objects.update(rules={"target": 3})
    commitment = load_room(code).commitment
    for player, seed in zip(players, SEEDS, strict=False):
        api.add_seed(code, player.pk, commitment, seed)
    api.start(code, players[0].pk, NOW)
    game = row(play_until(load_room(code).game))
    record = read_record(export_record(game))
    assert (record.proof.commitment, record.proof.seeds) == (commitment, SEEDS[:2])
    assert record.hands[0].deal != DealProof(secret=game.secret, seeds=SEEDS[:1]).deal(1)
    assert replay(record).fault is None
    assert "own check found nothing wrong" in panel(game)


def test_a_changed_deal_fails_in_the_panel():
    finished_room()
    hand = Hand.objects.get(number=1)
    hand.deal[0][0], hand.deal[1][0] = hand.deal[1][0], hand.deal[0][0]
    hand.save()
    assert "The deal of hand 1 does not follow" in panel(Game.objects.get())


def test_a_rematch_has_a_new_secret_and_only_seeds_that_were_sent_for_it():
    code, players = finished_room(3)
    room = load_room(code)
    api.add_seed(code, players[0].pk, room.commitment, SEEDS[0])
    api.add_seed(code, players[1].pk, room.game.proof.commitment, SEEDS[1])
    api.add_seed(code, players[2].pk, room.commitment, "free\ntext")
    for player in players:
        api.ask_rematch(code, player.pk, NOW)
    proof = load_room(code).game.proof
    assert proof.commitment == room.commitment != room.game.proof.commitment
    assert proof.seeds == SEEDS[:1]
    assert set(Room.objects.get().seats.values_list("seed", flat=True)) == {""}


def test_practice_keeps_the_home_pages_commitment_once(client):
    offer = client.get("/").context["offer"]
    code = press(client, "/practice/", offer=offer.token, seed=SEEDS[0])
    first = load_room(code).game.proof
    assert (first.commitment, first.seeds) == (offer.commitment, SEEDS[:1])
    again = press(client, "/practice/", offer=offer.token, seed=SEEDS[0], give_up=code)
    assert load_room(again).game.proof.secret != first.secret


def test_the_warning_about_another_seat_does_not_spend_the_offer():
    client, _, old = guest_at("/practice/")
    offer = tables.new_offer()
    fields = client.post("/practice/", {"offer": offer.token, "seed": SEEDS[0]}).context["fields"]
    proof = load_room(press(client, "/practice/", give_up=old, **fields)).game.proof
    assert (proof.commitment, proof.seeds) == (offer.commitment, SEEDS[:1])


def test_a_quick_table_that_fills_has_all_four_seeds():
    codes = [guest_at("/play/", seed=seed)[2] for seed in SEEDS]
    assert load_room(codes[0]).game.proof.seeds == SEEDS


@pytest.mark.parametrize("path", ["/rooms/", "/practice/"])
def test_a_room_shows_the_commitment_and_no_secret(path):
    client, _, code = guest_at(path)
    secrets = [*Game.objects.values_list("secret", flat=True), Room.objects.get().secret]
    html = client.get(f"/r/{code}/").text
    assert DealProof(secret=secrets[0]).commitment in html
    assert not any(secret in html.replace(" ", "") for secret in secrets)


def test_a_browsers_seed_alone_spreads_every_card_evenly_over_the_seats():
    deals = 800
    seen = Counter(
        (card, seat)
        for number in range(deals)
        for seat, cards in enumerate(DealProof(secret="", seeds=(f"{number:032x}",)).deal(1))
        for card in cards
    )
    due = [deals * size / 54 for size in (14, 14, 13, 13)]
    spread = sum((seen[card, n] - due[n]) ** 2 / due[n] for card in DECK for n in range(4))
    # Chi-squared with about 160 degrees of freedom; these are its 0.1% tails.
    assert 110 < spread < 225
