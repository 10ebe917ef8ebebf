from dataclasses import replace
from functools import partial

import pytest
from django.db import transaction

from games.play.attendance import refresh_seats
from games.play.deadlines import serve_deadline
from games.play.lifecycle import deal_next_hand
from games.play.log import DamagedError
from games.play.models import Ending, Move, Mover
from games.play.moves import record_move
from games.rules import Action, Phase, Reason
from tests.play.games import (
    NOW,
    closed,
    hand_is_over,
    later,
    new_game,
    own_move,
    play_until,
    replayed,
    row,
    step,
    stored,
    together,
    turn_of,
)
from tests.rules.tables import move

# Snapshots are cached only by a real commit.
pytestmark = pytest.mark.django_db(transaction=True)


def make(game, chosen, **options):
    return record_move(game.id, game.seq, chosen, by=Mover.PLAYER, now=NOW, **options)


def test_the_stored_log_replays_to_the_live_state_all_through_a_game():
    game = new_game(people=2, target=7, teams=True)
    while not game.ending:
        game = step(game)
        if game.seq % 10 == 0 or game.state.phase is not Phase.PLAY:
            assert replayed(game) == game.state
    assert game.state.hand_number > 1
    assert list(row(game).moves.values_list("seq", flat=True)) == list(range(1, game.seq + 1))
    assert (row(game).ending, row(game).deadline) == (Ending.WON, None)


def test_a_process_without_the_cached_game_rebuilds_the_same_one():
    game = play_until(new_game(people=2), lambda game: game.seq == 20)
    game = play_until(game, turn_of(0))
    game = serve_deadline(game.id, game.deadline)
    refresh_seats(game.id)
    assert stored(game) == replace(game, revision=game.revision + 1)


def test_one_person_and_three_bots_keep_their_seats_and_exchange_in_the_next_hand():
    first_hand = new_game(people=1)
    over = play_until(first_hand, hand_is_over)
    first, *_, last = over.state.results[0].places
    deal = over.proof.deal(2)

    playing = play_until(over, lambda game: game.state.phase is Phase.PLAY)

    assert playing.seats == first_hand.seats
    highest, back = playing.state.hand.exchange.gifts
    assert highest.rank is max(deal[last]).rank
    assert playing.state.hand.held[last] == set(deal[last]) - {highest} | {back}
    assert playing.state.hand.held[first] == (set(deal[first]) | {highest}) - {back}
    assert playing.state.turn == last


def test_the_automatic_gift_is_the_sites_move_and_no_timeout():
    over = play_until(new_game(), hand_is_over)
    dealt = step(over)
    gift = row(dealt).moves.last()
    assert (gift.action, gift.by, gift.hand_number) == (Action.GIVE, Mover.SITE, 2)
    assert [seat.timeouts for seat in dealt.seats] == [0, 0, 0, 0]


def test_a_hand_is_dealt_once_and_only_between_hands():
    game = new_game()
    assert deal_next_hand(game.id, game.seq, NOW) == game
    over = play_until(game, hand_is_over)
    assert deal_next_hand(over.id, over.seq - 1, NOW) == over
    together(*[partial(deal_next_hand, over.id, over.seq, NOW)] * 3)
    assert row(game).hands.count() == 2


def test_an_illegal_move_gets_its_reason_and_changes_nothing():
    game = new_game()
    outcome = make(game, move(game.state.turn, "pass"))
    assert outcome.refusal.reason is Reason.MUST_LEAD
    assert stored(game) == game
    assert not Move.objects.exists()


def test_a_pass_from_a_turn_ago_is_refused_although_it_would_be_legal_now():
    old = step(new_game())
    seat = old.state.turn
    game = play_until(step(old), lambda game: game.state.turn == seat and game.state.hand.pile)

    assert make(old, move(seat, "pass")).stale
    assert stored(game) == game
    assert make(game, move(seat, "pass")).made


def test_a_play_at_the_instant_the_clock_fires_records_exactly_one_move():
    game = new_game()
    for _ in range(6):
        played, fired = together(
            partial(
                record_move, game.id, game.seq, own_move(game), by=Mover.PLAYER, now=game.deadline
            ),
            partial(serve_deadline, game.id, game.deadline),
        )
        (made,) = Move.objects.filter(seq__gt=game.seq)
        assert made.by == (Mover.PLAYER if played.made else Mover.CLOCK)
        assert played.game == fired == stored(game)
        game = play_until(fired, lambda game: game.waits_for_person)
    assert replayed(game) == game.state


def test_a_move_whose_transaction_fails_is_forgotten_by_the_cache_too():
    game = new_game()
    with transaction.atomic():
        assert make(game, own_move(game)).made
        transaction.set_rollback(True)
    assert stored(game) == game


def test_a_closed_game_takes_no_move_and_keeps_its_first_ending():
    game = new_game()
    first = closed(game, Ending.IDLE)
    assert make(game, own_move(game)).refusal.reason is Reason.GAME_OVER
    assert closed(game, Ending.DESERTED, later(hours=1)) == first
    assert (row(game).ended_at, row(game).deadline) == (NOW, None)


def test_a_log_that_breaks_the_rules_is_reported_with_its_place():
    game = step(step(new_game()))
    Move.objects.filter(seq=1).update(action=Action.PASS, cards="")
    refresh_seats(game.id)
    with pytest.raises(DamagedError, match="hand 1, move 1: must_lead"):
        stored(game)


def test_a_snapshots_repr_holds_neither_cards_nor_the_secret():
    game = new_game()
    assert game.proof.secret not in repr(game)
    assert "10H" not in repr(game)
