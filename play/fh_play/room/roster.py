"""The agents that a table may seat, and asking one for its move."""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import fh_agents
from fh_agents import restrictions
from fh_agents.catalogue import BUILT_IN, NEWEST
from fh_agents.registry import Pinned, full_name, own_tiers, pin, split_effort, successor
from fh_env import Agent, AgentError, Game, Rules
from fh_env.agent import AgentFault, notice_of
from fh_env.memory import end_hand, own_instance
from fh_env.notation.names import SEAT_NAMES
from fh_env.playout import choice_of
from fh_play.room.ladder import LADDER

_PRIME = "′"  # It is added to a guest's name until that is unlike any other: two runs' files may share a name.


class Roster:
    """The agents that a card room knows by name.

    A request may name only those on offer, in any version, and a saved file any that is built in besides. So only the
    command line can make the table open a path or import a module. A roster that `is_public` keeps the user's own
    tiers and plug-ins to itself, unless they are invited.
    """

    def __init__(self, is_public: bool = False) -> None:
        self.is_public = is_public
        self._guests: dict[str, Pinned] = {}
        # Looking a name up reads every installed package's entry points, which is too slow for a busy server.
        installed = [name for name in fh_agents.names() if is_built_in(name) or name not in own_tiers()]
        self._installed = [name for name in installed if is_built_in(name) or not is_public]
        self._pin_built_in = functools.lru_cache(maxsize=256)(pin)

    def invite(self, spec: str) -> str:
        """Offer an agent from the command line, and return the name that it goes by."""
        name = spec.strip().lower()
        if name in self.names() and name not in self._guests:
            return name
        guest = pin(spec)
        name = Path(spec.strip()).name
        while name in self.names() and self._guests.get(name) != guest:
            name += _PRIME
        self._guests[name] = guest
        return name

    def names(self) -> list[str]:
        """Return the choices in free play: the agents that load by name, their sociable styles, and the guests."""
        sociable = [f"sociable-{name}" for name in NEWEST]
        return list(dict.fromkeys([*self._installed, *self._own_tiers(), *sociable, *self._guests]))

    def digests(self, players: Sequence[str | None]) -> dict[str, str]:
        """Return, by name, the SHA-256 of each player that is a tier's file. One that is not on offer is refused."""
        digests = {name: self._on_offer(name).digest for name in players if name is not None}
        return {name: digest for name, digest in digests.items() if digest is not None}

    def seat(
        self, players: Sequence[str | None], rules: Rules, seed: int | None, digests: Mapping[str, str] | None = None
    ) -> dict[int, Agent]:
        """Load an agent for each seat that has a name, or raise `AgentError` if one cannot play these rules."""
        return load_agents(self.pins(players, digests or {}), rules, seed)

    def pins(self, players: Sequence[str | None], digests: Mapping[str, str]) -> dict[int, Pinned]:
        """Look up the agent for each seat that has a name, without loading it.

        A name that has a digest stands for that very network, whatever it is called now. A retired agent's seat goes
        to its successor.
        """
        pins = {}
        for seat, name in enumerate(players):
            if name is None:
                continue
            if name in digests:
                pins[seat] = self._by_content(name, digests[name])
            else:
                pins[seat] = self._by_name(present_name(name))
        return pins

    def _own_tiers(self) -> list[str]:
        return [] if self.is_public else list(own_tiers())

    def _on_offer(self, name: str) -> Pinned:
        if name in self._guests:
            return self._guests[name]
        is_a_regular = any(name in venue.players() for venue in LADDER)
        offered = self.names()
        is_a_version = is_built_in(name) and re.sub(r"-v\d+", "", name) in offered
        if is_a_regular or is_a_version or name in offered:
            return self._pin_built_in(name) if is_built_in(name) else pin(name)
        raise AgentError(f"{name!r:.60} is not on offer now. {self._how_to_invite('NAME', 'its name or path')}")

    def _by_name(self, name: str) -> Pinned:
        if is_built_in(name) and name not in self._guests:
            return self._pin_built_in(name)
        return self._on_offer(name)

    def _by_content(self, name: str, digest: str) -> Pinned:
        candidates = [*self._guests, *self._own_tiers()]
        candidates.sort(key=lambda candidate: candidate != name)  # Opening a tier is slow, so try the likeliest first.
        for candidate in candidates:
            with contextlib.suppress(AgentError):  # A damaged tier is not the one.
                found = self._on_offer(candidate)
                if found.digest == digest:
                    return dataclasses.replace(found, samples=effort_of(name))
        remedy = self._how_to_invite("FILE", "the path of that file, or of a copy")
        raise AgentError(f"this match needs the network {name!r:.60} as it was when the match began. {remedy}")

    def _how_to_invite(self, placeholder: str, meaning: str) -> str:
        if self.is_public:
            return "Only the server's owner can offer it"
        return f"Close the table and run “fh play --guest {placeholder}”, where {placeholder} is {meaning}"


