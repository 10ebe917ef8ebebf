import re

import pytest
from django.conf import settings
from django.utils import translation

from accounts.avatars import AVATARS, BOT_FACES, bot_face
from accounts.templatetags.players import avatar, country_name
from games.play.lifecycle import BOT_NAMES


def test_every_avatar_is_drawn():
    drawing = (settings.STATICFILES_DIRS[0] / "img/avatars.svg").read_text()
    assert re.findall(r'<symbol id="([\w-]+)"', drawing) == [*AVATARS, *BOT_FACES]


def test_each_of_the_sites_bots_has_a_face_of_its_own_that_no_person_can_choose():
    faces = {bot_face(name) for name in (*BOT_NAMES, "Bot Besa")}
    assert len(faces) == len(BOT_NAMES) + 1
    assert faces.isdisjoint(AVATARS)
    assert all(f'avatars.svg#{face}"' in avatar(face) for face in faces)


def test_only_a_known_key_gets_a_portrait():
    assert "avatars.svg#fox" in avatar("fox")
    assert avatar("") == avatar("unicorn") == ""


@pytest.mark.parametrize(
    ("language", "name"), [("sq", "Kosovë"), ("it", "Kosovo"), ("de", "Kosovo")]
)
def test_a_country_is_named_in_the_readers_language(language, name):
    with translation.override(language):
        assert (country_name("XK"), country_name("EU"), country_name("")) == (name, "", "")
