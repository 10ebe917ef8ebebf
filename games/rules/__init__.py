"""The rules of Murlan: pure Python and immutable state.

The names in `__all__` are the offered API; the modules behind them are private.
"""

from .cards import DECK, Card, Rank, parse_cards
from .combinations import Combination, Kind, classify
from .dealing import Deal, DealProof, deal_cards
from .exchange import Exchange
from .game import GameState
from .malformed import Cause, MalformedRecordError
from .moves import Action, Move, Phase, Reason, Refusal
from .plays import legal_plays
from .record_files import read_records
from .record_json import read_record, write_record
from .records import Fault, HandRecord, Record, Replay, positions, replay
from .ruleset import CLASSIC, STANDARD, Rules
from .scoring import HandResult
from .view import View

__all__ = [
    "CLASSIC",
    "DECK",
    "STANDARD",
    "Action",
    "Card",
    "Cause",
    "Combination",
    "Deal",
    "DealProof",
    "Exchange",
    "Fault",
    "GameState",
    "HandRecord",
    "HandResult",
    "Kind",
    "MalformedRecordError",
    "Move",
    "Phase",
    "Rank",
    "Reason",
    "Record",
    "Refusal",
    "Replay",
    "Rules",
    "View",
    "classify",
    "deal_cards",
    "legal_plays",
    "parse_cards",
    "positions",
    "read_record",
    "read_records",
    "replay",
    "write_record",
]
