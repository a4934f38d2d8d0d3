"""Finding an agent by name, by a tier's path, or as `module:attribute`.

Whatever needs Numba is imported only to make an agent, so that a misspelt name is refused at once.
"""

import dataclasses
import difflib
import functools
import hashlib
import inspect
import os
import pkgutil
import re
import sys
from collections.abc import Mapping
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fh_agents.catalogue import BUILT_IN, NEWEST, RETIRED, STYLES, files_of
from fh_env import AgentError, Rules
from fh_env.support.paths import tier_folder
from fh_env.support.words import printable

if TYPE_CHECKING:
    from fh_agents.networks.tier_file import TierFile
    from fh_env import Agent

IMPORT_PATH = re.compile(r"[A-Za-z_][\w.]*:[A-Za-z_][\w.]*")

_TIER_MAKER = "fh_agents.networks.searching:make_tier"
_WITH_STYLE = re.compile(rf"({'|'.join(STYLES)})-(.+)", re.IGNORECASE | re.ASCII)
_WITH_EFFORT = re.compile(r"(.+)@(\d{1,9})")
_WITH_TEMPERATURE = re.compile(r"(.+)~(\d{1,3}(?:\.\d{1,6})?|\.\d{1,6})")


def load(spec: str | os.PathLike[str], seed: int | None = None, **settings: Any) -> "Agent":
    """Make the agent that a name, a tier's path or `module:attribute` stands for.

    `counter@200` is short for `load("counter", samples=200)`, and makes any tier search. The name of a restriction
    before any of these, as in `sociable-club` or `no-misere-expert`, gives the agent that style. `expert~0.5` is
    short for `load("expert", temperature=0.5)`, and makes any tier sample its moves.

    The attribute in `module:attribute` is an agent, or a class or function that makes one. It is given `settings`,
    and `seed` if it has a parameter of that name.
    """
    return pin(spec).load(seed, **settings)


def names() -> list[str]:
    """List the names that load, without versions or styles: those built in, then plug-ins, then the user's tiers."""
    built_in = [re.sub(r"-v\d+$", "", name) for name in BUILT_IN]
    return list(dict.fromkeys([*built_in, *_plug_ins(), *own_tiers()]))


def own_tiers() -> dict[str, Path]:
    """Return the files in the user's tier folder, by the names that load them."""
    return {path.stem.lower(): path for path in sorted(tier_folder().glob("*.onnx"))}


def full_name(spec: str) -> str:
    """Spell out the version of a built-in agent, for reports: `club` becomes `club-v1`. Other specs stay as given."""
    sampling = _WITH_TEMPERATURE.fullmatch(spec)
    if sampling:
        return f"{full_name(sampling[1])}~{sampling[2]}"
    styles, name, effort = _parts_of(spec)
    if name.lower() not in NEWEST:
        return spec
    return _spec_of(styles, NEWEST[name.lower()], effort)


def successor(spec: str) -> str:
    """Replace a retired agent in a spec, keeping its styles and its effort. Other specs stay as given.

    For example, `sociable-master-v1@100` becomes `sociable-master@100`.
    """
    styles, name, effort = _parts_of(spec)
    if name.lower() not in RETIRED:
        return spec
    return _spec_of(styles, RETIRED[name.lower()], effort)


def is_built_in(spec: str) -> bool:
    """Say whether a spec names an agent that ships, with any styles, version and effort. It loads nothing."""
    _, name, _ = _parts_of(spec)
    return name.lower() in BUILT_IN or name.lower() in NEWEST


def split_effort(spec: str) -> tuple[str, int | None]:
    """Split `counter@200` into `counter` and 200. The number is None if the spec has none."""
    found = _WITH_EFFORT.fullmatch(spec)
    if found is None:
        return spec, None
    return found[1], int(found[2])


@dataclasses.dataclass(frozen=True)
class Pinned:
    """An agent's name, looked up once. A tier's file is held, so replacing it changes no agent made from this."""

    name: str
    maker: str
    """What makes the agent, as `module:attribute`."""
    samples: int | None = None
    tier: "TierFile | None" = None
    """The file of a tier that does not ship."""
    built_in: str | None = None
    """The versioned name of an agent that ships."""
    styles: tuple[str, ...] = ()
    temperature: float | None = None

    @property
    def digest(self) -> str | None:
        """The SHA-256 of the file of a tier that does not ship, and None for any other agent."""
        return self.tier.digest if self.tier else None

    @property
    def takes_seed(self) -> bool:
        """Whether the agent is given a seed when it is made."""
        maker = import_users(self.maker)
        return _makes_agents(maker) and "seed" in inspect.signature(maker).parameters

    def digests(self, rules: Rules) -> dict[str, str]:
        """Return, by file name, the SHA-256 of every network that the agent uses under these rules.

        That includes those that ship. The result is empty for a bot, and for a user's own code, whose networks cannot
        be known.
        """
        shipped = files_of(self.built_in) if self.built_in else {}
        paths = [shipped[rules.preset]] if rules.preset in shipped else []
        digests = {path.name: _digest_of_shipped(path) for path in paths}
        if self.tier:
            digests[self.tier.path.name] = self.tier.digest
        return digests

    def load(self, seed: int | None = None, **settings: Any) -> "Agent":
        """Make the agent afresh."""
        from fh_agents.styles import with_style

        if self.samples is not None:
            settings = {"samples": self.samples} | settings
        maker = import_users(self.maker)
        temperature = self.temperature
        if self.maker == _TIER_MAKER:
            maker = functools.partial(maker, *self._name_and_files())
            temperature = settings.pop("temperature", temperature)
        agent: Any = _make(self.name, maker, seed, settings)
        if temperature is not None:
            agent = agent.with_temperature(temperature, seed)
        return with_style(agent, self.styles) if self.styles else agent

    def _name_and_files(self) -> tuple[str, Mapping[str, "Path | TierFile"]]:
        if self.tier:
            return printable(self.tier.path.name), {self.tier.rules.preset: self.tier}
        assert self.built_in is not None
        plain_name = self.built_in.rpartition("-v")[0]
        is_newest = NEWEST[plain_name] == self.built_in
        return plain_name if is_newest else self.built_in, files_of(self.built_in)


