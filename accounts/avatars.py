"""The portraits that a player may choose from. Each key is a symbol in img/avatars.svg."""

from typing import Final

from django.utils.translation import gettext_lazy as _

AVATARS: Final = {
    "eagle": _("Eagle"),
    "bear": _("Bear"),
    "fox": _("Fox"),
    "owl": _("Owl"),
    "lynx": _("Lynx"),
    "goat": _("Goat"),
    "pelican": _("Pelican"),
    "grandfather": _("Grandfather"),
    "grandmother": _("Grandmother"),
    "jester": _("Jester"),
    "coffee": _("Coffee"),
    "pomegranate": _("Pomegranate"),
}
