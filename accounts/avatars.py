"""People's portraits and bots' faces. Each key is a symbol in img/avatars.svg."""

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
"""Those that a person may choose from."""

_PLAIN_BOT: Final = "bot"
_BOTS: Final = {
    "Bot Xhezve": "bot-xhezve",
    "Bot Filxhan": "bot-filxhan",
    "Bot Llokum": "bot-llokum",
    "Bot Çajnik": "bot-cajnik",
}
BOT_FACES: Final = (*_BOTS.values(), _PLAIN_BOT)


def bot_face(name: str) -> str:
    """The key of the face of the bot with this name."""
    return _BOTS.get(name, _PLAIN_BOT)
