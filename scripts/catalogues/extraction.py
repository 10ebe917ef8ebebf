"""Finds the strings to translate, and brings a catalogue in line with them. Needs no gettext."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Final

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

_PACKAGES: Final = ("accounts", "games", "murlan_site", "scripts/catalogues")
_KEYWORDS: Final = {
    **DEFAULT_KEYWORDS,
    **{
        f"{name}_lazy": DEFAULT_KEYWORDS[name]
        for name in ("gettext", "ngettext", "pgettext", "npgettext")
    },
    "gettext_noop": None,
}
# Babel would give Italian a third form, for whole millions.
PLURAL_FORMS: Final = dict.fromkeys(("sq", "it", "de"), "nplurals=2; plural=(n != 1);")
_NEW_HEADER: Final = "# Murlan. Machine-translated: corrections from players are welcome."


def catalogue_path(root: Path, language: str) -> Path:
    return root / "murlan_site" / "locale" / language / "LC_MESSAGES" / "django.po"


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def find_messages(root: Path) -> Catalog:
    """Every string that the checkout at `root` marks for translation."""
    found = Catalog()
    for path, code in _sources(root):
        place = [(path.relative_to(root).as_posix(), 0)]
        calls = extract("python", BytesIO(code.encode()), _KEYWORDS, ("Translators:",))
        for _line, text, comments, context in calls:
            found.add(text, locations=place, auto_comments=comments, context=context)
    return found


def _sources(root: Path) -> Iterator[tuple[Path, str]]:
    for package in _PACKAGES:
        for path in sorted((root / package).rglob("*.py")):
            yield path, (code := path.read_text(encoding="utf-8"))
            # Before Python 3.12, Babel does not see into an f-string.
            fields = (n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.FormattedValue))
            yield path, "\n".join(ast.unparse(field.value) for field in fields)
    for path in sorted((root / "templates").rglob("*.*")):
        calls = templatize(path.read_text(encoding="utf-8"), origin=str(path))
        # What is left of a template's indentation is not Python's.
        yield path, "\n".join(line.strip() for line in calls.splitlines())


def update_catalogue(path: Path, language: str, wanted: Catalog) -> None:
    """Add new strings untranslated, drop those that are gone, and keep every other translation."""
    old = read_catalogue(path) if path.exists() else Catalog(header_comment=_NEW_HEADER)
    new = Catalog(language, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = [("Plural-Forms", PLURAL_FORMS[language])]
    for source in wanted:
        if source.id:
            new[source.id] = _carry_over(source, old.get(source.id, source.context))
    text = BytesIO()
    write_po(text, new, width=0, omit_header=True, include_lineno=False)
    # Babel's own header holds dates, which would change with every run.
    header = (
        f'{new.header_comment}\nmsgid ""\nmsgstr ""\n"Language: {language}\\n"\n'
        '"MIME-Version: 1.0\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n'
        f'"Content-Transfer-Encoding: 8bit\\n"\n"Plural-Forms: {new.plural_forms}\\n"\n\n'
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header.encode() + text.getvalue().rstrip() + b"\n")


def _carry_over(source: Message, old: Message | None) -> Message:
    message = source.clone()
    if old is not None and old.pluralizable == source.pluralizable:
        message.string, message.user_comments = old.string, old.user_comments
        if old.fuzzy or old.id != source.id:
            message.flags.add("fuzzy")
    return message
