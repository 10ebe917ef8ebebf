"""A set position on the real table, with no room and no stored game.

Describe it as an `Exercise`, and put a function that finds yours by a key on a `Shelf`:

    def find(key: str, player_id: int | None) -> Exercise | None:
        return Exercise(state, seat, labels, coach=coach, objection=objection, hint=hint)

    def objection(view: View, move: Move) -> str:  # Of a legal move. With one, it is not made.
        return "" if move == best else _("There is a better move.")

    def coach(view: View) -> Words:  # Of each position, the first one too.
        return Words(_("Well played."), Mood.SOLVED) if moved(view) else Words(_("Find the move."))

    shelf = Shelf("puzzle", find)

Add `shelf.route` to the sockets in `murlan_site/asgi.py`. A view then returns
`shelf.page(request, key, template, context)`, whose template extends `exercises/exercise.html`
and fills its blocks. The page is a 404 where `find` gives None.

`find` may read the database: it runs once for the page and once for each socket, never on the
sockets' database thread. It must give the same exercise each time, since the browser alone
remembers the moves made, and each new socket replays them. The other functions must be quick, and
are called in the reader's language. They are given views, so they cannot show a hidden card.
"""

from .attempts import Attempt, Exercise, Mood, Words
from .shelves import Shelf

__all__ = ["Attempt", "Exercise", "Mood", "Shelf", "Words"]
