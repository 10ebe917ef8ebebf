import pytest
from django.core.exceptions import ValidationError

from accounts import names


@pytest.mark.parametrize("name", ["Çelik", "Zana e Malit", "D’Angelo", "Botë", "Talbot", "Ζωή"])
def test_ordinary_names_are_allowed_for_guests(name):
    assert names.validate_guest_name(name) is None


@pytest.mark.parametrize(
    "name",
    ["A", "A" * 21, "...", "<b>Ana</b>", "Ana\u202e", "An\u200ba", "\u3164\u3164", "Ana\0", "🂡🂡"],
)
def test_a_name_is_two_to_twenty_visible_letters_and_digits(name):
    with pytest.raises(ValidationError):
        names.validate_guest_name(names.tidy(name))


@pytest.mark.parametrize(
    "name",
    [
        "Bot Xhezve",
        "AnaBot",
        "B0T",
        "b.o.t",
        "bot7",
        "Adm1n",
        "the_moderator",
        "Moderation",
        "Murlan",
    ],
)
def test_nobody_passes_for_a_bot_or_the_staff(name):
    with pytest.raises(ValidationError):
        names.validate_guest_name(name)


@pytest.mark.parametrize("name", ["Zana e Malit", "D'Angelo", "\u0410na"])
def test_an_accounts_name_is_latin_and_fit_for_an_address(name):
    names.validate_guest_name(name)
    with pytest.raises(ValidationError):
        names.validate_account_name(name)


def test_german_letters_are_latin_and_share_a_key_with_the_swiss_spelling():
    names.validate_account_name("Jürg_Weiß")
    assert names.name_key("Jürg_Weiß") == names.name_key("Jürg_Weiss")


def test_names_that_look_alike_share_a_key():
    assert len(set(map(names.name_key, ["Çelik", "çELIK", "Celik", "Ce.l1k"]))) == 1
    assert names.name_key("Çelik") != names.name_key("Çelika")


def test_every_friendly_name_is_one_that_a_guest_could_choose():
    for animal in names._GUEST_NAMES:
        names.validate_guest_name(f"{animal} 99")