def load_agents(pins: Mapping[int, Pinned], rules: Rules, seed: int | None) -> dict[int, Agent]:
    """Load the agent that is pinned for each seat, or raise `AgentError` if one cannot play these rules.

    An agent that remembers is never shared with another seat or match.
    """
    seeds = np.random.SeedSequence(seed).spawn(rules.seats)  # So that no bot's random numbers deal the cards.
    bots = {}
    for seat, pinned in pins.items():
        bots[seat] = own_instance(pinned.load, int(seeds[seat].generate_state(1)[0]))
        notice_of(bots[seat], rules)  # This is where an agent refuses the rules.
    return bots


def is_built_in(name: str) -> bool:
    """Say whether a name is that of an agent that ships, with any styles, version, effort and temperature."""
    styles = "|".join(restrictions.NAMES)
    agents = "|".join([*BUILT_IN, *NEWEST])
    return re.fullmatch(rf"(({styles})-)*({agents})(@[0-9]+)?(~[0-9.]+)?", name.lower()) is not None


@functools.lru_cache(maxsize=256)
def present_name(name: str) -> str:
    """Return the versioned name of the agent that plays under a name now, which for a retired one is its successor.

    Finding out is slow, so it is remembered.
    """
    return full_name(successor(name))


def present_names(players: Sequence[str | None], digests: Mapping[str, str]) -> tuple[str | None, ...]:
    """Return the `present_name` of each seat's agent. A person, and a tier that is known by its digest, have none."""
    return tuple(name if name is None or name in digests else present_name(name) for name in players)


@functools.lru_cache(maxsize=256)
def is_quick(name: str) -> bool:
    """Say whether an agent is known to move within milliseconds: it ships, and does not search with a network."""
    return is_built_in(name) and "master" not in name.lower() and "@" not in name


def effort_of(name: str) -> int | None:
    """Return the number of samples in a player's name, such as 200 for `net.onnx@200`, or None if it has none."""
    _, effort = split_effort(name.rstrip(_PRIME))
    return effort


def caveats(bots: Mapping[int, Agent], rules: Rules) -> list[str]:
    """Return what some bots say of house options that they were not trained for, without repeats."""
    notices = [notice_of(bot, rules) for bot in bots.values()]
    return list(dict.fromkeys(notice for notice in notices if notice))


def choose(bot: Agent, game: Game) -> int:
    """Return a bot's move, which is known to be legal, or raise `AgentError` naming its seat. `game` is unchanged."""
    try:
        return choice_of(bot, game)
    except AgentFault as fault:
        raise AgentError(f"the agent sitting {SEAT_NAMES[game.view().seat]} {fault}") from fault


def tell_of_hand(bots: Mapping[int, Agent], hand: Game) -> None:
    """Give each bot that remembers its own seat's view of a finished hand, or raise `AgentError` naming its seat."""
    for seat, bot in bots.items():
        end_hand(bot, hand, seat)
