from games.table.hints import bot_choice, hints
from tests.rules.tables import after, endgame


def codes(options):
    return [" ".join(card.code for card in cards) for cards in options]


GAME = after(endgame("5S 5H 3D", "9S 9H 9D 4S 4H KS KH 6S 6H 6D 6C", "3S", "3H"), "5S 5H")


def test_hints_come_weakest_first_once_each_with_bombs_last():
    assert codes(hints(GAME.view(1))) == ["6S 6H", "9S 9H", "KS KH", "6S 6H 6D 6C"]


def test_a_bots_choice_comes_first_and_is_not_repeated():
    view = GAME.view(1)
    choice = bot_choice(view)
    assert hints(view, choice)[0] == choice
    kings = hints(view)[2]
    assert codes(hints(view, kings)) == ["KS KH", "6S 6H", "9S 9H", "6S 6H 6D 6C"]


def test_the_first_hint_is_experts_move_which_finds_a_forced_win():
    # The 4 would let the last card out; nothing beats the joker.
    assert codes([bot_choice(endgame("4S RJ", "9H", "", "").view(0))]) == ["RJ"]
