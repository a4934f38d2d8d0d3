"""Every setting of a training run, and reading them from a TOML recipe. Needs no torch."""

import dataclasses
import difflib
import math
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fh_agents.registry import IMPORT_PATH
from fh_env import Rules
from fh_env.support.files import NOT_TEXT, open_text
from fh_train.errors import ConfigError

RECIPES = Path(__file__).with_name("recipes")
RECIPE_VERSION = 1
MAX_RECIPE_BYTES = 64 * 1024
SELF, POOL, EXPLOITER = OWN_NAMES = "self", "pool", "exploiter"
INITS = "init", "init_tricks", "init_miseres", "init_exploiter"  # The settings that name a run or a tier.
ALGORITHMS = {
    "forks": "fh_train.algorithms.forks:ForkedHands",
    "ppo": "fh_train.algorithms.ppo:PPO",
    "dmc": "fh_train.algorithms.dmc:DeepMonteCarlo",
    "auction": "fh_train.algorithms.auction:Auction",
}


def _setting(default: Any, meaning: str, low: float | None = None, high: float = math.inf) -> Any:
    return dataclasses.field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


@dataclasses.dataclass(frozen=True)
class Config:
    rules: str = _setting("australian", "The preset.")
    seed: int = _setting(0, "Fixes the weights, the deals and every draw.", 0, 2**63 - 1)
    iterations: int = _setting(2000, "The length of the run. An iteration plays `tables` hands, then updates.", 1)
    minutes: float = _setting(0.0, "If above 0, the length of the run by the clock instead.", 0)

    width: int = _setting(64, "The built-in network's units for each suit. Fastest in 32s.", 4, 2048)
    blocks: int = _setting(2, "Its residual blocks.", 1, 64)
    specialists: int = _setting(1, "2 gives the auction weights of its own, and 3 the misères too.", 1, 3)
    init: str = _setting("", "Start from this run, checkpoint or tier, whose model or size then applies.")

    teacher: str = _setting("club", "The agent to imitate, and to coach.")
    imitation: float = _setting(0.05, "The share of the run spent imitating the teacher.", 0, 1)
    coaching: float = _setting(0.25, "The next share, in which the teacher plays out forks, or else opposes.", 0, 1)
    partner: str = _setting(SELF, "Who partners the learner: a mix of self, pool and agents, such as 'self*4,club'.")
    opponents: str = _setting(SELF, "Who opposes it, likewise. 'pool' is a past self; 'exploiter' trains to beat it.")
    forced: float = _setting(0.04, "The share of hands that start in no-trumps or a misère, to keep those alive.", 0, 1)
    drills: float = _setting(0.0, "Extra deals for each hand, played only if bid in open misère.", 0, 20)
    match_weight: float = _setting(0.75, "0 plays for points alone, 1 for the match alone.", 0, 1)
    trick_bonus: float = _setting(
        300.0, "Extra points for a trick, as a steadier guide. Fades to 0 over the run.", 0, 1000
    )

    tables: int = _setting(512, "Hands played in each iteration, by each process.", 8, 65536)
    branching: float = _setting(1.0, "For forks and auction: scales the chance of trying a doubtful move.", 0.01, 10)
    exploration: float = _setting(1.5, "How much flatter than the policy a move to try is drawn.", 1, 10)
    temperature: float = _setting(3.0, "Entropy bonus: a move worse by this many points is e times rarer.", 0, 1000)
    final_temperature: float = _setting(1.0, "The same, at the end of the run.", 0, 1000)

    epochs: int = _setting(1, "Passes over each iteration's decisions.", 1, 100)
    minibatches: int = _setting(4, "Gradient steps in each pass.", 1, 1000)
    learning_rate: float = _setting(1.5e-3, "Falls in a straight line to 0 at the end of the run.", 0, 1)
    clip: float = _setting(0.3, "PPO's limit on the change in a move's probability.", 0.001, 10)
    belief_weight: float = _setting(0.3, "The weight of predicting who holds each unseen card.", 0, 100)

    yardstick: str = _setting("club", "The opponent in the regular evaluations.")
    evaluations: int = _setting(10, "How many of them the run has.", 0, 10000)
    evaluation_deals: int = _setting(2000, "Duplicate deals in each.", 2, 10**7)
    checkpoint_seconds: float = _setting(60.0, "Time between checkpoints.", 0)
    threads: int = _setting(0, "Torch threads. 0 leaves the choice to torch.", 0, 1024)
    device: str = _setting("cpu", "The torch device.")

    model: str = _setting("", "Your own torch module, as module:Class, in place of the built-in network.")
    algorithm: str = _setting("forks", f"One of {', '.join(ALGORITHMS)}, or your own as module:Class.")
    imitation_rate: float = _setting(4e-3, "The learning rate during imitation. Falls to a fifth.", 0, 1)
    value_weight: float = _setting(0.5, "The weight of predicting the result, for a value head or the critic.", 0, 100)
    gae_lambda: float = _setting(0.7, "For ppo: 0 trusts the critic's next value, and 1 only the result.", 0, 1)
    epsilon: float = _setting(0.5, "For dmc: the share of moves that are drawn, rather than the best.", 0, 1)
    natural_weight: float = _setting(0.0, "The weight of a loss on bids that do not show what they name.", 0, 100)
    unusual: float = _setting(0.0, "The share of hands that start with a freak deal or a stranger's calls.", 0, 1)
    equity: str = _setting("curve", "Match equity: a curve of the lead, or the table that is fitted to real matches.")
    init_rules: str = _setting("", "Of a tier with several networks, start from this preset's, not that of `rules`.")
    init_tricks: str = _setting("", "Take the specialist for tricks from this run or tier instead.")
    init_miseres: str = _setting("", "The same for the misères.")
    focus: str = _setting("all", "For forks: learn from all decisions, or only from card play in tricks or miseres.")
    defences: float = _setting(0.0, "Extra deals for each hand, played only to set the teacher's open misère.", 0, 100)
    init_exploiter: str = _setting("", "Start the exploiter from this run or tier, and not as a copy of the learner.")

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            object.__setattr__(self, field.name, _checked(field, getattr(self, field.name)))
        object.__setattr__(self, "rules", Rules.of(self.rules).preset)
        object.__setattr__(self, "init_rules", self.init_rules and Rules.of(self.init_rules).preset)
        if self.imitation + self.coaching > 1:
            raise ConfigError("imitation and coaching are shares of the run, so together they cannot exceed 1")
        if self.rules == "three_player" and set(self.mix("partner")) != {SELF}:
            raise ConfigError("partner cannot be set for three_player, where everyone plays alone")
        if (self.drills or self.defences or self.specialists == 3) and not Rules.of(self.rules).open_misere:
            raise ConfigError(f"{self.rules} has no misère, so defences and drills must be 0, and specialists 1 or 2")
        if EXPLOITER in self.mix("partner"):
            raise ConfigError("the exploiter plays against the learner, so it cannot be its partner")
        if not self.has_exploiter and self.init_exploiter:
            raise ConfigError("init_exploiter needs 'exploiter' among the opponents")
        self._check_word("equity", "curve", "table")
        self._check_word("focus", "all", "tricks", "miseres")
        if self.focus == "miseres" and not Rules.of(self.rules).open_misere:
            raise ConfigError(f"{self.rules} has no misère to focus on")
        if (self.init_tricks or self.init_miseres) and not self.init:
            raise ConfigError("init_tricks and init_miseres replace a part of init, so set that too")
        self._check_model_and_algorithm()

    def _check_word(self, name: str, *words: str) -> None:
        object.__setattr__(self, name, word := getattr(self, name).lower())
        if word not in words:
            raise ConfigError(f"{name} is {' or '.join(words)}, not {word!r:.60}")

    def _check_model_and_algorithm(self) -> None:
        if self.model and not IMPORT_PATH.fullmatch(self.model):
            raise ConfigError(f"model names a module and a class in it, such as mine:Net, not {self.model!r:.60}")
        if self.algorithm.lower() in ALGORITHMS:
            object.__setattr__(self, "algorithm", self.algorithm.lower())
        elif not IMPORT_PATH.fullmatch(self.algorithm):
            raise ConfigError(
                f"algorithm is one of {', '.join(ALGORITHMS)}, or module:Class, not {self.algorithm!r:.60}"
            )
        if self.algorithm in ALGORITHMS.keys() - {"forks"}:
            if self.drills or self.defences:
                raise ConfigError(f"defences and drills are forks, so they must be 0 under {self.algorithm}")
            if self.focus != "all":
                raise ConfigError(f"only forks can focus, so focus must be all under {self.algorithm}")

    def mix(self, role: str) -> dict[str, float]:
        """The share of tables that each name in `partner` or `opponents` takes."""
        weights: dict[str, float] = {}
        for entry in getattr(self, role).split(","):
            if not (parts := re.fullmatch(r"\s*([^*\s][^*]*?)\s*(?:\*\s*([1-9]\d{0,5})\s*)?", entry)):
                raise ConfigError(f"{role} is a list of names with optional weights, like 'self*4,club', not {entry!r}")
            name = parts[1].lower() if parts[1].lower() in OWN_NAMES else parts[1]
            weights[name] = weights.get(name, 0) + int(parts[2] or 1)
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    @property
    def agents(self) -> list[str]:
        """The names of all that the run meets, but for itself."""
        return sorted((self.mix("partner") | self.mix("opponents")).keys() - OWN_NAMES | {self.teacher, self.yardstick})

    @property
    def has_exploiter(self) -> bool:
        return EXPLOITER in self.mix("opponents")

    def updated(self, settings: Mapping[str, Any]) -> "Config":
        """With some settings changed. Setting only `iterations` ends a limit in `minutes`."""
        known = [field.name for field in dataclasses.fields(self)]
        for name in settings.keys() - known:
            hint = "".join(f": did you mean {near}?" for near in difflib.get_close_matches(name[:60], known, 1))
            raise ConfigError(f"there is no setting called {name!r:.60}{hint}")
        implied: dict[str, Any] = {"minutes": 0.0} if "iterations" in settings else {}
        return dataclasses.replace(self, **implied | dict(settings))


