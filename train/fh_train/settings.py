"""Declaring and checking settings, and those that every stage of training has. This needs no torch."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from fh_agents.registry import IMPORT_PATH
from fh_train.errors import ConfigError

SELF = "self"
POOL = "pool"
EXPLOITER = "exploiter"
OWN_PLAYERS = SELF, POOL, EXPLOITER
BUILT_IN_ALGORITHMS = "forks", "ppo", "dmc", "auction"

_MIX_ENTRY = re.compile(r"\s*(?P<name>[^*\s][^*]*?)\s*(?:\*\s*(?P<weight>[1-9]\d{0,5})\s*)?")

Share = Annotated[float, Field(ge=0, le=1)]
AnyCase = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


class Settings(BaseModel):
    """The base of every group of settings: a frozen pydantic model that refuses a bad value with a `ConfigError`.

    A model of your own may have a subclass as its attribute `Settings`. Each field needs a default and a plain type,
    such as a number or a string, as it is saved with the run. The docstring under a field is its help.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise ConfigError(_complaint(error)) from None


def _complaint(error: ValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "missing":
        return f"{name} must be given"
    demand = problem["msg"].partition(", unable")[0].partition(", got")[0]
    return f"{name} {demand.removeprefix('Input ').removeprefix('String ')}, not {problem['input']!r:.60}"


class NetworkSettings(Settings):
    """The size of the built-in network."""

    width: int = Field(default=64, ge=4, le=2048)
    """The units for each suit. A multiple of 32 is fastest."""
    blocks: int = Field(default=2, ge=1, le=64)
    """The number of residual blocks."""


class StageSettings(Settings):
    """The settings of one stage of a run, whatever its algorithm. An algorithm adds its own in a subclass."""

    CONTINUING: ClassVar[dict[str, Any]] = {
        "imitation": 0.0,
        "coaching": 0.0,
        "forced": 0.02,
        "trick_bonus": 100.0,
        "temperature": 1.5,
        "tables": 2048,
        "minibatches": 2,
        "learning_rate": 1e-4,
    }
    """The defaults for a network that already plays: one from `init`, or from an earlier stage."""

    algorithm: str = "forks"
    """One of forks, ppo, dmc and auction, or your own as module:Class."""
    specialists: int = Field(default=1, ge=1, le=3)
    """For the built-in network: 2 gives the auction weights of its own, and 3 the misères too."""

    teacher: str = "club"
    """The agent to imitate, and to be coached by."""
    imitation: Share = 0.05
    """The share of the stage that is spent imitating the teacher."""
    coaching: Share = 0.25
    """The next share, in which the teacher plays out forks, or else is the opposition."""

    partner: str = "self*4,club"
    """Who partners the learner: a mix of self, pool and agents, with optional weights."""
    opponents: str = "self*4,pool,club*2"
    """Who opposes it, likewise. 'pool' is a past self, and 'exploiter' a second network that trains to beat it."""
    pool_size: int = Field(default=8, ge=1, le=1000)
    """How many past selves the pool keeps."""
    pool_period: int = Field(default=100, ge=1)
    """The iterations between one past self and the next."""

    forced: Share = 0.04
    """The share of hands that start in no-trumps or a misère, to keep those contracts alive."""
    unusual: Share = 0.05
    """The share of hands that start with a freak deal, or after a stranger's calls."""

    equity: Annotated[Literal["table", "curve"], AnyCase] = "table"
    """How a score is valued: by the table that is fitted to real matches, or by a curve of the lead."""
    match_weight: Share = 0.4
    """0 plays for points alone, and 1 for the match alone."""
    trick_bonus: float = Field(default=300.0, ge=0, le=1000)
    """Extra points for a trick, as a steadier guide. It fades to 0 over the stage."""
    temperature: float = Field(default=3.0, ge=0, le=1000)
    """The entropy bonus: a move that is worse by this many points becomes e times rarer."""
    final_temperature: float = Field(default=1.0, ge=0, le=1000)
    """The entropy bonus at the end of the stage."""

    tables: int = Field(default=512, ge=8, le=2**20)
    """The hands that are played in each iteration, by all processes together."""
    epochs: int = Field(default=1, ge=1, le=100)
    """The passes over each iteration's samples."""
    minibatches: int = Field(default=4, ge=1, le=1000)
    """The gradient steps in each pass."""
    learning_rate: Share = 1.5e-3
    """The size of a step. It falls in a straight line to 0 at the end of the stage."""
    imitation_rate: Share = 4e-3
    """The learning rate during imitation. It falls to a fifth."""
    belief_weight: float = Field(default=0.3, ge=0, le=100)
    """The weight of predicting who holds each unseen card."""
    value_weight: float = Field(default=0.5, ge=0, le=100)
    """The weight of predicting the result, for a value head or the critic."""
    natural_weight: float = Field(default=0.0, ge=0, le=100)
    """The weight of a loss on unnatural bids, underbids and, if 'careful', careless cards. 0.01 under 'natural'."""

    def mix(self, role: Literal["partner", "opponents"]) -> dict[str, float]:
        """The share of the tables that each name in `partner` or in `opponents` takes."""
        weights: dict[str, int] = {}
        for entry in getattr(self, role).split(","):
            parts = _MIX_ENTRY.fullmatch(entry)
            if parts is None:
                raise ConfigError(f"{role} is a list of names with optional weights, like 'self*4,club', not {entry!r}")
            name = parts["name"].lower() if parts["name"].lower() in OWN_PLAYERS else parts["name"]
            weights[name] = weights.get(name, 0) + int(parts["weight"] or 1)
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    @property
    def agents(self) -> set[str]:
        """The names of the agents that the learner meets, other than the run's own networks."""
        players = {*self.mix("partner"), *self.mix("opponents")} - set(OWN_PLAYERS)
        return players | {self.teacher}

    @property
    def has_exploiter(self) -> bool:
        """Whether a second network trains to beat the learner."""
        return EXPLOITER in self.mix("opponents")

    @property
    def needs_misere(self) -> bool:
        """Whether the stage trains on misères alone, and so has nothing to do under rules that have none."""
        return False

    @field_validator("algorithm")
    @classmethod
    def _names_an_algorithm(cls, name: str) -> str:
        if name.lower() in BUILT_IN_ALGORITHMS:
            return name.lower()
        if not IMPORT_PATH.fullmatch(name):
            raise ConfigError(
                f"algorithm is one of {', '.join(BUILT_IN_ALGORITHMS)}, or module:Class, not {name!r:.60}"
            )
        return name

    @model_validator(mode="after")
    def _has_sound_mixes(self) -> "StageSettings":
        self.mix("opponents")
        if EXPLOITER in self.mix("partner"):
            raise ConfigError("the exploiter plays against the learner, so it cannot be its partner")
        return self


class ClippedSettings(StageSettings):
    """The settings of an algorithm that uses PPO's clipped objective."""

    clip: float = Field(default=0.3, ge=0.001, le=10)
    """The limit on the change in a move's probability."""
