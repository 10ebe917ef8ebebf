"""The `table_call` tag: the strip, and on a page without a room the site's socket."""

from django import template

from games.lobby.calls import call_for

register = template.Library()


@register.inclusion_tag("lobby/call_frame.html", takes_context=True)
def table_call(context: template.RequestContext) -> dict[str, object]:
    request = context.request
    return {
        "shown": not context.get("stays"),
        "call": not context.get("at_own_table") and call_for(request),
        "in_room": "at_own_table" in context,
        "stage": "home" if context.get("is_home") else context.get("live_stage", "page"),
        "opens": context.get("is_home") or context.get("listens") or bool(request.session.keys()),
        "reloads": request.method == "GET",
    }
