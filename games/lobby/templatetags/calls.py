"""The `table_call` tag: the strip, and on a page without a room the site's socket."""

from django import template

from games.lobby.calls import call_for

register = template.Library()


@register.inclusion_tag("lobby/call_frame.html", takes_context=True)
def table_call(context: template.RequestContext) -> dict[str, object]:
    request, shown = context.request, not context.get("at_own_table")
    return {
        "shown": shown,
        "call": shown and call_for(request),
        "in_room": "at_own_table" in context,
        "stage": "home" if context.get("is_home") else context.get("live_stage", "page"),
        "opens": context.get("is_home") or bool(request.session.keys()),
        "reloads": request.method == "GET",
    }
