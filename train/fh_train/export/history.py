"""How a run made its network, as a tier's metadata tells it: the recipe, each stage, the cost and the commit."""

from pathlib import PureWindowsPath
from typing import Any

from fh_train.config import INITS, Config
from fh_train.settings import StageSettings
from fh_train.storage.migrations import State

_PLAYERS = "teacher", "partner", "opponents", "yardstick"


def history_of(state: State) -> dict[str, Any]:
    """The metadata that describes a checkpoint's run, as far as it has come."""
    config = Config(**state["config"])
    given = {name: value for name, value in config.given.items() if name != "recipe"}
    given.pop("stages", None)
    records = state["records"]
    written = config.stages or [{name: value for name, value in given.items() if name in StageSettings.model_fields}]
    stages = [
        record | {"settings": _without_folders(settings)} for record, settings in zip(records, written, strict=False)
    ]
    training = {name: sum(record[name] for record in records) for name in ("iterations", "hands", "decisions")}
    training["seconds"] = round(sum(record["seconds"] for record in records))
    training["core_hours"] = round(sum(record["core_seconds"] for record in records) / 3600, 3)
    training["processes"] = max(record["processes"] for record in records)
    training["commits"] = state["commits"]
    return {"recipe": _without_folders(given), "stages": stages, "training": training}


def _without_folders(settings: dict[str, Any]) -> dict[str, Any]:
    """A path would describe the trainer's machine to whoever gets the file, so only its last part is kept."""
    named = {name: settings[name] for name in (*INITS, *_PLAYERS) if name in settings}
    return settings | {
        name: ",".join(PureWindowsPath(entry).name for entry in text.split(",")) for name, text in named.items()
    }