def pin(spec: str | os.PathLike[str]) -> Pinned:
    """Look up a spec as `load` does, without making the agent yet."""
    if not isinstance(spec, str | os.PathLike):
        raise AgentError(f"an agent is a name, a tier's path or an object with act(view), not {spec!r:.60}")
    spec = os.fspath(spec).strip()
    sampling = _WITH_TEMPERATURE.fullmatch(spec)
    if sampling and not _is_a_file(spec):
        plain = pin(sampling[1])
        if plain.maker != _TIER_MAKER:
            raise AgentError(printable(f"{plain.name} is not a tier, so it cannot sample at a temperature"))
        return dataclasses.replace(plain, name=spec, temperature=float(sampling[2]))
    styles, name, effort = _parts_of(spec)
    if name.lower() in RETIRED:
        raise AgentError(f"{name.lower()} has been retired: use {successor(spec)} instead")
    found = _find(name)
    samples = found.samples if effort is None else effort
    return dataclasses.replace(found, name=split_effort(spec)[0], samples=samples, styles=styles)


def import_users(path: str) -> Any:
    """Import what `module:attribute` names, from an installed module or else from the working folder."""
    # The `fh` script, unlike `python`, does not look in the working folder. It goes last, so that it shadows nothing.
    is_ours = path.startswith(("fh_agents.", "fh_train."))
    if not is_ours and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(path)
    except (Exception, SystemExit) as error:  # Or a sys.exit(0) would pass for a clean finish.
        hint = f". Name the module rather than its file: {path.replace('.py:', ':')}" if ".py:" in path else ""
        raise AgentError(f"cannot import {path}: {type(error).__name__}: {error}{hint}") from error


def _parts_of(spec: str) -> tuple[tuple[str, ...], str, int | None]:
    """Split a spec into its styles, its name and its effort. A tier or plug-in whose name starts like a style wins."""
    name, effort = split_effort(spec.strip())
    styles: list[str] = []
    while len(styles) < len(STYLES):
        styled = _WITH_STYLE.fullmatch(name)
        if styled is None or _is_a_file(name) or name.lower() in _plug_ins():
            break
        styles.append(styled[1].lower())
        name = styled[2]
    return tuple(styles), name, effort


def _spec_of(styles: tuple[str, ...], name: str, effort: int | None) -> str:
    styled = "-".join([*styles, name])
    return styled if effort is None else f"{styled}@{effort}"


def _find(spec: str) -> Pinned:
    """Look up a name that has no style and no effort."""
    name = NEWEST.get(spec.lower(), spec.lower())
    if name in BUILT_IN:
        entry = BUILT_IN[name]
        return Pinned(spec, entry.maker or _TIER_MAKER, entry.samples, built_in=name)
    if IMPORT_PATH.fullmatch(spec) and not name.endswith(".onnx"):
        return Pinned(spec, spec)
    if name in _plug_ins():
        return Pinned(spec, _plug_ins()[name])
    if _is_a_file(spec) or name.endswith(".onnx"):
        from fh_agents.networks.tier_file import open_tier  # ONNX Runtime is slow to import.

        path = own_tiers().get(name) or Path(spec).expanduser()
        return Pinned(spec, _TIER_MAKER, tier=open_tier(path))
    near = difflib.get_close_matches(name[:80], names(), 1)
    hint = f" Did you mean {near[0]}?" if near else ""
    choices = f"Give one of {', '.join(names())}, the path of an .onnx tier, or module:attribute."
    raise AgentError(printable(f"there is no agent called {spec!r:.80}.{hint} {choices}"))


def _is_a_file(name: str) -> bool:
    return name.lower() in own_tiers() or os.path.isfile(name)  # noqa: PTH113 - Path raises on an overlong name.


def _plug_ins() -> dict[str, str]:
    return {entry.name.lower(): entry.value for entry in entry_points(group="fh_env.agents")}


@functools.cache
def _digest_of_shipped(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _makes_agents(maker: Any) -> bool:
    return inspect.isclass(maker) or (callable(maker) and not hasattr(maker, "act"))


def _make(spec: str, maker: Any, seed: int | None, settings: dict[str, Any]) -> "Agent":
    from fh_env import Agent

    if _makes_agents(maker):
        try:
            agent = _call(spec, maker, seed, settings)
        except AgentError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(f"cannot make the agent {spec}: {type(error).__name__}: {error}") from error
    elif settings:
        raise AgentError(f"{spec} is a ready-made agent, so it takes no {', '.join(settings)}")
    else:
        agent = maker
    if not isinstance(agent, Agent):
        raise AgentError(f"{spec} is not an agent: it has no act(view) method")
    return agent


def _call(spec: str, maker: Any, seed: int | None, settings: dict[str, Any]) -> Any:
    parameters = inspect.signature(maker).parameters
    takes_anything = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    unknown = [setting for setting in settings if setting not in parameters]
    if unknown and not takes_anything:
        raise AgentError(f"{spec} has no setting called {unknown[0]}")
    if "seed" in parameters:
        return maker(seed=seed, **settings)
    return maker(**settings)
