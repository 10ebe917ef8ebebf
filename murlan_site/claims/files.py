"""Claims as locks on files in the data folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.files.locks import LOCK_EX, LOCK_NB, LOCK_SH, lock, unlock

from murlan_site.claims.refusals import OTHER_KEY, TAKEN, InUseError


@contextmanager
def turn() -> Iterator[None]:
    with (settings.DATA_DIR / "starting.lock").open("a") as file:
        lock(file, LOCK_EX)
        yield


class Claim:
    """Whoever comes first writes the number of their key in the file."""

    def __init__(self, key: int, *, shared: bool) -> None:
        with turn(), ExitStack() as opened:
            file = opened.enter_context((settings.DATA_DIR / "serving.lock").open("a+"))
            first = lock(file, LOCK_EX | LOCK_NB)
            if first:
                file.truncate(0)
                print(key, file=file, flush=True)
            if first and shared:
                unlock(file)
            if not (lock(file, LOCK_SH | LOCK_NB) if shared else first):
                raise InUseError(TAKEN)
            file.seek(0)
            if file.read().strip() != str(key):
                raise InUseError(OTHER_KEY)
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()
