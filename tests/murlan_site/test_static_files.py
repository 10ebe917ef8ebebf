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
