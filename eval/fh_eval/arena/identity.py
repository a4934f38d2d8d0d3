"""Telling whether the agents of a contest are the same as when some of it was played.

Our own agents are known by the digests of our code and of their networks. A user's agent may read any file, variable
or server, often from native code that cannot be watched, and a change may show in only one deal of a thousand. So
neither its source nor a sample of its play can prove that it is the same. Only its `fingerprint`, or the user, can say.
"""

import contextlib
import functools
import hashlib
import importlib.metadata
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

import pydantic

import fh_agents
import fh_env
from fh_env import Rules
from fh_eval.arena.teams import Member, fingerprint_of
from fh_eval.errors import ArenaError

_OUR_PACKAGES = (Path(fh_env.__file__).parent, Path(fh_agents.__file__).parent, Path(__file__).parent.parent)
_OUR_SUFFIXES = (".py", ".toml", ".csv", ".onnx")
_LIBRARIES = ("numba", "numpy", "onnxruntime", "open_spiel")
_SCRIPTS = ("__main__", "__mp_main__")


class Identity(pydantic.BaseModel):
    """An identity is all that can be checked of what some agents' moves depend on."""

    code: str
    """A digest of fh-env's own files."""
    libraries: dict[str, str]
    """The version of each library that our agents compute with."""
    networks: dict[str, dict[str, str]]
    """For each member, the SHA-256 of every network that it uses."""
    fingerprints: dict[str, str | None]
    """The fingerprint of each member that is a user's code, or None if it has none."""
    modules: dict[str, str]
    """The SHA-256 of each of the user's Python modules that had been imported."""

    @classmethod
    def of(cls, members: Sequence[Member], rules: Rules) -> "Identity":
        """Take the identity of some members as they are now. Each that is a user's code is made once."""
        fingerprints: dict[str, str | None] = {}
        agents_modules = set()
        for member in members:
            if member.pinned is None:
                raise ArenaError("a journal knows agents by name, so give them by name or as module:attribute")
            if not member.pinned.maker.startswith("fh_agents.") and member.name not in fingerprints:
                fingerprints[member.name] = fingerprint_of(member.agent(0))
                agents_modules.add(member.pinned.maker.partition(":")[0])
        return cls(
            code=_digest_of_our_code(),
            libraries=_library_versions(),
            networks={member.name: member.digests(rules) for member in members},
            fingerprints=fingerprints,
            modules=_digests_of_users_modules(agents_modules) if agents_modules else {},
        )

    def change_since(self, earlier: "Identity", names: Sequence[str]) -> str | None:
        """Say what has changed that bears on the members with these names, or return None if nothing is seen to."""
        if self.code != earlier.code:
            return "fh-env itself has changed"
        for library, version in earlier.libraries.items():
            if self.libraries.get(library) != version:
                return f"the version of {library} has changed"
        for name in names:
            if self.networks.get(name) != earlier.networks.get(name):
                return f"the network of {name} has changed"
            if self.fingerprints.get(name) != earlier.fingerprints.get(name):
                return f"the fingerprint of {name} has changed"
        if any(name in self.fingerprints for name in names):
            for module, digest in self.modules.items():
                if module in earlier.modules and earlier.modules[module] != digest:
                    return f"the module {module} has changed"
        return None

    def unknown_among(self, names: Sequence[str]) -> list[str]:
        """Return those of the named members that could have changed without our seeing it."""
        return [name for name, fingerprint in self.fingerprints.items() if name in names and fingerprint is None]


@functools.cache
def _digest_of_our_code() -> str:
    """The version and the commit would miss an edit to a checkout, and would change with a mere page of the docs."""
    digest = hashlib.sha256()
    for package in _OUR_PACKAGES:
        for path in sorted(package.rglob("*")):
            if path.suffix in _OUR_SUFFIXES and path.is_file():
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _library_versions() -> dict[str, str]:
    versions = {}
    for library in _LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[library] = importlib.metadata.version(library)
    return versions


def _digests_of_users_modules(agents_modules: set[str]) -> dict[str, str]:
    """Digest the agents' modules, and every other that is imported but is neither installed nor the running script."""
    installed = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    not_the_users = {*installed, *_OUR_PACKAGES}
    digests = {}
    for name, module in list(sys.modules.items()):
        source = getattr(module, "__dict__", {}).get("__file__")  # Asking a lazy module itself would load it.
        if not isinstance(source, str):
            continue
        path = Path(source)
        is_a_helper = name not in _SCRIPTS and not_the_users.isdisjoint(path.parents)
        if (name in agents_modules or is_a_helper) and path.is_file():
            digests[name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return digests
