"""From a `Config` to the stages that a run goes through, each with all of its settings and its length."""

import dataclasses
import difflib
import math
import re
from collections.abc import Collection, Mapping
from typing import Any, Literal

from pydantic import Field, field_validator

from fh_env import Rules
from fh_train.algorithms.registry import BUILT_IN_SETTINGS, own_settings, settings_of
from fh_train.config import LENGTHS, Config, meaningless_under
from fh_train.errors import ConfigError
from fh_train.models.registry import model_settings_of
from fh_train.settings import SELF, NetworkSettings, Settings, StageSettings

DEFAULT_HANDS = 1_000_000
NATURAL_WEIGHT = 0.01  # The default under the restriction "natural".


class _Heading(Settings):
    name: str
    hands: int = Field(ge=1, le=10**15)
    least_hands: int = Field(default=0, ge=0, le=10**15)
    """`scale` does not shorten the stage below this."""
    from_scratch: bool = False
    """Leave the stage out of a run that has an `init`."""

    @field_validator("name")
    @classmethod
    def _can_name_a_file(cls, name: str) -> str:
        if not re.fullmatch(r"[\w-]{1,40}", name):
            raise ConfigError(f"its name is also a file's, so give up to 40 letters, digits, - and _, not {name!r:.60}")
        return name


@dataclasses.dataclass(frozen=True)
class Stage:
    """One stage of a run."""

    name: str
    settings: StageSettings
    weight: int
    """Its hands as the recipe gives them. The stages share the run's length in these proportions."""
    least_hands: int = 0
    """`scale` does not shorten it below this."""
    unit: Literal["hands", "iterations", "seconds"] = "hands"
    """What the run goes by."""
    length: float = 0
    """Its length in that unit. Hands come to a whole number of iterations."""


def plan(config: Config) -> list[Stage]:
    """The stages of a run, or else a `ConfigError` that says what is wrong with its settings.

    This imports the user's own algorithm and model, if there are any, to learn their settings.
    """
    rules = Rules.of(config.rules)
    written = config.stages or [{"name": "training", "hands": DEFAULT_HANDS}]
    stages: list[Stage] = []
    for number, own in enumerate(written, 1):
        try:
            if config.init and _Heading(**_only(own, _Heading.model_fields)).from_scratch:
                continue
            stages.append(_stage(config, own, stages[-1] if stages else None))
        except ConfigError as error:
            if not config.stages:
                raise
            raise ConfigError(f"stage {number}: {error}") from None
    if not stages:
        raise ConfigError("every stage is marked from_scratch, so with init there is nothing to train")
    _check_run(config, stages)
    playable = [stage for stage in stages if rules.open_misere or not stage.settings.needs_misere]
    if not playable:
        raise ConfigError(f"{config.rules} has no misère to focus on")
    return _with_lengths(config, playable)


def model_settings(config: Config) -> Settings:
    """The settings of the run's model, which for the built-in network are its size."""
    kind = model_settings_of(config.model)
    return kind(**_only(config.given, kind.model_fields))


def spelled_out(config: Config) -> Config:
    """The same run with every default written down, so that it stays the same when a later release changes one."""
    given = _only(config.given, Config.model_fields) | model_settings(config).model_dump(mode="json")
    stages = plan(config)
    if not config.stages:
        length = {} if any(given.get(name) for name in LENGTHS) else {"hands": DEFAULT_HANDS}
        return Config(**given | length | stages[0].settings.model_dump(mode="json"))
    written = [
        {"name": stage.name, "hands": stage.weight, "least_hands": stage.least_hands}
        | stage.settings.model_dump(mode="json")
        for stage in stages
    ]
    return Config(**given | {"stages": written})


def check_used(config: Config, names: Collection[str]) -> None:
    """Refuse a flag that would change nothing. A recipe is let off: `--algorithm` may choose among its settings."""
    algorithms = {stage.settings.algorithm for stage in plan(config)}
    used = {name for algorithm in algorithms for name in own_settings(algorithm)}
    used.update(Config.model_fields, model_settings_of(config.model).model_fields)
    _check_known(names, used, " and ".join(sorted(algorithms)))


def _algorithm_in(config: Config, own: Mapping[str, Any]) -> str:
    return StageSettings(algorithm=own.get("algorithm", config.algorithm)).algorithm


