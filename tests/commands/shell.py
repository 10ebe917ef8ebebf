"""The commands as outside programs run them."""

import os
import subprocess
import sys
from pathlib import Path

MANAGE = Path(__file__).parents[2] / "manage.py"


def start(data_dir, *arguments, **variables):
    """`data_dir` has no database, which shows that the command needs none."""
    inherited = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
    return subprocess.Popen(
        [sys.executable, MANAGE, *arguments],
        env=inherited | {"MURLAN_DATA_DIR": str(data_dir), "PYTHONUNBUFFERED": ""} | variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
