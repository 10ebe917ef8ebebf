"""The regions of a table."""

from functools import lru_cache
from typing import Final, NamedTuple

from games.rules import DECK, Action, Card, Combination, Move, Phase, Rank, Refusal, View, classify
from games.rules.dealing import hand_sizes
from games.table import faces, sheet
from games.table.fragments import Region, Worded, region, render, render_each
from games.table.scene import Scene

_COUNTS: Final = ("count_0", "count_1", "count_2", "count_3")
_MOST_UNDER: Final = 6
"""So many cards fit beside a pile of as many, on the narrowest phone."""
NO_VERDICT: Final = region("table/verdict.html")
_NOTHING_SHOWN: Final = region("table/shown.html")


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
    rules = scene.view.rules
    return {
        **move_regions(scene),
        "score": sheet.score_region(scene),
        "race": sheet.race_region(scene),
        "standings": sheet.standings_region(scene),
        "sheet": sheet.sheet_region(scene),
        "rules": region("table/rules.html", rules=rules),
        "aside": region("table/aside.html", count=len(DECK) - sum(hand_sizes(rules.seats))),
        **{f"who_{scene.position(seat)}": _who(scene, seat) for seat in range(rules.seats)},
    }


def move_regions(scene: Scene, before: View | None = None) -> dict[str, Region]:
    """Those that a move can change in one phase; with the view `before`, that may have changed."""
    view = scene.view
    regions = {"status": _status(scene)}
    if before is None or view.pile is None or view.pile is not before.pile:
        regions["pile"], regions["under"] = _pile(scene), _under(scene)
        regions["shown"] = _shown(scene)
    if before is None or view.cards != before.cards:
        cards = scene.open_hands[scene.bottom] if scene.open_hands else view.cards
        regions["hand"] = _hand(cards, scene.replayed)
    passes = view.passed ^ before.passed if before else ()
    for seat, count in enumerate(view.counts):
        if before and count == before.counts[seat] and seat not in passes:
            continue
        position = scene.position(seat)
        regions[_COUNTS[position]] = _count(
            position,
            count,
            seat in view.passed,
            view.places.index(seat) if seat in view.places else None,
            scene.open_hands[seat] if scene.open_hands and position else (),
        )
    return regions


def _hand(cards: tuple[Card, ...], replayed: bool) -> Region:
    drawn = Worded(faces.faces if replayed else faces.buttons, cards)
    return region("table/hand.html", playable=not replayed).filled(cards=drawn)


def plays_region(scene: Scene, listed: int = 0) -> Region:
    """This hand's moves, the latest first; only as additions where some are `listed` already."""
    lines = tuple(
        region("table/listed_move.html", action=action.value, seen=bool(cards)).filled(
            name=scene.name(seat), cards=Worded(faces.faces, cards)
        )
        for seat, action, cards in reversed(scene.view.moves[listed:])
    )
    plays = region("table/plays.html", adding=bool(listed), any=bool(lines))
    return plays.filled(lines=Worded(render_each, lines))


def verdict_region(view: View, selection: tuple[Card, ...]) -> Region:
    """What the selected cards would be, or why they cannot be played."""
    if not selection or view.turn is None:
        return NO_VERDICT
    verdict = view.judge(selection)
    if isinstance(verdict, Refusal):
        refused = region("table/verdict.html", reason=verdict.reason.value)
        return refused.filled(words=Worded(faces.refusal, verdict))
    giving = view.phase is Phase.EXCHANGE and view.my_turn
    allowed = region("table/verdict.html", ok=True, gift=verdict.cards[0] if giving else None)
    return allowed.filled(
        cards=" ".join(sorted(card.code for card in selection)),
        order=Worded(faces.play_order, verdict),
        words=Worded(faces.play_name, verdict),
    )


def newcomer_region(scene: Scene, whose: str, *, tallied: bool) -> Region:
    """For someone who has just taken over the seat that the scene is viewed from."""
    view = scene.view
    plays = (_deed(scene, move) for move in view.round if move.cards)
    return region(
        "table/newcomer.html",
        whose=whose,
        tallied=tallied,
        points=view.scores[scene.bottom],
        has_cards=bool(view.cards) and view.turn is not None,
        plays=tuple(deed if deed.position else deed._replace(name=whose) for deed in plays),
    )


def _deed(scene: Scene, move: Move) -> Deed:
    play = classify(move.cards, scene.view.rules) if move.action is Action.PLAY else None
    position = scene.position(move.seat)
    return Deed(scene.name(move.seat), position, move.action.value, move.cards, play)