def _checked(field: "dataclasses.Field[Any]", value: Any) -> Any:
    if field.type is float and type(value) is int and abs(value) < 2**63:
        value = float(value)
    if type(value) is not field.type:
        wanted = {int: "a whole number", float: "a number", str: "text"}[field.type]  # type: ignore[index]
        raise ConfigError(f"{field.name} must be {wanted}, not {value!r:.60}")
    low, high = field.metadata["low"], field.metadata["high"]
    if low is not None and not (low <= value <= high and value != math.inf):
        limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ConfigError(f"{field.name} must be {limits}, not {value}")
    return value


def read_recipe(recipe: str) -> Config:
    """A TOML file of settings, or the name of one that ships."""
    shipped = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = Path(recipe) if Path(recipe).is_file() else shipped.get(recipe.lower())
    if path is None:
        raise ConfigError(f"there is no recipe {recipe!r}: give a TOML file, or one of {', '.join(shipped)}")
    try:
        settings = _parse(path)
        if (version := settings.pop("version", RECIPE_VERSION)) != RECIPE_VERSION:
            raise ConfigError(f"this release reads recipes of version {RECIPE_VERSION}, not {version!r:.20}")
        return Config().updated(settings)
    except ValueError as error:
        raise ConfigError(f"{path}: {error}") from error


def _parse(path: Path) -> dict[str, Any]:
    with open_text(path) as file:
        text = file.read(MAX_RECIPE_BYTES + 1)
    if len(text) > MAX_RECIPE_BYTES:
        raise ConfigError(f"a recipe may be at most {MAX_RECIPE_BYTES // 1024} KiB")
    try:
        written = tomllib.loads(text)
    except RecursionError:
        raise ConfigError("a recipe is a flat list of settings, and this is nested") from None
    except tomllib.TOMLDecodeError as error:
        hint = ". Put a Windows path in single quotes" if "\\" in text else ""
        raise ConfigError(f"not valid TOML: {error}{hint}") from None
    for name in (name for name, value in written.items() if NOT_TEXT in f"{name}{value}"):
        raise ConfigError(f"{name} holds a character that is not UTF-8: save the recipe as UTF-8")
    settings = {name.lower().replace("-", "_"): value for name, value in written.items()}
    if len(settings) < len(written):
        raise ConfigError("a setting is given twice, in different spellings")
    return settings
