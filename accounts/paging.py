"""Pages of a list that may be too long to count."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Final

from django.core.paginator import Paginator
from django.db.models import QuerySet

if TYPE_CHECKING:
    _Paginator = Paginator[Any]
else:
    _Paginator = Paginator

PAGES_AHEAD: Final = 5
_FURTHEST: Final = 10**9


class NearSightedPaginator(_Paginator):
    """It counts rows only as far as a few pages past the one that is asked for."""

    def __init__(self, rows: QuerySet[Any, Any], per_page: int, asked: int) -> None:
        super().__init__(rows, per_page)
        self._rows = rows
        self._asked = min(max(asked, 1), _FURTHEST)
        self._most = (self._asked + PAGES_AHEAD) * per_page

    @cached_property
    def _seen(self) -> int:
        return self._rows.order_by()[: self._most + 1].count()

    @property
    def count(self) -> int:
        return min(self._seen, self._most)

    @property
    def goes_on(self) -> bool:
        """There are more rows than `count`."""
        return self._seen > self._most

    @property
    def near(self) -> Iterable[object]:
        """The numbers to link to."""
        return self.get_elided_page_range(self._asked, on_each_side=PAGES_AHEAD)
