"""The build hook that writes the commit into a wheel or a source archive, where there is no git to ask."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STAMP = "fh_env/support/commit.txt"


class StampCommit(BuildHookInterface):
    """Adds the file that `fh_env.support.provenance` reads."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Stamp this build, unless it is editable and can ask git, or comes from an archive that is stamped."""
        if version == "editable" or Path(self.root, STAMP).exists():
            return
        # By its path, as importing the package would need all of its dependencies.
        commit = runpy.run_path(f"{self.root}/fh_env/support/provenance.py")["commit"]()
        if commit:
            self._scratch = tempfile.TemporaryDirectory()
            stamp = Path(self._scratch.name, "commit.txt")
            stamp.write_text(commit, encoding="ascii")
            build_data["force_include"][str(stamp)] = STAMP
