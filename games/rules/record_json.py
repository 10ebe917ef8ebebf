"""Records to and from parsed JSON."""

import re
from dataclasses import asdict, fields, replace
from typing import Any, Final, TypeVar

from .cards import Card
from .dealing import DealProof
from .malformed import Cause, MalformedRecordError, quote
from .moves import Action, Move
from .records import HandRecord, Record
from .ruleset import STANDARD, ImpossibleRulesError, Rules

FORMAT: Final = "murlan-record"
VERSION: Final = 1
PROOF_METHOD: Final = "hmac-sha256-sort"

_SWITCHES: Final = frozenset(field.name for field in fields(Rules))
_NUMBERS: Final = {"target": Cause.BAD_TARGET, "seats": Cause.BAD_SEATS, "hands": Cause.BAD_HANDS}
_IMPOSSIBLE: Final = {**_NUMBERS, "teams": Cause.BAD_TEAMS}
_SURROGATE: Final = re.compile("[\ud800-\udfff]")

_T = TypeVar("_T")


def read_record(data: object) -> Record:
    """Make a record of parsed JSON, or raise `MalformedRecordError`. `replay` judges its moves.

    >>> read_record({"format": "murlan-record", "version": 1, "players": ["Ana"], "hands": []})
    Traceback (most recent call last):
    games.rules.malformed.MalformedRecordError: "players" must be a list of four names
    """
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise MalformedRecordError(Cause.UNKNOWN_FORMAT, "format")
    version = _required(data, "version")
    if type(version) is not int or version != VERSION:
        raise MalformedRecordError(Cause.UNKNOWN_VERSION, "version", quote(version))
    rules = read_rules(data.get("rules", {}))
    players = _read_players(_required(data, "players"), rules.seats)
    hands = enumerate(_member(data, "hands", list), 1)
    return Record(
        rules,
        players,
        tuple(_read_hand(hand, number, rules.seats) for number, hand in hands),
        _read_proof(data.get("deal_proof")),
    )


def write_record(record: Record) -> dict[str, Any]:
    """A record as fresh dicts and lists, ready for more keys and for `json.dumps`."""
    data: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "rules": write_rules(record.rules),
        "players": list(record.players),
    }
    if proof := record.proof:
        claimed = proof.claimed_commitment
        data["deal_proof"] = {
            "method": PROOF_METHOD,
            "commitment": proof.commitment if claimed is None else claimed,
            "secret": proof.secret,
            "seeds": list(proof.seeds),
        }
    data["hands"] = [
        {
            "deal": [[card.code for card in cards] for cards in hand.deal],
            "moves": [write_move(move) for move in hand.moves],
        }
        for hand in record.hands
    ]
    return data


def write_rules(rules: Rules) -> dict[str, Any]:
    """`seats` and `hands` are left out at their defaults, which readers without them assume."""
    return {
        switch: value
        for switch, value in asdict(rules).items()
        if switch not in ("seats", "hands") or value != getattr(STANDARD, switch)
    }


def write_move(move: Move) -> dict[str, Any]:
    cards = [card.code for card in move.cards]
    return {"seat": move.seat, "action": move.action.value, "cards": cards}


def read_rules(switches: object) -> Rules:
    data = _typed(switches, dict, "rules")
    for switch, value in data.items():
        if switch not in _SWITCHES:
            raise MalformedRecordError(Cause.UNKNOWN_SWITCH, "rules", quote(switch))
        if switch not in _NUMBERS:
            _typed(value, bool, switch)
        elif type(value) is not int:
            raise MalformedRecordError(_NUMBERS[switch], switch, quote(value))
    try:
        return Rules(**data)
    except ImpossibleRulesError as error:
        switch = error.switch
        raise MalformedRecordError(_IMPOSSIBLE[switch], switch, quote(data[switch])) from None


def _read_players(data: object, seats: int) -> tuple[str, ...]:
    if not isinstance(data, list) or [type(name) for name in data] != [str] * seats:
        raise MalformedRecordError(Cause.BAD_PLAYERS, "players", quote(data), seats=seats)
    return tuple(_read_text(name, "players") for name in data)


def _read_proof(data: object) -> DealProof | None:
    if not isinstance(data, dict) or data.get("method") != PROOF_METHOD:
        return None
    proof = DealProof(
        secret=_read_text(_required(data, "secret"), "secret"),
        seeds=tuple(_read_text(seed, "seeds") for seed in _member(data, "seeds", list)),
    )
    claimed = _read_text(_required(data, "commitment"), "commitment")
    if claimed.lower() == proof.commitment:
        return proof
    return replace(proof, claimed_commitment=claimed)


def _read_hand(data: object, number: int, seats: int) -> HandRecord:
    try:
        hand = _typed(data, dict, "hands")
        deal = tuple(_read_cards(cards, "deal") for cards in _member(hand, "deal", list))
        moves = enumerate(_member(hand, "moves", list), 1)
        return HandRecord(deal, tuple(_read_move(move, count, seats) for count, move in moves))
    except MalformedRecordError as error:
        error.hand = number
        raise


def _read_move(data: object, number: int, seats: int) -> Move:
    try:
        move = _typed(data, dict, "moves")
        seat, action = _required(move, "seat"), _required(move, "action")
        if type(seat) is not int or seat not in range(seats):
            raise MalformedRecordError(Cause.BAD_SEAT, "seat", quote(seat), seats=seats)
        if isinstance(action, str):
            action = action.strip().lower()
        if not isinstance(action, str) or action not in tuple(Action):
            raise MalformedRecordError(Cause.UNKNOWN_ACTION, "action", quote(action))
        if action != Action.PASS:
            return Move(seat, Action(action), _read_cards(_required(move, "cards"), "cards"))
        if cards := _typed(move.get("cards", []), list, "cards"):
            raise MalformedRecordError(Cause.PASS_WITH_CARDS, "cards", quote(cards[0]))
        return Move(seat, Action.PASS)
    except MalformedRecordError as error:
        error.move = number
        raise


def _read_cards(data: object, key: str) -> tuple[Card, ...]:
    return tuple(_read_card(code, key) for code in _typed(data, list, key))


def _read_card(data: object, key: str) -> Card:
    try:
        return Card.parse(_typed(data, str, key))
    except ValueError:
        raise MalformedRecordError(Cause.UNKNOWN_CARD, key, quote(data)) from None


def _read_text(data: object, key: str) -> str:
    # JSON can spell half of a surrogate pair, which could be neither hashed, stored nor printed.
    return _SURROGATE.sub("\ufffd", _typed(data, str, key))


def _required(data: dict[str, Any], key: str) -> object:
    if key not in data:
        raise MalformedRecordError(Cause.MISSING_KEY, key)
    return data[key]


def _typed(value: object, kind: type[_T], key: str) -> _T:
    if not isinstance(value, kind):
        raise MalformedRecordError(Cause.WRONG_TYPE, key, quote(value))
    return value


def _member(data: dict[str, Any], key: str, kind: type[_T]) -> _T:
    return _typed(_required(data, key), kind, key)
