"""The notice's place on a page, and Invite buttons."""

from django import template
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from accounts.models import Player
from accounts.players import is_visitor
from games.invitations import notices

register = template.Library()


@register.inclusion_tag("invitations/place.html", takes_context=True)
def invitation(context: template.RequestContext) -> dict[str, object]:
    """Once on every page. Inside `main` it is a card, and elsewhere a strip."""
    own = is_visitor(context.request, "recipient")
    if own is None:
        return {}
    notice = next(iter(notices.waiting(own, timezone.now()).values()), None)
    return {"notice": SafeString(notices.render(notice, translation.get_language()))}


@register.inclusion_tag("invitations/button.html")
def invite_button(person: Player) -> dict[str, object]:
    """It holds nothing of its viewer's, so it may be pushed and shared."""
    return {"person": person}
