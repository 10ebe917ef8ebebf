"""Quick phrases and reactions. A key is stored, and each reader gets it in their language."""

from typing import Final

from django.utils.translation import gettext_lazy as _

PHRASES: Final = {
    "hello": _("Hello!"),
    "luck": _("Good luck!"),
    "nice": _("Well played!"),
    "thanks": _("Thanks!"),
    "sorry": _("Sorry!"),
    "waiting": _("Your coffee is getting cold."),
    "good-game": _("Good game!"),
    "again": _("One more?"),
}
"""None says anything about cards, since partners in rated games have these alone."""

REACTIONS: Final = {
    "smile": _("Smile"),
    "laugh": _("Laughter"),
    "wow": _("Surprise"),
    "sad": _("Sadness"),
    "coffee": _("Coffee"),
}
"""Each is drawn as the icon of the same name."""

SAYINGS: Final = PHRASES | REACTIONS
