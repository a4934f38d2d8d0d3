"""Where the user's own files are kept."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Return the folder of the user's tiers, contests and matches. `FH_DATA_DIR` moves it."""
    return Path(os.environ.get("FH_DATA_DIR") or platformdirs.user_data_dir("fh-env"))


def tier_folder() -> Path:
    """Return the folder where `fh export` puts tiers, so that they load by name."""
    return data_folder() / "tiers"
