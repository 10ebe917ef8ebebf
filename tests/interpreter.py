"""A pytest plugin: spares CPython two kinds of work that take a sixth of Django tests' time."""

import gc
from functools import partial

_YOUNG_OBJECTS = 50_000
_FRAME_WORDS = 70_000


def pytest_configure():
    gc.set_threshold(_YOUNG_OBJECTS)


def pytest_collection_finish(session):
    gc.freeze()  # The modules and the tests are there for good.
    for loop in session.config.hook.pytest_runtestloop.get_hookimpls():
        if not (loop.wrapper or loop.hookwrapper):
            loop.function = partial(_with_room, loop.function)


def _with_room(function, *arguments):
    """CPython keeps frames in blocks of 16 kB, and maps and unmaps one whenever a call crosses
    an edge. A huge frame gets a huge block, whose remainder holds all the calls below it."""
    return function(*arguments)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=_FRAME_WORDS)
