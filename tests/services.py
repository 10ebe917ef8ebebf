"""A private PostgreSQL, PgBouncer and Redis, each on a free loopback port with a scratch folder.

with PostgreSQL() as postgresql, Redis() as redis:
    environment = {"DATABASE_URL": postgresql.new_database(), "REDIS_URL": redis.url}
    redis.kill()
    redis.start()  # same port
"""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.server import START_SECONDS, STOP_SECONDS, free_port


class NotInstalledError(Exception):
    """Says what to install."""


class _Service:
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        # Not under pytest's own folder, which another user could not enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"murlan-{type(self).__name__.lower()}-"))
        self.run_as = {}
        self._process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def start(self):
        """Returns once it answers. The port and the data are those of the last start."""
        assert self._process is None, "it is running already"
        with (self.folder / "log").open("ab") as log:
            self._process = subprocess.Popen(
                self.command(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **self.run_as,
            )
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            assert self._process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.02)
        return self

    def stop(self):
        """Shut down in good order, without waiting for clients."""
        if self._process is not None:
            self._process.send_signal(self.stop_signal)
            try:
                self._process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self.kill()
            self._process = None

    def kill(self):
        """SIGKILL for all its processes at once."""
        family = self._freeze()
        _signal(family, signal.SIGKILL)
        self._process.wait()
        self._process = None
        # PostgreSQL does not start while a child of the last one holds its memory.
        while any(map(_is_alive, family)):
            time.sleep(0.02)

    def restart(self):
        self.stop()
        return self.start()

    @contextmanager
    def frozen(self):
        """Connections stay open, and nothing answers."""
        family = self._freeze()
        try:
            yield
        finally:
            _signal(family, signal.SIGCONT)

    def _freeze(self):
        parent = psutil.Process(self._process.pid)
        parent.suspend()  # First, so that it makes no more children.
        children = parent.children(recursive=True)
        _signal(children, signal.SIGSTOP)
        return [parent, *children]


class PostgreSQL(_Service):
    """It never syncs to the disk, so it survives `kill` but not a power cut, unless `durable`."""

    stop_signal = signal.SIGINT

    def __init__(self, *, durable=False):
        self.programs = _postgresql_programs()
        super().__init__()
        self.durable = durable
        self.password = secrets.token_hex(12)
        if os.geteuid() == 0:  # It refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self.run_as = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)

    def url(self, database="postgres"):
        return f"postgres://murlan:{self.password}@127.0.0.1:{self.port}/{database}"

    def connect(self, database="postgres"):
        return psycopg.connect(self.url(database), autocommit=True, connect_timeout=5)

    def new_database(self):
        """The URL of an empty database."""
        name = f"murlan_{secrets.token_hex(4)}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def command(self):
        data = self.folder / "data"
        if not data.exists():
            self._initialise(data)
        settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "fsync": "on" if self.durable else "off",
            # Files in the scratch folder, so that `kill` leaves nothing in /dev/shm.
            "dynamic_shared_memory_type": "mmap",
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        return [self.programs / "postgres", "-D", data, *options]

    def _initialise(self, data):
        password = self.folder / "password"
        password.write_text(self.password)
        password.chmod(0o644)
        options = ["--username=murlan", "--auth=scram-sha-256", f"--pwfile={password}", "--no-sync"]
        # Hosts' databases sort by a language's rules, unlike SQLite, so this one does too.
        locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        command = [self.programs / "initdb", *options, *locale, data]
        made = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False, **self.run_as
        )
        assert made.returncode == 0, made.stderr

    def answers(self):
        with suppress(psycopg.OperationalError), self.connect():
            return True
        return False


class PgBouncer(_Service):
    """In session mode, and otherwise as it comes."""

    def __init__(self, postgresql):
        self.program = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer")
        if self.program is None:
            raise NotInstalledError("PgBouncer is missing: apt install pgbouncer")
        super().__init__()
        self.folder.chmod(0o755)
        self.postgresql, self.run_as = postgresql, postgresql.run_as

    def before(self, url):
        return url.replace(f":{self.postgresql.port}/", f":{self.port}/")

    def command(self):
        (self.folder / "users").write_text(f'"murlan" "{self.postgresql.password}"')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.postgresql.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = session\n"
        )
        return [self.program, "pgbouncer.ini"]

    def answers(self):
        with (
            suppress(psycopg.OperationalError),
            psycopg.connect(self.before(self.postgresql.url())),
        ):
            return True
        return False


class Redis(_Service):
    """It saves nothing, so it starts empty each time."""

    def __init__(self):
        self.program = shutil.which("redis-server")
        if self.program is None:
            raise NotInstalledError("Redis is missing: apt install redis-server")
        super().__init__()
        self.url = f"redis://:{secrets.token_hex(12)}@127.0.0.1:{self.port}/0"

    def connect(self):
        return redis.Redis.from_url(self.url, socket_timeout=5, retry=Retry(NoBackoff(), 0))

    def command(self):
        password = redis.connection.parse_url(self.url)["password"]
        where = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [self.program, *where, "--requirepass", password, "--save", ""]

    def answers(self):
        with suppress(redis.RedisError), self.connect() as client:
            return client.ping()
        return False


def _postgresql_programs():
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=None)
    if initdb := newest or shutil.which("initdb"):
        return Path(initdb).resolve().parent
    raise NotInstalledError("PostgreSQL 15 or newer is missing: apt install postgresql")


def _signal(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
