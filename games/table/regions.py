"""The regions of a table."""

from typing import NamedTuple

from games.rules import Action, Card, Combination, Move, Phase, Rank, View, classify
from games.table import sheet
from games.table.fragments import Region, region
from games.table.scene import Scene


class Deed(NamedTuple):
    """A move, ready to be told."""

    name: str
    position: int
    action: str
    cards: tuple[Card, ...]
    play: Combination | None


class Gift(NamedTuple):
    card: Card | None
    giver: str
    receiver: str
    giver_position: int
    receiver_position: int


def table_regions(scene: Scene) -> dict[str, Region]:
    """Keyed by the names under which the table's template places them."""
    view = scene.view
    own = scene.open_hands[scene.bottom] if scene.open_hands else view.cards
    regions = {
        "status": _status(scene),
        "pile": _pile(scene),
        "shown": _shown(scene),
        "hand": region("table/hand.html", cards=own, playable=not scene.replayed),
        "score": sheet.score_region(scene),
        "standings": sheet.standings_region(scene),
        "sheet": sheet.sheet_region(scene),
        "rules": region("table/rules.html", rules=view.rules),
    }
    for seat in range(4):
        regions[f"who_{scene.position(seat)}"] = _who(scene, seat)
        regions[f"count_{scene.position(seat)}"] = _count(scene, seat)
    return regions


def plays_region(scene: Scene) -> Region:
    """This hand's earlier moves, the latest first."""
    return region(
        "table/plays.html", deeds=tuple(_deed(scene, move) for move in reversed(scene.view.moves))
    )


def _deed(scene: Scene, move: Move) -> Deed:
    play = classify(move.cards, scene.view.rules) if move.action is Action.PLAY else None
    position = scene.position(move.seat)
    return Deed(scene.name(move.seat), position, move.action.value, move.cards, play)


def _status(scene: Scene) -> Region:
    view = scene.view
    turn = None if scene.closed else view.turn
    prompt = "closed" if scene.closed else _prompt(view)
    return region(
        "table/status.html",
        seq=scene.seq,
        phase=Phase.OVER.value if scene.closed else view.phase.value,
        my_turn=view.my_turn and not scene.closed,
        hand_number=view.hand_number,
        position=None if turn is None else scene.position(turn),
        prompt=prompt,
        name=None if turn is None else scene.name(turn),
        receiver=scene.name(view.exchange.last) if view.exchange else None,
        last=_deed(scene, view.moves[-1]) if view.moves else None,
    )


def _prompt(view: View) -> str:
    """What the status line has to say; the browser also enables its buttons by this."""
    if view.turn is None:
        return view.phase.value
    if view.phase is Phase.EXCHANGE:
        if not view.my_turn:
            return "wait-gift"
        return "give" if view.cards[0].rank <= Rank.TEN else "give-lowest"
    if not view.my_turn:
        return "wait"
    if view.pile is None:
        return "open" if view.opening else "lead"
    return "follow" if view.legal_plays() else "stuck"


def _pile(scene: Scene) -> Region:
    view = scene.view
    if view.pile is None or view.pile_seat is None:
        return region("table/pile.html")
    return region(
        "table/pile.html",
        play=view.pile,
        name=scene.name(view.pile_seat),
        position=scene.position(view.pile_seat),
    )


def _shown(scene: Scene) -> Region:
    """What lies on the table without being the play to beat: an exchange, or a hand's last play."""
    view = scene.view
    if view.turn is None and view.moves:
        return region("table/shown.html", last=_deed(scene, view.moves[-1]))
    exchange = view.exchange
    if exchange is None or len(view.moves) > len(exchange.gifts):
        return region("table/shown.html")
    jokers = tuple((card, scene.name(seat), scene.position(seat)) for seat, card in exchange.jokers)
    ways = ((exchange.last, exchange.first), (exchange.first, exchange.last))
    gifts = tuple(
        Gift(card, scene.name(giver), scene.name(to), scene.position(giver), scene.position(to))
        for card, (giver, to) in zip(exchange.gifts, ways, strict=False)
    )
    return region("table/shown.html", gifts=gifts, jokers=jokers, seated=view.seat is not None)


def _who(scene: Scene, seat: int) -> Region:
    view = scene.view
    return region(
        "table/who.html",
        position=scene.position(seat),
        label=scene.labels[seat],
        partner=view.seat is not None and view.rules.partner(view.seat) == seat,
        side=scene.position(seat) % 2 if view.rules.teams else None,
        score=view.scores[seat],
    )


def _count(scene: Scene, seat: int) -> Region:
    view = scene.view
    return region(
        "table/count.html",
        position=scene.position(seat),
        count=view.counts[seat],
        passed=seat in view.passed,
        place=view.places.index(seat) if seat in view.places else None,
        cards=scene.open_hands[seat] if scene.open_hands and seat != scene.bottom else (),
    )
