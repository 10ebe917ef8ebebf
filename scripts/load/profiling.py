"""Sampling a server's stacks with py-spy, if that is installed."""

import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def find_py_spy() -> str | None:
    return shutil.which("py-spy", path=Path(sys.executable).parent) or shutil.which("py-spy")


@contextmanager
def profiled(pid: int, file: Path | None) -> Iterator[None]:
    if file is None or (py_spy := find_py_spy()) is None:
        yield
        return
    form = "flamegraph" if file.suffix == ".svg" else "raw"
    options = ("--pid", str(pid), "--output", str(file), "--format", form, "--nonblocking")
    with subprocess.Popen([py_spy, "record", *options], stdout=sys.stderr) as spy:
        try:
            yield
        finally:
            spy.send_signal(signal.SIGINT)
