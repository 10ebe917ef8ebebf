"""What a browser would make of some HTML."""

from html.parser import HTMLParser

_DATA_BLOCKS = ("application/json", "application/ld+json")
_EVALUATED = ("javascript:", "js:")


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, {name: value or "" for name, value in attrs}))

    def handle_data(self, data):
        self.text += data

    @property
    def inline_code(self):
        return [(tag, attrs) for tag, attrs in self.elements if _is_inline_code(tag, attrs)]

    @property
    def injected(self):
        """What `world.MARKUP` becomes where it is not escaped."""
        return [(tag, attrs) for tag, attrs in self.elements if "xss" in " ".join((tag, *attrs))]

    @property
    def preview(self):
        metas = (attrs for tag, attrs in self.elements if tag == "meta")
        return " ".join(m["content"] for m in metas if m.get("property", "").startswith("og:"))


def _is_inline_code(tag, attrs):
    return (
        tag == "style"
        or (tag == "script" and "src" not in attrs and attrs.get("type") not in _DATA_BLOCKS)
        or any(name == "style" or name.startswith(("on", "hx-on")) for name in attrs)
        or any(value.strip().lower().startswith(_EVALUATED) for value in attrs.values())
    )
