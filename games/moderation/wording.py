"""What each act is called, and what a moderator should know before doing it."""

from typing import TYPE_CHECKING, Final, NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.moderation.models import Act

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Question(NamedTuple):
    verb: "StrOrPromise"
    effect: "StrOrPromise"


QUESTIONS: Final[dict[str, Question]] = {
    Act.NOTICE: Question(
        _("Send a notice"), _("Everyone in the room sees it at once, without your name.")
    ),
    Act.DELETE_MESSAGE: Question(
        _("Delete the message"), _("It leaves every screen. Moderators can still read it.")
    ),
    Act.REMOVE: Question(
        _("Remove from the room"),
        _("They read your reason, and cannot sit or chat here again. A bot takes their seat."),
    ),
    Act.LOCK: Question(
        _("Lock the room"), _("Nobody new can sit down, and the chat closes. A game goes on.")
    ),
    Act.UNLOCK: Question(_("Unlock the room"), _("People can sit down and chat again.")),
    Act.CLOSE: Question(
        _("Close the room"), _("Its game stops and no rating changes. This cannot be undone.")
    ),
    Act.RENAME_CLUB: Question(
        _("Rename the club"), _("Its people see that a moderator chose the name, not who did.")
    ),
    Act.CLEAR_NOTE: Question(_("Remove the note"), _("It is emptied. They can write another.")),
    Act.CLOSE_CLUB: Question(
        _("Close the club"), _("Its tables, link and notebook close. This cannot be undone.")
    ),
    Act.CLOSE_TOURNAMENT: Question(
        _("Close the tournament"),
        _("Its games stop, and its name, notice and podiums are hidden. This cannot be undone."),
    ),
    Act.WARNING: Question(
        pgettext_lazy("sanction", "Warn"), _("They read your reason. Nothing else changes.")
    ),
    Act.MUTE: Question(pgettext_lazy("sanction", "Mute"), _("They can play, but not chat.")),
    Act.BAN: Question(
        pgettext_lazy("sanction", "Ban"),
        _("They lose their seat at once, and can neither play nor chat. They can appeal."),
    ),
    Act.NAME_RESET: Question(
        _("Reset the name"), _("They get a neutral name at once, and read your reason.")
    ),
    Act.BIO_RESET: Question(_("Reset the bio"), _("It is emptied. They can write another.")),
    Act.LIFT: Question(
        _("Lift the sanction"), _("It ends now. A name or bio comes back if it still can.")
    ),
    Act.RESOLVE: Question(
        _("Resolve the report"),
        _("The reporter is told that it was upheld. This alone punishes nobody."),
    ),
    Act.DISMISS: Question(
        _("Dismiss the report"), _("The reporter is told that no action was taken.")
    ),
    Act.GRANT: Question(_("Grant the appeal"), _("The sanction is lifted at once.")),
    Act.REFUSE: Question(
        _("Refuse the appeal"), _("The sanction stays. They cannot appeal again.")
    ),
    Act.RESET_LINK: Question(
        _("Issue a password link"),
        _("Whoever has the link can take the account. Be sure that you are talking to its owner."),
    ),
}
