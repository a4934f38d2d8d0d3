"""`Config`: all that a user says about a run, in a recipe, in flags or in Python. This needs no torch."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, Field, field_validator

from fh_agents.catalogue import STYLES
from fh_agents.registry import IMPORT_PATH
from fh_env import FhError, Rules
from fh_train.errors import ConfigError
from fh_train.settings import StageSettings

MAX_STAGES = 100
LENGTHS = "hands", "iterations", "minutes"
INITS = "init", "init_tricks", "init_miseres", "init_exploiter"  # The settings that name a run or a tier.


class Config(StageSettings):
    """The settings of a run. Those of its algorithm and its model are given beside the others, by name.

    A setting of a stage that is given here holds for every stage that does not give its own. One that is given
    nowhere takes its default when the run starts: a gentler one, if the network already plays.
    """

    model_config = ConfigDict(extra="allow")

    rules: str = "australian"
    """The preset."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    """Fixes the first weights, the deals and every draw."""

    hands: int = Field(default=0, ge=0, le=10**15)
    """The length of the whole run. By default it is what the stages add up to, or else a million."""
    iterations: int = Field(default=0, ge=0, le=10**12)
    """The length in iterations instead. An iteration plays `tables` hands, and then updates the weights."""
    minutes: float = Field(default=0.0, ge=0, le=10**9)
    """The length by the clock instead. Such a run does not repeat exactly."""
    scale: float = Field(default=1.0, gt=0, le=10**6)
    """Multiplies the length of every stage, down to any `least_hands` that it has."""

    model: str = ""
    """Your own torch module, as module:Class, in place of the built-in network."""
    init: str = ""
    """Start from this run, checkpoint or tier, and take its model, its size, its restrictions and the like."""
    init_tricks: str = ""
    """Take the specialist for tricks from this run or tier instead."""
    init_miseres: str = ""
    """Take the specialist for misères from this run or tier instead."""
    init_exploiter: str = ""
    """Start the exploiter from this run or tier, and not as a copy of the learner."""
    restrictions: str = ""
    """The restrictions on the moves of the learner and its tier, such as 'natural,certain-tricks'."""
    house_share: float = Field(default=0.0, ge=0, le=0.5)
    """The share of hands that are dealt under house options. The built-in network is then told which."""
    prune_equals: bool = True
    """Consider only the lowest of equal cards. That learns faster, but leaves no room to signal with them."""

    yardstick: str = "club"
    """The opponent in the regular evaluations."""
    evaluations: int = Field(default=10, ge=0, le=10_000)
    """How many evaluations the run has."""
    evaluation_deals: int = Field(default=2000, ge=2, le=10**7)
    """The duplicate deals in each evaluation."""
    checkpoint_seconds: float = Field(default=60.0, ge=0)
    """The time between checkpoints."""
    export: bool = True
    """End by writing the network as tier.onnx, in the run's folder."""

    processes: int = Field(default=0, ge=0, le=1024)
    """The processes to train in. 0 gives one to each core that `tables` can keep busy, unless `threads` is set."""
    threads: int = Field(default=0, ge=0, le=1024)
    """The threads in each process. 0 shares out the cores."""
    device: str = "cpu"
    """The torch device."""

    stages: list[dict[str, Any]] = Field(default=[], max_length=MAX_STAGES)
    """Each stage's `name`, its `hands`, and the settings in which it differs. Without any, the run is one stage."""
    recipe: dict[str, Any] | None = None
    """What the recipe said before any flag changed it, so that `--resume` can tell when it is given another."""

    if TYPE_CHECKING:  # Otherwise a type checker would allow only the fields that are declared here.

        def __init__(self, /, **values: Any) -> None: ...

    @property
    def given(self) -> dict[str, Any]:
        """The settings that were given, as opposed to those left to their defaults."""
        return self.model_dump(exclude_unset=True)

    @property
    def restriction_names(self) -> tuple[str, ...]:
        """The names in `restrictions`."""
        return tuple(self.restrictions.split(",")) if self.restrictions else ()

    def updated(self, changes: Mapping[str, Any]) -> "Config":
        """A copy with some settings changed in every stage, as flags change a recipe.

        A new length replaces the old one and its scale. New rules drop the settings that mean nothing under them.
        """
        outdated = set(changes)
        if outdated & set(LENGTHS):
            outdated.update(LENGTHS, ["scale"])
        if "rules" in changes:
            outdated.update(meaningless_under(Rules.of(Config(rules=changes["rules"]).rules)))
        given = _without(self.given, outdated)
        if self.stages:
            given["stages"] = [_without(stage, changes.keys() - {"name", "hands"}) for stage in self.stages]
        return Config(**given | dict(changes))

    @field_validator("rules")
    @classmethod
    def _names_a_preset(cls, name: str) -> str:
        try:
            return Rules.of(name).preset
        except FhError as error:
            raise ConfigError(str(error)) from None

    @field_validator("model")
    @classmethod
    def _names_a_class(cls, spec: str) -> str:
        if spec and not IMPORT_PATH.fullmatch(spec):
            raise ConfigError(f"model names a module and a class in it, such as mine:Net, not {spec!r:.60}")
        return spec

    @field_validator("restrictions")
    @classmethod
    def _names_restrictions(cls, text: str) -> str:
        names = [name for name in text.lower().replace(",", " ").split() if name != "none"]
        unknown = [name for name in names if name not in STYLES]
        if unknown:
            known = ", ".join(STYLES)
            raise ConfigError(f"restrictions is none, or some of {known}, and not {unknown[0]!r:.60}")
        return ",".join(names)


def meaningless_under(rules: Rules) -> dict[str, str]:
    """The settings that have nothing to act on under these rules, each with the reason."""
    reasons = {}
    if rules.sides == rules.seats:
        reasons["partner"] = "everyone plays alone"
    if not rules.open_misere:
        reasons["defences"] = "there is no misère"
    return reasons


def _without(settings: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in names}
