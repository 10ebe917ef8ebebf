import shutil
import subprocess
from pathlib import Path

import pytest

COMPAT = Path(__file__).resolve().parents[2] / "scripts" / "compat"
TOO_NEW = {
    "has.css": "a:has(b) { color: red }",
    "nesting.css": "a { & b { color: red } }",
    "container-units.css": "a { --width: min(10cqw, 1px) }",
    "color-mix.css": "a { color: color-mix(in srgb, red, blue) }",
    "media-range.css": "@media (width > 1px) { a { color: red } }",
    "top-level-await.js": "await fetch('/');",
    "lookbehind.js": "export const after = /(?<=a)b/;",
    "to-sorted.js": "[].toSorted();",
    "aria-label.js": "document.body.ariaLabel;",
    "has.js": "document.querySelector('a:has(b)');",
}


def test_the_linter_names_each_file_that_an_old_browser_would_fail_on(tmp_path):
    if not shutil.which("npx"):
        pytest.skip("Install Node.js with npm (for example: apt-get install nodejs npm).")
    for name, text in (TOO_NEW | {"fine.css": "a { top: 1dvh }", "fine.js": "[].at(0);"}).items():
        (tmp_path / name).write_text(text)
    result = subprocess.run([COMPAT, tmp_path], capture_output=True, text=True, check=False)
    said = result.stdout + result.stderr
    assert result.returncode == 1
    assert [name for name in TOO_NEW if name not in said] == []
    assert "fine." not in said
