import os
import subprocess
import sys
from pathlib import Path

import pytest

SUITES = {
    "marker": "@pytest.mark.skip\ndef test_it(): pass",
    "call": "def test_it(): pytest.skip('no browser')",
    "module": "pytest.importorskip('no_such_module')",
}


def run_pytest(folder, suite, ci):
    (folder / "test_it.py").write_text(f"import pytest\n{suite}\n")
    environment = os.environ | {
        "CI": ci,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONPATH": str(Path(__file__).parent),
    }
    command = [sys.executable, "-m", "pytest", "-p", "no_skips"]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize("kind", SUITES)
def test_a_skip_fails_in_ci(tmp_path, kind):
    result = run_pytest(tmp_path, SUITES[kind], ci="true")
    assert result.returncode != 0
    assert "CI allows no skipped test" in result.stdout


def test_a_skip_is_allowed_elsewhere(tmp_path):
    assert run_pytest(tmp_path, SUITES["call"], ci="").returncode == 0
