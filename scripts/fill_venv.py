"""Brings the virtual environment that runs this file to the pinned versions. See scripts/venv."""

import argparse
import fcntl
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = Path(sys.prefix)
# Lists what pip was asked for until it succeeds: after an interruption, a package can look
# installed and still lack files.
UNFINISHED = VENV / "unfinished.txt"


def runtime_pins() -> list[str]:
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    return [pin for line in lines if (pin := line.partition("#")[0].strip())]


def development_pins() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return list(project["dependency-groups"]["dev"])


def is_installed(pin: str) -> bool:
    name, _, version = pin.partition("==")
    try:
        return metadata.version(name.partition("[")[0]) == version
    except metadata.PackageNotFoundError:
        return False


def forget_half_installed() -> None:
    """pip refuses to replace a package whose list of files was never written."""
    for info in Path(sysconfig.get_path("purelib")).glob("*.dist-info"):
        if not (info / "RECORD").exists():
            shutil.rmtree(info)


def cause_of(complaints: str) -> str:
    if "subprocess-exited-with-error" in complaints:  # pip runs one only to build a package.
        return (
            f"A package has no wheel for Python {sysconfig.get_python_version()} on "
            f"{sysconfig.get_platform()}, and could not be built here. "
            'See "Installing" in docs/hosting.md.'
        )
    if "Retrying" in complaints:
        return "Could not reach the package index. Check the network, then try again."
    return "Could not install the packages, for the reason above."


def install(pins: list[str]) -> None:
    suspect = set(UNFINISHED.read_text().split()) if UNFINISHED.exists() else set()
    missing = {pin for pin in pins if pin in suspect or not is_installed(pin)}
    if not missing:
        return
    print("Installing packages into .venv; this can take a minute", file=sys.stderr)
    UNFINISHED.write_text("\n".join(suspect | missing))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if suspect & missing:
        forget_half_installed()
        pip.append("--force-reinstall")
    ended = subprocess.run([*pip, *pins], stderr=subprocess.PIPE, text=True, check=False)
    sys.stderr.write(ended.stderr)
    if ended.returncode:
        sys.exit(cause_of(ended.stderr))
    UNFINISHED.write_text("\n".join(suspect - missing))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/venv")
    parser.add_argument("--dev", action="store_true", help="install the development tools too")
    pins = runtime_pins() + (development_pins() if parser.parse_args().dev else [])
    with (VENV / "pyvenv.cfg").open() as lock:
        # Two scripts started together must not run pip over each other.
        fcntl.flock(lock, fcntl.LOCK_EX)
        install(pins)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
