"""A table as a CSV file that a spreadsheet opens rightly, in the reader's language."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.formats import get_format

from games.play.streaming import BATCH, attachment

Cell = str | int | float


def spreadsheet(
    request: HttpRequest, name: str, head: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> StreamingHttpResponse:
    """`rows` is read after the view has returned, when no language is active."""
    text = _text(chain([head], rows), get_format("DECIMAL_SEPARATOR"))
    return attachment(request, name, text, "text/csv; charset=utf-8")


def _text(rows: Iterator[Sequence[Cell]], decimal: str) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}"  # Without it, Excel reads ë and ç in a Windows code page.
    while some := list(islice(rows, BATCH)):
        # Where the comma marks decimals, spreadsheets expect semicolons between cells.
        writer = csv.writer(piece := io.StringIO(), delimiter=";" if decimal == "," else ",")
        writer.writerows([_cell(cell, decimal) for cell in row] for row in some)
        yield piece.getvalue()


def _cell(cell: Cell, decimal: str) -> str:
    if not isinstance(cell, str):
        return str(cell).replace(".", decimal)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
