"""Bots. Each sees one seat's view, never the game.

The names in `__all__` are the offered API; the modules behind them are private.
"""

from .analysis import Estimate, analyse
from .levels import LEVELS, UnknownLevelError, choose

__all__ = ["LEVELS", "Estimate", "UnknownLevelError", "analyse", "choose"]