def _status(scene: Scene) -> Region:
    view = scene.view
    turn = None if scene.closed else view.turn
    prompt = "closed" if scene.closed else _prompt(view)
    speaker, receiver = turn, view.exchange.last if view.exchange else None
    if owing := prompt == "between" and bool(view.results) and not scene.ended:
        speaker, receiver = view.places[-1], view.places[0]
    return region(
        "table/status.html",
        phase=Phase.OVER.value if scene.closed else view.phase.value,
        my_turn=view.my_turn and not scene.closed,
        position=None if turn is None else scene.position(turn),
        prompt=prompt,
        opening_card=view.opening_card,
        owing=owing and {speaker: "mine", receiver: "to-me"}.get(view.seat, "theirs"),
    ).filled(
        seq=scene.seq,
        hand_number=view.hand_number,
        name="" if speaker is None else scene.name(speaker),
        receiver="" if receiver is None else scene.name(receiver),
        last=_told(scene, view.moves[-1]) if view.moves else "",
    )


def _told(scene: Scene, move: Move) -> Worded:
    """The last move in words, for screen readers."""
    view = scene.view
    play = (view.pile or classify(move.cards, view.rules)) if move.action is Action.PLAY else None
    return Worded(_tell, (scene.name(move.seat), move, play, view.counts[move.seat]))


@lru_cache(maxsize=16)
def _tell(deed: tuple[str, Move, Combination | None, int], language: str) -> str:
    """Once for all at the table."""
    name, move, play, left = deed
    if play is None:
        told = region("table/deed.html", action=move.action.value, cards=move.cards)
        return render(told.filled(name=name), language)
    told = region("table/deed.html", action="play", left=left if left <= 2 else None)
    return render(told.filled(name=name, play=Worded(faces.play_name, play)), language)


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
    position = scene.position(view.pile_seat)
    return region("table/pile.html", kind=view.pile.kind, position=position).filled(
        cards=Worded(faces.faces, view.pile.cards),
        name=scene.name(view.pile_seat),
        play=Worded(faces.play_name, view.pile),
    )


def _last_play(view: View) -> Move | None:
    return next((move for move in reversed(view.moves) if move.action is Action.PLAY), None)


def _under(scene: Scene) -> Region:
    """The last three plays that the pile has beaten, as far as they fit; or a hand's last play."""
    view = scene.view
    if view.turn is None and view.moves:
        return region("table/under.html", last=_deed(scene, view.moves[-1]))
    room = _MOST_UNDER if view.pile and len(view.pile.cards) <= _MOST_UNDER else 0
    beaten: list[tuple[Card, ...]] = []
    for move in reversed([move for move in view.round if move.cards][-4:-1] if room else ()):
        if (room := room - len(move.cards)) < 0:
            break
        beaten.insert(0, move.cards)
    return region("table/under.html").filled(plays=Worded(_fans, tuple(beaten)))


@lru_cache(maxsize=16)
def _fans(plays: tuple[tuple[Card, ...], ...], language: str) -> str:
    return "".join([f"<p>{faces.pictures(cards, language)}</p>" for cards in plays])


def _shown(scene: Scene) -> Region:
    """What lies where no pile does: an exchange, a round's winning play or the loser's cards."""
    view = scene.view
    if view.turned_up:
        loser = view.places[-1]
        return region("table/shown.html", position=scene.position(loser), turned_up=True).filled(
            cards=Worded(faces.faces, view.turned_up), name=scene.name(loser)
        )
    if view.pile is not None:
        return _NOTHING_SHOWN
    if won := _last_play(view):
        return region("table/shown.html", position=scene.position(won.seat), won=True).filled(
            cards=Worded(faces.faces, won.cards), name=scene.name(won.seat)
        )
    exchange = view.exchange
    if exchange is None or len(view.moves) > len(exchange.gifts):
        return _NOTHING_SHOWN
    jokers = tuple((card, scene.name(seat), scene.position(seat)) for seat, card in exchange.jokers)
    ways = ((exchange.last, exchange.first), (exchange.first, exchange.last))
    gifts = tuple(
        Gift(card, scene.name(giver), scene.name(to), scene.position(giver), scene.position(to))
        for card, (giver, to) in zip(exchange.gifts, ways, strict=False)
    )
    return region("table/shown.html", gifts=gifts, jokers=jokers, seated=view.seat is not None)


def _who(scene: Scene, seat: int) -> Region:
    view, label = scene.view, scene.labels[seat]
    return region(
        "table/who.html",
        label=label._replace(name="", has_profile=False, was_away=False, avatar=label.face),
        partner=view.seat is not None and view.rules.partner(view.seat) == seat,
        side=scene.position(seat) % 2 if view.rules.teams else None,
        score=view.scores[seat],
    ).filled(
        position=scene.position(seat), name=label.name, initial=Worded(faces.initial, label.name)
    )


@lru_cache(maxsize=1024)
def _count(
    position: int, count: int, passed: bool, place: int | None, cards: tuple[Card, ...]
) -> Region:
    return region(
        "table/count.html", position=position, count=count, passed=passed, place=place, cards=cards
    )
