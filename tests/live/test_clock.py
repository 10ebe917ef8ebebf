import re
from datetime import timedelta
from functools import partial

from django.db.models import F
from django.utils import timezone

from games.play.models import Game, Hand
from games.rules import STANDARD, Phase
from tests.live.tables import gather, start
from tests.rules.strategies import random_game
from tests.server import Server
from tests.staging import database_of, game_in, write_log
from tests.table.cards import cards_in


def leave_on_the_clock(code, seconds):
    """Wind a game back, so that the seat to move has this long left."""
    game = Game.objects.get(room__code=code)
    deadline = timezone.now() + timedelta(seconds=seconds)
    Game.objects.filter(pk=game.pk).update(
        deadline=deadline,
        turn_began_at=deadline - timedelta(seconds=game.turn_seconds),
        revision=F("revision") + 1,
    )


def test_the_server_times_a_move_out_by_itself(visit, in_database):
    people = gather(visit, 4)
    line = start(people[0])
    with in_database():
        leave_on_the_clock(people[0].code, 0)
    line.reach(1)
    assert line.pile == ["3S"]


def test_quick_play_starts_by_itself_with_labelled_bots(visit):
    line = visit().post("/play/").connect()
    line.wait_for(lambda: line.my_turn)
    labels = re.findall(r'class="name">Bot (\w+)', "".join(line.frames))
    assert len(set(labels)) == 3


def test_a_reload_against_bots_shows_the_same_game_and_cards(visit):
    ana = visit().post("/practice/")
    line = ana.connect()
    line.wait_for(lambda: line.my_turn)
    line.take_turn(STANDARD)
    line.wait_for(lambda: line.my_turn)
    line.socket.close()

    page = ana.get(f"/r/{ana.code}/").html
    again = ana.connect()

    assert (again.status, again.hand, again.pile) == (line.status, line.hand, line.pile)
    assert {card.code for card in cards_in(page)} >= {*line.hand, *line.pile}


def test_the_next_hand_is_dealt_although_the_last_to_play_closes_their_tab(table, in_database):
    steps = random_game(STANDARD, seed=1)
    before = next(steps)
    while (ending := next(steps)).game.phase is not Phase.BETWEEN:
        before = ending
    last = ending.game.hand.moves[-1]
    with in_database():
        seq = write_log(game_in(table[0].code), before.record).seq
    leaving, staying = table[last.seat].connect(), table[last.seat - 1].connect()

    leaving.send("play", seq=seq, cards=[card.code for card in last.cards])
    leaving.socket.close()

    staying.until('data-hand="2"')


def test_after_a_kill_the_same_position_resumes_with_a_fresh_clock(
    data_dir, visit, django_db_blocker
):
    with Server(data_dir) as site:
        (ana,) = gather(lambda: visit(site), 1)
        line = start(ana, clock=60)
        for _ in range(2):
            line.wait_for(lambda: line.my_turn)
            line.take_turn(STANDARD)
        line.wait_for(lambda: line.my_turn)

        site.kill()
        with database_of(site, django_db_blocker):
            leave_on_the_clock(ana.code, 20)
        site.start()

        again = ana.connect()
        assert (again.status, again.hand, again.pile) == (line.status, line.hand, line.pile)
        assert int(re.search(r'data-left="(\d+)"', again.frames[0])[1]) > 30_000
        again.take_turn(STANDARD)
        again.reach(line.seq + 2)
        assert "ERROR" not in site.log


def test_a_damaged_game_is_closed_for_those_at_it_and_its_neighbour_plays_on(
    new_site, visit, django_db_blocker
):
    with new_site() as site:
        watched, unwatched, sound = (gather(partial(visit, site), 4) for _ in range(3))
        lines = [start(people[0]) for people in (watched, unwatched, sound)]
        lines[1].socket.close()
        with database_of(site, django_db_blocker):
            Hand.objects.exclude(game=game_in(sound[0].code)).update(deal=[["1X"]])
            for people in (watched, unwatched, sound):
                leave_on_the_clock(people[0].code, 0)
        lines[0].until("data-set-aside")
        lines[2].reach(1)
        lines[2].wait_for(lambda: site.log.count("is closed and set aside") == 2)
        assert unwatched[1].post("/play/").code != unwatched[0].code
    assert site.log.count("ERROR") == 2
