"""A club's card on the home page, which may not import clubs."""

from django import template
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from accounts.models import Player
from games.clubs import board
from games.clubs.models import memberships
from games.table.fragments import word_all

register = template.Library()


@register.simple_tag
def club_card(player: Player) -> SafeString:
    in_any = memberships().filter(player=player).exists()
    cards = board.read_cards({player.pk}, timezone.now()) if in_any else {}
    return word_all(board.card_parts(cards.get(player.pk)), translation.get_language())["club_card"]
