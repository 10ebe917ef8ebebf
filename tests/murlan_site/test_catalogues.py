import gettext
import os

import pytest

from murlan_site.catalogues import compile_stale

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'


@pytest.fixture
def source(tmp_path):
    source = tmp_path / "sq" / "LC_MESSAGES" / "django.po"
    source.parent.mkdir(parents=True)
    source.write_text(HEADER + 'msgid "Room"\nmsgstr "Dhomë"\n', encoding="utf-8")
    return source


def translate(source, message):
    with source.with_suffix(".mo").open("rb") as file:
        return gettext.GNUTranslations(file).gettext(message)


def test_a_new_catalogue_is_compiled_once(source, tmp_path):
    assert compile_stale(tmp_path) == [source.with_suffix(".mo")]
    assert translate(source, "Room") == "Dhomë"
    assert compile_stale(tmp_path) == []


def test_an_edited_catalogue_is_compiled_again(source, tmp_path):
    (compiled,) = compile_stale(tmp_path)
    os.utime(compiled, (0, 0))
    source.write_text(HEADER + 'msgid "Room"\nmsgstr "Oda"\n')
    compile_stale(tmp_path)
    assert translate(source, "Room") == "Oda"
