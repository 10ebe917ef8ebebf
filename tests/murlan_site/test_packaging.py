"""Getting the packages: the pins, their ranges, and what the scripts say when they cannot."""

import os
import shutil
import subprocess
import sys
import tarfile
import tomllib

import pytest
from packaging.requirements import Requirement

from scripts import fill_venv
from tests.server import free_port


def test_the_wheel_gives_ranges_and_each_holds_its_pin():
    project = tomllib.loads((fill_venv.ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(pin.split("==") for pin in fill_venv.runtime_pins())
    for needed in map(Requirement, project["dependencies"]):
        assert "==" not in str(needed)
        assert pins[needed.name] in needed.specifier


def run_venv(folder, **pythons):
    """A copy of the script, among Pythons that claim these versions and can make no venv."""
    (folder / "scripts").mkdir()
    (folder / "dirname").symlink_to(shutil.which("dirname"))
    for name, minor in pythons.items():
        (folder / name).write_text(
            f'#!/bin/sh\ncase $1 in --version) echo "Python 3.{minor}.1";; -m) exit 1;;\n'
            f'-c) {sys.executable} -c "import sys; sys.version_info = 3, {minor}, 1; $2";; esac'
        )
        (folder / name).chmod(0o755)
    script = shutil.copy(fill_venv.ROOT / "scripts/venv", folder / "scripts")
    return subprocess.run(
        script, env={"PATH": str(folder)}, capture_output=True, text=True, check=False
    ).stderr


@pytest.mark.parametrize("minor", [10, 15])
def test_a_python_without_wheels_is_refused_by_name(tmp_path, minor):
    assert f"3.11 to 3.14 (found: Python 3.{minor}.1)" in run_venv(tmp_path, python3=minor)


def test_beside_a_python_that_is_too_new_an_older_one_is_taken(tmp_path):
    printed = run_venv(tmp_path, **{"python3": 15, "python3.14": 14})
    assert "Making .venv with Python 3.14.1" in printed


@pytest.fixture
def pip_settings(tmp_path, monkeypatch):
    """pip knows only of what the test gives it."""
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(fill_venv, "UNFINISHED", tmp_path / "unfinished.txt")
    return lambda name, value: monkeypatch.setenv(f"PIP_{name}", str(value))


@pytest.mark.slow
def test_a_package_without_a_wheel_is_not_blamed_on_the_network(tmp_path, pip_settings):
    source = tmp_path / "unbuilt-1"
    source.mkdir()
    (source / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    )
    (source / "backend.py").write_text("raise SystemExit('No Rust compiler')")
    with tarfile.open(f"{source}.tar.gz", "w:gz") as archive:
        archive.add(source, source.name)
    pip_settings("NO_INDEX", 1)
    pip_settings("FIND_LINKS", tmp_path)
    with pytest.raises(SystemExit, match=r"^A package has no wheel for Python 3\.\d+ on "):
        fill_venv.install(["unbuilt==1"])


@pytest.mark.slow
def test_an_index_out_of_reach_is_blamed_on_the_network(pip_settings):
    pip_settings("INDEX_URL", f"http://127.0.0.1:{free_port()}/")
    pip_settings("RETRIES", 1)
    with pytest.raises(SystemExit, match="Check the network"):
        fill_venv.install(["unbuilt==1"])
