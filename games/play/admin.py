"""Whatever tells of a hidden card is shown only once its game is revealed."""

from typing import Final

from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, site
from games.play.models import AttendanceChange, Chore, Game, Hand, Move, Seat, Trial
from games.rules import Action

HIDDEN: Final = "Hidden until the game is revealed"


@admin.register(Game, site=site)
class GameAdmin(ReadOnlyAdmin):
    withheld = ("secret", "seeds")
    computed = ("revealed_secret", "revealed_seeds")
    list_display = ("public_id", "kind", "rated", "seq", "started_at", "ended_at", "ending")
    search_fields = ("public_id__exact", "seats__player__name")

    @admin.display(description="Secret")
    def revealed_secret(self, game: Game) -> str:
        return game.secret if game.is_revealed else HIDDEN

    @admin.display(description="Seeds")
    def revealed_seeds(self, game: Game) -> str:
        return str(game.seeds) if game.is_revealed else HIDDEN


@admin.register(Trial, site=site)
class TrialAdmin(ReadOnlyAdmin):
    list_filter = ("game__started_at",)


@admin.register(Hand, site=site)
class HandAdmin(ReadOnlyAdmin):
    withheld = ("deal",)
    computed = ("revealed_deal",)
    list_filter = ("game__kind", "dealt_at")

    @admin.display(description="Deal")
    def revealed_deal(self, hand: Hand) -> str:
        return "\n".join(map(" ".join, hand.deal)) if hand.game.is_revealed else HIDDEN


@admin.register(Move, site=site)
class MoveAdmin(ReadOnlyAdmin):
    withheld = ("cards",)
    computed = ("revealed_cards",)
    list_display = ("id", "game", "seq", "seat", "action", "revealed_cards", "by", "made_at")

    @admin.display(description="Cards")
    def revealed_cards(self, move: Move) -> str:
        laid_open = move.action != Action.GIVE and not move.game.is_under_seal
        return move.cards if laid_open or move.game.is_revealed else HIDDEN


site.register([Chore, Seat, AttendanceChange], ReadOnlyAdmin)
