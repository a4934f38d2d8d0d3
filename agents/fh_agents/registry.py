"""Finding an agent by name, by a tier's path, or as `module:attribute`."""

import dataclasses
import difflib
import inspect
import os
import pkgutil
import re
import sys
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fh_env import Agent, AgentError
from fh_env.support.paths import tier_folder

if TYPE_CHECKING:
    from fh_agents.networks.tier_file import TierFile

# Published results name these, so a bot that plays differently gets a new version beside the old.
BUILT_IN = {
    "random": "fh_agents.bots.chance:Random",
    "beginner-v1": "fh_agents.bots.beginner:Beginner",
    "club-v1": "fh_agents.bots.club:Club",
    "counter-v1": "fh_agents.bots.counter:Counter",
    "adept-v1": "fh_agents.networks.shipped:adept",
    "expert-v1": "fh_agents.networks.shipped:expert",
    "master-v1": "fh_agents.networks.shipped:master",
    "adept-v2": "fh_agents.networks.shipped:adept_v2",
    "expert-v2": "fh_agents.networks.shipped:expert_v2",
    "master-v2": "fh_agents.networks.shipped:master_v2",
}
NEWEST = {name.rpartition("-v")[0]: name for name in BUILT_IN if "-v" in name}
STYLES = {"sociable": "fh_agents.sociable:Sociable", "steady": "fh_agents.sociable:Steady"}

IMPORT_PATH = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*")
_STYLED = re.compile(rf"(?:({'|'.join(STYLES)})-)+(.+)", re.IGNORECASE | re.ASCII)
_WITH_EFFORT = re.compile(r"(.+)@(\d{1,9})")


def own_tiers() -> dict[str, Path]:
    return {path.stem.lower(): path for path in sorted(tier_folder().glob("*.onnx"))}


def _plug_ins() -> dict[str, str]:
    return {entry.name.lower(): entry.value for entry in entry_points(group="fh_env.agents")}


def names() -> list[str]:
    """Every name that loads, without the versioned ones: built in, then plug-ins, then the user's tiers."""
    built_in = [re.sub(r"-v\d+$", "", name) for name in BUILT_IN]
    return list(dict.fromkeys([*built_in, *_plug_ins(), *own_tiers()]))


def full_name(spec: str) -> str:
    """The spec with a bot's version spelled out, for reports: `club` is `club-v1`."""
    name, at, effort = spec.strip().partition("@")
    return NEWEST[name.lower()] + at + effort if name.lower() in NEWEST else spec


def load(spec: str | os.PathLike[str], seed: int | None = None, **settings: Any) -> Agent:
    """Make an agent. `counter@200` is short for `load("counter", samples=200)`.

    `sociable-` or `steady-` before any of these gives the agent that style.

    The attribute in `module:attribute` is an agent, or a class or function that makes one. It is given
    `seed` if it has a parameter of that name.
    """
    return pin(spec).load(seed, **settings)


@dataclasses.dataclass(frozen=True)
class Pinned:
    """An agent's name, looked up once. A tier's file is held, so replacing it changes no agent made from this."""

    name: str
    maker: str
    """As module:attribute."""
    samples: int | None = None
    tier: "TierFile | None" = None
    style: str | None = None

    @property
    def digest(self) -> str | None:
        """The SHA-256 of a tier's file, unless it is one that ships."""
        return self.tier.digest if self.tier else None

    @property
    def takes_seed(self) -> bool:
        return _makes_agents(maker := import_users(self.maker)) and "seed" in inspect.signature(maker).parameters

    def load(self, seed: int | None = None, **settings: Any) -> Agent:
        given = {name: value for name, value in (("samples", self.samples), ("path", self.tier)) if value is not None}
        agent = _make(self.name, import_users(self.maker), seed, given | settings)
        return import_users(STYLES[self.style])(agent) if self.style else agent


def split_effort(spec: str) -> tuple[str, int | None]:
    effort = _WITH_EFFORT.fullmatch(spec)
    return (effort[1], int(effort[2])) if effort else (spec, None)


def pin(spec: str | os.PathLike[str]) -> Pinned:
    if not isinstance(spec, str | os.PathLike):
        raise AgentError(f"an agent is a name, a tier's path or an object with act(view), not {spec!r:.60}")
    spec, samples = split_effort(os.fspath(spec).strip())
    name = NEWEST.get(spec.lower(), spec.lower())
    if name in BUILT_IN:
        return Pinned(spec, BUILT_IN[name], samples)
    if IMPORT_PATH.fullmatch(spec) and not name.endswith(".onnx"):
        return Pinned(spec, spec, samples)
    if name in _plug_ins():
        return Pinned(spec, _plug_ins()[name], samples)
    is_a_file = name in own_tiers() or os.path.isfile(spec)  # noqa: PTH113
    if not is_a_file and (styled := _STYLED.fullmatch(spec)):
        return dataclasses.replace(pin(styled[2]), name=spec, samples=samples, style=styled[1].lower())
    if is_a_file or name.endswith(".onnx"):
        from fh_agents.networks.tier_file import open_tier

        path = own_tiers().get(name) or Path(spec).expanduser()
        return Pinned(spec, "fh_agents.networks.shipped:from_file", samples, open_tier(path))
    hint = "".join(f" Did you mean {near}?" for near in difflib.get_close_matches(name[:80], names(), 1))
    raise AgentError(
        f"there is no agent called {spec!r:.80}.{hint} Give one of {', '.join(names())}, "
        "the path of an .onnx tier, or module:attribute."
    )


def import_users(path: str) -> Any:
    """What `module:attribute` names."""
    # The `fh` script, unlike `python`, does not look in the working folder. Last, so that it shadows nothing.
    if not path.startswith(("fh_agents.", "fh_train.")) and (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return pkgutil.resolve_name(path)
    except (Exception, SystemExit) as error:  # Or a sys.exit(0) would pass for a clean finish.
        hint = f". Name the module rather than its file: {path.replace('.py:', ':')}" * (".py:" in path)
        raise AgentError(f"cannot import {path}: {type(error).__name__}: {error}{hint}") from error


def _makes_agents(maker: Any) -> bool:
    return inspect.isclass(maker) or (callable(maker) and not hasattr(maker, "act"))


def _make(spec: str, maker: Any, seed: int | None, settings: dict[str, Any]) -> Agent:
    agent = maker
    if _makes_agents(maker):
        try:
            parameters = inspect.signature(maker).parameters
            if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
                for setting in settings.keys() - parameters.keys():
                    raise AgentError(f"{spec} has no setting called {setting}")
            seeding = {"seed": seed} if "seed" in parameters else {}
            agent = maker(**seeding, **settings)
        except AgentError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(f"cannot make the agent {spec}: {type(error).__name__}: {error}") from error
    elif settings:
        raise AgentError(f"{spec} is a ready-made agent, so it takes no {', '.join(settings)}")
    if not isinstance(agent, Agent):
        raise AgentError(f"{spec} is not an agent: it has no act(view) method")
    return agent
