"""The `table_call` tag."""

from django import template

from games.lobby.calls import call_for

register = template.Library()


@register.inclusion_tag("lobby/call_frame.html", takes_context=True)
def table_call(context: template.RequestContext) -> dict[str, object]:
    shown = not context.get("at_own_table")
    return {"shown": shown, "call": shown and call_for(context.request)}
