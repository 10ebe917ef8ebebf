"""The real site in a process of its own, for browser and socket tests."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from http import HTTPStatus
from pathlib import Path
from urllib.error import HTTPError

MANAGE = (sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py"))
START_SECONDS = 120
STOP_SECONDS = 15
_SETTINGS = ("MURLAN_", "DATABASE_URL", "REDIS_URL", "DJANGO_")

# A proxy named in the environment must never see requests for loopback.
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`manage.py serve` on a loopback port that stays the same across restarts."""

    def __init__(self, data_dir, pace="0", *, program=MANAGE, environment=None):
        self.data_dir = Path(data_dir)
        self.pace = pace
        self.program = program
        self.extra_environment = dict(environment or {})
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._process = None
        self._output = None
        self._earlier_log = ""

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    @property
    def environment(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_SETTINGS)}
        return inherited | {
            "DJANGO_SETTINGS_MODULE": "murlan_site.settings",
            "MURLAN_DATA_DIR": str(self.data_dir),
            "MURLAN_PACE": str(self.pace),
            "PYTHONUNBUFFERED": "1",
            **self.extra_environment,
        }

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        """Everything that the server has printed, over all its starts."""
        if self._output is None:
            return self._earlier_log
        descriptor = self._output.fileno()
        # The child shares this file's position, so read without moving it.
        written = os.pread(descriptor, os.fstat(descriptor).st_size, 0)
        return self._earlier_log + written.decode(errors="replace")

    def start(self, *arguments):
        """Run `serve`, or another command that listens on `port`, until /healthz answers."""
        return self.launch(*arguments).wait_until_healthy()

    def launch(self, *arguments):
        """As `start`, without the wait."""
        assert self._process is None, "the server is running already"
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (closed when the process ends)
        self._process = subprocess.Popen(
            [*self.program, *(arguments or ("serve", "--port", str(self.port)))],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.STDOUT,
        )
        return self

    def wait_until_healthy(self):
        try:
            self._poll_health()
        except BaseException:
            self.stop()
            raise
        return self

    def run(self, *arguments):
        """Run a command to its end, with this server's settings."""
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=START_SECONDS,
            check=False,
        )

    def stop(self, signal_number=signal.SIGTERM):
        """End the server and return its exit status, or None if it was not running."""
        process, self._process = self._process, None
        if process is None:
            return None
        try:
            process.send_signal(signal_number)
            return process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            raise AssertionError(f"The server did not stop when asked:\n{self.log}") from None
        finally:
            self._earlier_log = self.log
            self._output.close()
            self._output = None

    def kill(self):
        """End the server as a power cut would."""
        self.stop(signal.SIGKILL)

    def get(self, path, headers=None):
        """Fetch a path; a status of 400 or more raises HTTPError."""
        request = urllib.request.Request(self.url + path, headers=headers or {})
        return _opener.open(request, timeout=30)

    def _poll_health(self):
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.get("/healthz").close()
            except HTTPError as error:
                if error.code != HTTPStatus.SERVICE_UNAVAILABLE:
                    raise AssertionError(f"/healthz gave {error.code}:\n{self.log}") from None
            except OSError:
                pass
            else:
                return
            time.sleep(0.05)
        raise AssertionError(f"The server did not start:\n{self.log}")
