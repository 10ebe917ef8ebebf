import pytest
from django.test import Client

from games.bots.judging import Verdict
from games.play.attendance import set_attendance
from games.play.deadlines import serve_deadline
from games.play.models import Attendance, Move
from games.reviews import report, requesting, runner
from games.reviews.decisions import decisions_of
from games.reviews.models import Review
from games.reviews.requesting import Obstacle, ask_for_review
from games.rules import View
from tests.play.games import NOW, later, new_game, person, play_until, row, stored
from tests.play.latecomers import changed_hands
from tests.profiles.pages import browser_of

pytestmark = pytest.mark.django_db(transaction=True)


def ended_game(target=1):
    return row(play_until(new_game(target=target, teams=False)))


def finish_all():
    Review.objects.update(finished_at=NOW)


def test_decisions_name_their_moves_and_hold_only_the_seats_view():
    game = ended_game(target=4)
    decisions = decisions_of(game)
    assert {decision.hand for decision in decisions} == set(
        game.hands.values_list("number", flat=True)
    )
    for decision in decisions:
        logged = game.moves.filter(hand_number=decision.hand)[decision.move - 1]
        assert set(logged.cards.split()) == {card.code for card in decision.made.cards}
        assert type(decision.view) is View
        assert (decision.view.seat, len(decision.view.moves)) == (logged.seat, decision.move - 1)


def test_a_move_by_the_clock_is_not_held_against_the_player():
    game = new_game(target=1)
    game = row(play_until(serve_deadline(game.id, game.deadline)))
    assert decisions_of(game)[0].move > 1
    Move.objects.filter(seq=1).update(by="player")
    assert decisions_of(game)[0].move == 1


def test_a_stand_ins_moves_are_not_either_but_a_bots_own_are():
    game = new_game(people=2, target=1)
    set_attendance(game.id, game.seats[1].player_id, Attendance.LEFT, NOW)
    game = row(play_until(stored(game)))
    assert {decision.made.seat for decision in decisions_of(game)} == {0, 2, 3}


def test_an_unreadable_log_has_nothing_to_review():
    game = ended_game()
    Move.objects.filter(seq=3).update(cards="ZZ")
    assert ask_for_review(game, person(), NOW) is Obstacle.NOTHING


def test_a_game_is_reviewed_once_whoever_asks():
    game = ended_game()
    assert [ask_for_review(game, person(), NOW) for _ in range(2)] == [None, None]
    assert Review.objects.get().decisions == len(decisions_of(game))


def test_a_person_has_one_review_at_a_time_and_so_many_a_day(monkeypatch):
    monkeypatch.setattr(requesting, "MOST_A_DAY", 2)
    zana, (first, second, third) = person(), (ended_game() for _ in range(3))
    ask_for_review(first, zana, NOW)
    assert ask_for_review(second, zana, NOW) is Obstacle.ONE_AT_A_TIME
    finish_all()
    assert ask_for_review(second, zana, NOW) is None
    finish_all()
    assert ask_for_review(third, zana, later(hours=23)) is Obstacle.ENOUGH_TODAY
    assert ask_for_review(third, zana, later(hours=25)) is None


def test_a_full_queue_takes_no_more(monkeypatch):
    monkeypatch.setattr(requesting, "MOST_WAITING", 1)
    ask_for_review(ended_game(), person(), NOW)
    assert ask_for_review(ended_game(), person(), NOW) is Obstacle.BUSY


def test_a_review_resumes_after_its_last_stored_judgement():
    ask_for_review(ended_game(), person(), NOW)
    review = runner.next_review()
    everything = runner.unjudged(review)
    for decision in (*everything[:5], everything[0]):
        runner.store(review, decision, Verdict(1, 0, 0, None))
    assert runner.unjudged(runner.next_review()) == everything[5:]


def test_a_running_game_has_no_review_and_looking_asks_for_none():
    running = new_game()
    assert Client().post(f"/games/{running.public_id}/review/").status_code == 404
    assert Client().get(f"/games/{ended_game().public_id}/review/").status_code == 200
    assert not Review.objects.exists()


def test_the_report_lists_a_seats_mistakes_worst_first_and_links_to_the_moment_before():
    game = ended_game()
    ask_for_review(game, person(), NOW)
    review = runner.next_review()
    small, unsure, large, *_ = (d for d in runner.unjudged(review) if d.made.seat == 2)
    for decision, loss, error in ((small, 0.35, 0.01), (unsure, 0.9, 0.5), (large, 0.5, 0.01)):
        runner.store(review, decision, Verdict(1, loss, error, decision.view.legal_moves()[-1]))
    finish_all()
    page = Client().get(f"/games/{game.public_id}/review/?seat=2")
    assert [m.judgement.move for m in page.context["mistakes"]] == [large.move, small.move]
    assert f"?hand=1&amp;move={large.move - 1}&amp;seat=2" in page.text
    assert [summary.mistakes for summary in page.context["summaries"]] == [0, 0, 2, 0]
    assert Client().get(f"/games/{game.public_id}/review/?seat=x").context["seat"] == 0


@pytest.mark.parametrize(
    ("switches", "scale"),
    [({"seats": 2}, (0, 1)), ({"seats": 3}, (0, 2)), ({}, (0, 3)), ({"teams": True}, (1, 5))],
)
def test_the_report_has_the_seats_and_the_points_of_its_table(switches, scale):
    played = play_until(new_game(hands=1, **switches))
    game, seats = row(played), len(played.seats)
    ask_for_review(game, person(), NOW)
    review = runner.next_review()
    for decision in runner.unjudged(review):
        runner.store(review, decision, Verdict(scale[1], 0, 0, None))
    finish_all()
    page = Client().get(f"/games/{game.public_id}/review/?seat={seats - 1}").context
    assert (page["seat"], len(page["summaries"]), page["range"]) == (seats - 1, seats, scale)
    assert page["graphs"][0].points[0].y == report.MARGIN
    assert Client().get(f"/games/{game.public_id}/review/?seat={seats}").context["seat"] == 0


@pytest.mark.parametrize("from_bot", [True, False])
def test_each_holder_of_a_seat_answers_for_their_own_decisions(from_bot):
    ben, cen = person("Ben"), person("Cen")
    game = changed_hands(person(), *([] if from_bot else [ben]), cen)
    ask_for_review(game, cen, NOW)
    early = []
    for decision in (one for one in decisions_of(game) if one.made.seat == 1):
        early.append((decision.hand, decision.move) <= (2, 8))
        verdict = Verdict(1, 1, 0, decision.made) if early[-1] else Verdict(1, 0, 0, None)
        runner.store(Review.objects.get(), decision, verdict)
    finish_all()

    def shown(viewer, **query):
        return browser_of(viewer).get(f"/games/{game}/review/", query).context

    before, after = shown(cen)["summaries"][1:3]
    assert before.decisions == before.mistakes == early.count(True) > 0
    assert (after.name, after.decisions, after.accuracy) == ("Cen", early.count(False), 100)
    assert (shown(cen)["name"], shown(cen)["mistakes"]) == ("Cen", [])
    assert shown(cen, seat=1, holder=1)["name"] == before.name
    assert shown(ben)["name"] == ("Ana" if from_bot else "Ben")
