import pytest

from games.rooms.codes import CODE_ALPHABET, read_code
from games.rooms.models import new_code


@pytest.mark.parametrize(
    "typed",
    [
        "AB3K9X",
        "ab3 k9x",
        " ab3-k9x\n",
        "https://murlan.example/r/AB3K9X/",
        "murlan.example/r/ab3k9x",
        "http://192.168.1.5:8000/r/AB3K9X/?igsh=abcdef",
        "Come and play Murlan with me: https://murlan.example/r/AB3K9X/ tonight",
    ],
)
def test_a_code_is_read_however_it_is_typed_or_pasted(typed):
    assert read_code(typed) == "AB3K9X"


@pytest.mark.parametrize(
    "typed", ["", "AB3K9", "AB3K9XY", "ËB3K9X", "https://a.example/r/AB3K9XY/"]
)
def test_anything_else_is_no_code(typed):
    assert read_code(typed) is None


@pytest.mark.parametrize("alike", ["0O", "1IL", "2Z", "5S", "6G", "8B", "UV"])
def test_codes_have_no_two_characters_that_look_alike(alike):
    assert len(set(alike) & set(CODE_ALPHABET)) <= 1


@pytest.mark.django_db
def test_a_new_code_reads_back_as_itself():
    code = new_code()
    assert read_code(code.lower()) == code
