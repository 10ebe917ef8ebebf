"""Claims as locks on files in the data folder."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import IO

from django.conf import settings
from django.core.files.locks import LOCK_EX, LOCK_NB, LOCK_SH, lock, unlock

from murlan_site import data_folder
from murlan_site.claims.refusals import OTHER_KEY, TAKEN, InUseError

_STARTING, _CLAIMING, _SERVING = data_folder.LOCKS


def _open(name: str) -> IO[str]:
    return data_folder.create_private(settings.DATA_DIR / name).open("a+")


@contextmanager
def _locked(name: str) -> Iterator[None]:
    with _open(name) as file:
        lock(file, LOCK_EX)
        yield


def turn() -> AbstractContextManager[None]:
    return _locked(_STARTING)


class Claim:
    """Whoever comes first writes the number of their key in the file."""

    def __init__(self, key: int, *, shared: bool) -> None:
        with _locked(_CLAIMING), ExitStack() as opened:
            file = opened.enter_context(_open(_SERVING))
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
