"""A result as a few lines for a chat. They name no card."""

from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.daily.models import MOST_POINTS, Attempt
from games.table.templatetags.dates import calendar_day

_MEDALS: Final = ("🥇", "🥈", "🥉", "4️⃣")


def text_of(attempt: Attempt, bot: Attempt, streak: int, link: str) -> str:
    if attempt.points == bot.points:
        duel = _("Level with the bot")
    else:
        duel = _("Ahead of the bot") if attempt.points > bot.points else _("Behind the bot")
    run = ngettext("%(days)d day in a row", "%(days)d days in a row", streak) % {"days": streak}
    medals = "".join(_MEDALS[place] for place in attempt.places)
    lines = (
        f"Murlan · {_('Daily deal')} · {calendar_day(attempt.day_id)}",
        f"{medals} {attempt.points}/{MOST_POINTS} · {duel}",
        f"🔥 {run}" if streak > 1 else "",
        link,
    )
    return "\n".join(filter(None, lines))
