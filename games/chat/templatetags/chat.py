"""The `chat_drawers` tag."""

from django import template

from games.chat.phrases import PHRASES, REACTIONS

register = template.Library()


@register.inclusion_tag("chat/drawers.html")
def chat_drawers() -> dict[str, object]:
    return {"phrases": PHRASES, "reactions": REACTIONS}
