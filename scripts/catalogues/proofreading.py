"""What is wrong with a catalogue, judged against the strings in the sources."""

import re
from collections.abc import Iterator
from typing import Final

from babel.messages import Catalog, Message

from scripts.catalogues.extraction import PLURAL_FORMS

# A lone % is matched too: it would raise an error when the string is filled in.
_PLACEHOLDER: Final = re.compile(r"%(?:\(\w+\))?[-.\d]*[a-z%]?|\{\w*\}")
_TAG: Final = re.compile(r"</?\w[^>]*>")

_Key = tuple[str | None, tuple[str, ...]]


def find_faults(catalogue: Catalog, language: str, wanted: Catalog) -> Iterator[str]:
    if catalogue.plural_forms != PLURAL_FORMS[language]:
        yield f"wrong plural forms: the header needs {PLURAL_FORMS[language]}"
    present, needed = _by_key(catalogue), _by_key(wanted)
    for key, source in needed.items():
        if fault := _fault(present[key]) if key in present else "missing":
            yield f"{fault}: {_quote(source)}"
    unused = [message for key, message in present.items() if key not in needed]
    for message in (*unused, *catalogue.obsolete.values()):
        yield f"obsolete: {_quote(message)}"


def _fault(message: Message) -> str | None:
    sources, translations = _forms(message.id), _forms(message.string)
    if message.fuzzy:
        return "fuzzy"
    if not any(text.strip() for text in translations):
        return "untranslated"
    # Babel pads a message to the header's number of forms with empty ones.
    if not all(text.strip() for text in translations):
        return "wrong plural forms"
    for name, pattern in (("placeholders", _PLACEHOLDER), ("markup", _TAG)):
        marks = [sorted(pattern.findall(text)) for text in translations]
        singular, plural = (sorted(pattern.findall(sources[end])) for end in (0, -1))
        # A singular may spell out its number where the English one does.
        if marks[0] not in (singular, plural) or any(form != plural for form in marks[1:]):
            return f"wrong {name}"
    return None


def _by_key(catalogue: Catalog) -> dict[_Key, Message]:
    return {(message.context, _forms(message.id)): message for message in catalogue if message.id}


def _forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def _quote(message: Message) -> str:
    return f'"{_forms(message.id)[0]}"' + (f" ({message.context})" if message.context else "")
