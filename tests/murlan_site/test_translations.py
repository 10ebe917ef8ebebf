"""The check on the catalogues, run on a tiny checkout that is spoilt in one way at a time."""

from contextlib import redirect_stdout
from io import StringIO

import pytest

from scripts.catalogues.__main__ import main
from scripts.catalogues.extraction import catalogue_path

CODE = 'ngettext("%(n)d card", "%(n)d cards", n)\npgettext_lazy("verb", "Play")\n'
TEMPLATE = """<p>
    {% translate "Room" %}
  {% blocktranslate trimmed %}
    <b>{{ name }}</b> wins
  {% endblocktranslate %}
</p>"""
CATALOGUE = r"""# Machine-translated.
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "%(n)d card"
msgid_plural "%(n)d cards"
msgstr[0] "%(n)d letër"
msgstr[1] "%(n)d letra"

msgctxt "verb"
msgid "Play"
msgstr "Luaj"

msgid "Room"
msgstr "Dhomë"

msgid "<b>%(name)s</b> wins"
msgstr "Fiton <b>%(name)s</b>"
"""


@pytest.fixture
def root(tmp_path):
    files = {
        tmp_path / "games" / "words.py": CODE,
        tmp_path / "templates" / "page.html": TEMPLATE,
        catalogue_path(tmp_path, "sq"): CATALOGUE,
        catalogue_path(tmp_path, "it"): CATALOGUE,
        catalogue_path(tmp_path, "de"): CATALOGUE,
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True)
        path.write_text(text, encoding="utf-8")
    return tmp_path


def faults(root, *options):
    """What the command lists, if it fails."""
    output = StringIO()
    try:
        with redirect_stdout(output):
            main(root, list(options))
    except SystemExit:
        return output.getvalue().splitlines()
    return None


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_complete_catalogues_pass(root):
    assert faults(root, "--check") is None


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('msgid "Room"\nmsgstr "Dhomë"', "", 'missing: "Room"'),
        ('msgctxt "verb"\n', "", 'missing: "Play" (verb)'),
        ('"Dhomë"', '""', 'untranslated: "Room"'),
        ('msgid "Room"', '#, fuzzy\nmsgid "Room"', 'fuzzy: "Room"'),
        ('msgid "Room"', 'msgid "Old"\nmsgstr "x"\n\nmsgid "Room"', 'obsolete: "Old"'),
        ('msgid "Room"', '#~ msgid "Old"\n#~ msgstr "x"\n\nmsgid "Room"', 'obsolete: "Old"'),
        ("Fiton <b>%(name)s", "Fiton <b>%(emri)s", "wrong placeholders"),
        ("Fiton <b>%(name)s", "Fiton <b>%(name)d", "wrong placeholders"),
        ("Fiton <b>", "Fiton 100% <b>", "wrong placeholders"),
        ("%(n)d letra", "letra", "wrong placeholders"),
        ("Fiton <b>", "Fiton <i>", "wrong markup"),
        ('msgstr[1] "%(n)d letra"', "", 'wrong plural forms: "%(n)d card"'),
        ('msgstr[1] "%(n)d letra"', 'msgstr[1] "%(n)d letra"\nmsgstr[2] "x"', "unreadable"),
        ("(n != 1)", "(n > 1)", "wrong plural forms: the header"),
        ('msgstr "Dhomë"', 'mgstr "Dhomë"', "unreadable"),
    ],
)
def test_the_check_fails_on_a_spoilt_catalogue_and_leaves_it_alone(root, old, new, fault):
    path = catalogue_path(root, "sq")
    edit(path, old, new)
    spoilt = path.read_bytes()
    assert faults(root, "--check")[0].startswith(f"sq: {fault}")
    assert path.read_bytes() == spoilt


def test_an_update_adds_new_strings_drops_old_ones_and_keeps_the_rest(root):
    edit(root / "templates" / "page.html", "Room", "Table")
    assert faults(root) == [f'{code}: untranslated: "Table"' for code in ("sq", "it", "de")]
    text = catalogue_path(root, "sq").read_text(encoding="utf-8")
    assert text.startswith("# Machine-translated.")
    assert '#: templates/page.html\nmsgid "Table"' in text


def test_a_string_inside_an_f_string_is_found(root):
    (root / "games" / "more.py").write_text("""said = f"{_('Wait.')} {advice}"\n""")
    assert faults(root, "--check")[0] == 'sq: missing: "Wait."'


def test_an_update_does_not_hide_a_fuzzy_translation(root):
    edit(catalogue_path(root, "it"), 'msgid "Room"', '#, fuzzy\nmsgid "Room"')
    assert faults(root) == ['it: fuzzy: "Room"']
