"""Compiles the translations with Babel, because not everyone has GNU gettext."""

import os
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

LOCALE_DIR = Path(__file__).resolve().parent / "locale"


def compile_stale(locale_dir: Path = LOCALE_DIR) -> list[Path]:
    """Compile each .po file whose .mo is missing or older, and return the files written."""
    return [_compile(source) for source in _sources(locale_dir) if _is_stale(source)]


def compile_all(locale_dir: Path = LOCALE_DIR) -> list[Path]:
    """Compile every .po file, and return the files written."""
    return [_compile(source) for source in _sources(locale_dir)]


def _sources(locale_dir: Path) -> list[Path]:
    return sorted(locale_dir.glob("*/LC_MESSAGES/*.po"))


def _is_stale(source: Path) -> bool:
    target = source.with_suffix(".mo")
    return not target.exists() or target.stat().st_mtime_ns < source.stat().st_mtime_ns


def _compile(source: Path) -> Path:
    with source.open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    target = source.with_suffix(".mo")
    # Processes that start together must never read a half-written catalogue.
    partial = source.with_suffix(f".{os.getpid()}.mo")
    with partial.open("wb") as file:
        write_mo(file, catalogue)
    partial.replace(target)
    return target
