import re

import pytest

from murlan_site.storage import collect_if_changed


@pytest.fixture
def source(settings, tmp_path):
    source = tmp_path / "source" / "site.css"
    source.parent.mkdir()
    source.write_text("first")
    settings.STATICFILES_DIRS = [source.parent]
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    settings.STATIC_ROOT = tmp_path / "collected"
    collect_if_changed()
    return source


def test_unchanged_files_are_not_collected_again(source, settings):
    (settings.STATIC_ROOT / source.name).write_text("left alone")
    collect_if_changed()
    assert (settings.STATIC_ROOT / source.name).read_text() == "left alone"


def test_a_changed_file_is_collected(source, settings):
    source.write_text("second")
    collect_if_changed()
    assert (settings.STATIC_ROOT / source.name).read_text() == "second"


def test_a_removed_file_is_no_longer_served(source, settings):
    source.unlink()
    collect_if_changed()
    assert not (settings.STATIC_ROOT / source.name).exists()


def test_a_pages_modules_come_as_one_file_in_the_order_that_they_run(source, settings):
    settings.STORAGES = settings.STORAGES | {
        "staticfiles": {"BACKEND": "murlan_site.storage.StaticStorage"}
    }
    modules = {
        "shared.js": "// A comment.\nexport const third = 3;\n",
        "page/first.js": "export function $() {}\nran('first');\n",
        "page/second.js": 'import { $ } from "./first.js";\nran("second");\n',
        "page/index.js": 'import { third } from "../shared.js";\nimport "./second.js";\n'
        'import { $ } from "./first.js";\nran(third);\n',
    }
    (source.parent / "js" / "page").mkdir(parents=True)
    for name, text in modules.items():
        (source.parent / "js" / name).write_text(text)
    collect_if_changed()
    (shared,) = settings.STATIC_ROOT.glob("js/shared.*.js")
    (index,) = settings.STATIC_ROOT.glob("js/page/index.*.js")
    assert shared.read_text() == "export const third = 3;\n"
    joined = index.read_text()
    assert re.findall(r"ran\(\W?(\w+)", joined) == ["first", "second", "third"]
    assert re.findall(r'from "(.+)"', joined) == [f"../{shared.name}"]
    assert "export" not in joined
