"""A data folder as the first release left it, with everything readable by everyone.

The database was written by that release's code, and is never made again. Only its sessions'
expiry was moved, by a century. Ana and Besa were partners in two quick games, and Ana and Dori in
two private ones; each pair won one. Era is a moderator, and the newest player has been deleted.
"""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

KEY = "the key of a site that only the tests of upgrading ever run"
PLAYING, WAITING = "RYBQF3", "UCEFJ3"
"""Two guests are at move 9 of a game without a clock, and a third waits in a room of their own."""
HOST, FRIEND = "4p5nkb55ifb1d7dm1hwa095rkste3ro3", "pnzwl04ai3oo3yn7ewi3pa09u3h05n1q"
"""The sessions of the two. It is the friend's turn."""


def lay_out(folder):
    folder.mkdir(exist_ok=True)
    dump = gzip.decompress(Path(__file__).with_name("release-1.sql.gz").read_bytes())
    with closing(sqlite3.connect(folder / "murlan.sqlite3")) as database:
        database.executescript(dump.decode())
    (folder / "secret_key").write_text(KEY)
    (folder / "static").mkdir()
    (folder / "static/.collected").touch()
    for path in (folder, *folder.iterdir()):
        path.chmod(0o755 if path.is_dir() else 0o644)


def sql(database, statement):
    with closing(sqlite3.connect(database)) as opened, opened:
        return opened.execute(statement).fetchall()
