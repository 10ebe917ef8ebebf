"""Compiles the translations into the wheel: git ignores .mo files, so a clone has none."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CatalogueHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Loaded by path, because the package that is being built cannot be imported yet.
        catalogues = runpy.run_path(str(Path(self.root, "murlan_site", "catalogues.py")))
        catalogues["compile_all"]()
