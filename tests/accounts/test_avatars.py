import re

import pytest
from django.conf import settings
from django.utils import translation

from accounts.avatars import AVATARS
from accounts.templatetags.players import avatar, country_name


def test_every_avatar_is_drawn():
    drawing = (settings.STATICFILES_DIRS[0] / "img/avatars.svg").read_text()
    assert re.findall(r'<symbol id="(\w+)"', drawing) == list(AVATARS)


def test_only_a_known_key_gets_a_portrait():
    assert "avatars.svg#fox" in avatar("fox")
    assert avatar("") == avatar("unicorn") == ""


@pytest.mark.parametrize(("language", "name"), [("sq", "Kosovë"), ("it", "Kosovo")])
def test_a_country_is_named_in_the_readers_language(language, name):
    with translation.override(language):
        assert (country_name("XK"), country_name("EU"), country_name("")) == (name, "", "")
