"""Two games side by side."""

import pytest

from accounts.models import User
from games.bots.expert import quick_move
from games.bots.greedy import greedy_move
from games.daily import comparison
from games.daily.models import Attempt
from games.membership.deleting import delete_player
from games.replays.timeline import timeline_of
from tests.daily.deals import (
    DAY,
    MIDNIGHT,
    NOON,
    at,
    begin,
    figure,
    finish,
    scored,
    timid_move,
)
from tests.play.games import person
from tests.profiles.pages import browser_of, html_of, member

pytestmark = pytest.mark.django_db


def address(attempt):
    return f"/daily/compare/{attempt.public_id}/"


def moves(attempt, hand):
    logged = timeline_of(attempt.game.public_id).hands[hand - 1].entries
    return [entry.logged.move for entry in logged]


def test_it_opens_at_the_first_move_that_differs_and_leaves_no_move_out():
    def timid_later(view):
        late = view.hand_number > 1 and len(view.moves) > 8
        return timid_move(view) if late else greedy_move(view)

    own, other = finish(person()), finish(member("Besi"), timid_later)
    pairs = enumerate(zip(moves(own, 2), moves(other, 2), strict=False), 1)
    first = next(number for number, (one, another) in pairs if one != another)
    page = html_of(address(other), own.player)
    assert (figure(page, "hand"), figure(page, "move")) == (2, first)
    assert "Besi" in page
    assert f"/games/{other.game}/?hand=2&amp;move={first - 1}&amp;seat=0" in page
    assert "This hand went the same way" in html_of(address(other), own.player, hand=1)
    for hand in comparison.compare(*(timeline_of(one.game.public_id) for one in (own, other))):
        for side, attempt in enumerate((own, other)):
            rest = (step for row in hand.rows for step in row.turns[side])
            steps = [*hand.earlier, *hand.lead_up, *rest]
            assert [step.move for step in steps] == moves(attempt, hand.number)


def test_a_game_played_as_the_bot_would_is_the_same_as_the_bots():
    own = finish(person(), quick_move)
    page = html_of(address(Attempt.objects.get(player=None)), own.player)
    assert "The two games are the same, move for move." in page


def test_a_difference_of_suits_alone_is_called_one():
    def other_suit(view):
        ranks = [card.rank for card in greedy_move(view).cards]
        return [m for m in view.legal_moves() if [card.rank for card in m.cards] == ranks][-1]

    own, other = finish(person()), finish(person(), other_suit)
    assert "At first only the suits differ." in html_of(address(other), own.player)


def test_a_guests_game_opens_without_their_name_or_its_address():
    own, other = finish(person()), finish(person("Fshehur"), timid_move)
    page = html_of(address(other), own.player)
    assert ("A guest" in page, "Fshehur" in page, other.game.public_id in page) == (True, 0, 0)


def test_only_a_finisher_compares_and_only_with_whoever_allows_it():
    def answer(attempt, viewer):
        response = browser_of(viewer).get(address(attempt))
        assert response.status_code == 200 or "seat-move" not in response.text
        return response.status_code

    other, playing = finish(member("Besi")), begin(person())
    viewer = finish(member("Ana")).player
    assert [answer(other, one) for one in (viewer, playing.player, None)] == [200, 302, 302]
    assert answer(playing, viewer) == 404
    with at(MIDNIGHT):
        assert answer(finish(other.player, day=DAY), viewer) == 404
        assert answer(other, finish(person(), day=DAY).player) == 200
    User.objects.filter(username="Besi").update(history_for="followed")
    assert answer(other, viewer) == 404
    delete_player(other.player, NOON)
    assert answer(other, viewer) == 404


def test_a_game_that_cannot_be_read_is_not_compared():
    own, other = finish(person()), scored(person(), 3)
    response = browser_of(own.player).get(address(other), follow=True)
    assert "The site cannot read one of these games." in response.text