def _stage(config: Config, own: Mapping[str, Any], previous: Stage | None) -> Stage:
    heading = _Heading(**_only(own, _Heading.model_fields))
    algorithm = _algorithm_in(config, own)
    kind = settings_of(algorithm)
    misplaced = own.keys() & {*Config.model_fields, *model_settings_of(config.model).model_fields}
    misplaced -= {*kind.model_fields, *_Heading.model_fields}
    if misplaced:
        raise ConfigError(f"{min(misplaced)} holds for the whole run, so it belongs above the first [[stages]]")
    _check_known(own, {*kind.model_fields, *_Heading.model_fields}, algorithm)

    defaults = dict(kind.CONTINUING) if config.init or previous else {}
    if "natural" in config.restriction_names:
        defaults["natural_weight"] = NATURAL_WEIGHT
    given = _only(config.given | dict(own), kind.model_fields)
    settings = kind(**defaults | given)
    if settings.imitation + settings.coaching > 1 and "coaching" in given:
        raise ConfigError("imitation and coaching are shares of a stage, so together they cannot exceed 1")

    rules = Rules.of(config.rules)
    fitted: dict[str, Any] = {"coaching": min(settings.coaching, 1 - settings.imitation)}
    if rules.sides == rules.seats:
        fitted["partner"] = SELF
    specialists = max(settings.specialists, previous.settings.specialists if previous else 1)  # None is ever lost.
    fitted["specialists"] = specialists if rules.open_misere else min(specialists, 2)
    least_hands = min(heading.least_hands, heading.hands)
    return Stage(heading.name, settings.model_copy(update=fitted), heading.hands, least_hands)


def _check_run(config: Config, stages: list[Stage]) -> None:
    of_stages = {name for stage in stages for name in type(stage.settings).model_fields}
    of_model = model_settings_of(config.model).model_fields.keys()
    shared = sorted(of_model & (of_stages | Config.model_fields.keys()))
    if shared:
        raise ConfigError(f"{config.model} cannot have a setting called {shared[0]}, as the trainer has one")
    built_in = set(NetworkSettings.model_fields).union(*map(own_settings, BUILT_IN_SETTINGS))
    _check_known(config.given, {*Config.model_fields, *of_stages, *of_model, *built_in}, config.algorithm)
    model_settings(config)

    names = [stage.name.lower() for stage in stages]
    if len(set(names)) < len(names):
        raise ConfigError(f"two stages are called {max(names, key=names.count)}")
    lengths = [name for name in LENGTHS if getattr(config, name)]
    if len(lengths) > 1:
        raise ConfigError(f"give the run's length in {lengths[0]} or in {lengths[1]}, but not in both")
    for name, reason in meaningless_under(Rules.of(config.rules)).items():
        if config.given.get(name) not in (None, 0, SELF):
            raise ConfigError(f"{name} cannot be set for {config.rules}, where {reason}")
    if config.init_exploiter and not any(stage.settings.has_exploiter for stage in stages):
        raise ConfigError("init_exploiter needs 'exploiter' among the opponents")
    if (config.init_tricks or config.init_miseres) and not config.init:
        raise ConfigError("init_tricks and init_miseres replace a part of init, so set that too")


def _check_known(given: Collection[str], known: Collection[str], algorithm: str) -> None:
    unknown = [name for name in given if name not in known]
    if not unknown:
        return
    name = unknown[0]
    owners = [other for other in BUILT_IN_SETTINGS if name in own_settings(other)]
    if owners:
        raise ConfigError(f"{name} is a setting of {' and '.join(owners)}, and the algorithm is {algorithm}")
    if name in NetworkSettings.model_fields:
        raise ConfigError(f"{name} is a setting of the built-in network, and not of your model")
    near = difflib.get_close_matches(name[:60], known, 1)
    hint = f": did you mean {near[0]}?" if near else ""
    raise ConfigError(f"there is no setting called {name!r:.60}{hint}")


def _with_lengths(config: Config, stages: list[Stage]) -> list[Stage]:
    total = sum(stage.weight for stage in stages)
    timed = []
    for stage in stages:
        share = config.scale * stage.weight / total
        tables = stage.settings.tables
        if config.minutes:
            timed.append(dataclasses.replace(stage, unit="seconds", length=share * 60 * config.minutes))
        elif config.iterations:
            timed.append(dataclasses.replace(stage, unit="iterations", length=_whole(share * config.iterations)))
        else:
            hands = share * config.hands if config.hands else max(share * total, stage.least_hands)
            timed.append(dataclasses.replace(stage, length=tables * _whole(hands / tables)))
    return timed


def _whole(iterations: float) -> int:
    return max(math.ceil(round(iterations, 6)), 1)


def _only(settings: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in names}
