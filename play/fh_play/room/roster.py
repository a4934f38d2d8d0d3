"""The agents that a table may seat, and asking one for its move."""

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import fh_agents
from fh_agents.registry import NEWEST, Pinned, own_tiers, pin, split_effort
from fh_env import Agent, AgentError, Game, Rules
from fh_env.agent import AgentFault, notice_of
from fh_env.notation.names import SEAT_NAMES
from fh_env.playout import choice_of
from fh_play.room.ladder import LADDER


class Roster:
    """Pages and saved files name agents. Only the command line can add a path or a module to those names."""

    def __init__(self) -> None:
        self._guests: dict[str, Pinned] = {}

    def invite(self, spec: str) -> str:
        """Offer an agent from the command line, and return the name it goes by."""
        if (name := spec.strip().lower()) in self.names() and name not in self._guests:
            return name
        name, guest = Path(spec.strip()).name, pin(spec)
        while name in self.names() and self._guests.get(name) != guest:  # Two runs' files may share a name.
            name += "′"
        self._guests[name] = guest
        return name

    def names(self) -> list[str]:
        """The choices in free play."""
        return list(dict.fromkeys([*fh_agents.names(), *(f"sociable-{name}" for name in NEWEST), *self._guests]))

    def digests(self, players: Sequence[str | None]) -> dict[str, str]:
        """By name, the SHA-256 of each player that is a tier's file."""
        return {name: digest for name in filter(None, players) if (digest := self._on_offer(name).digest)}

    def seat(
        self, players: Sequence[str | None], rules: Rules, seed: int | None, digests: Mapping[str, str] | None = None
    ) -> dict[int, Agent]:
        """An agent for each seat that has a name. One that has a digest is that very network, whatever its name now."""
        # Spawned, so that no bot's random numbers are the ones that deal the cards.
        seeds, bots = np.random.SeedSequence(seed).spawn(len(players)), {}
        for seat, name in enumerate(players):
            if name is not None:
                found = self._find(name, (digests or {}).get(name))
                bots[seat] = found.load(int(seeds[seat].generate_state(1)[0]))
                notice_of(bots[seat], rules)  # It may refuse.
        return bots

    def _on_offer(self, name: str) -> Pinned:
        regulars = {name for venue in LADDER for name in venue.players()}  # The steady partners are among them.
        if name not in self.names() and name not in regulars:
            raise AgentError(f"{name!r:.60} is not on offer now. {_how_to_invite('NAME', 'its name or path')}")
        return self._guests.get(name) or pin(name)

    def _find(self, name: str, digest: str | None) -> Pinned:
        if digest is None:
            return self._on_offer(name)
        for offered in sorted([*self._guests, *own_tiers()], key=lambda other: other != name):
            with contextlib.suppress(AgentError):  # A damaged tier is not the one.
                if (found := self._on_offer(offered)).digest == digest:
                    return dataclasses.replace(found, samples=effort_of(name))
        raise AgentError(
            f"this match needs the network {name!r:.60} as it was when the match began. "
            + _how_to_invite("FILE", "the path of that file, or of a copy")
        )


def _how_to_invite(placeholder: str, meaning: str) -> str:
    return f"Close the table and run “fh play --guest {placeholder}”, where {placeholder} is {meaning}"


def effort_of(name: str) -> int | None:
    """200 for `net.onnx@200`."""
    return split_effort(name.rstrip("′"))[1]


def caveats(bots: dict[int, Agent], rules: Rules) -> list[str]:
    """What the bots say of house options that they were not trained for."""
    notices = (notice_of(bot, rules) for bot in bots.values())
    return list(dict.fromkeys(filter(None, notices)))


def choose(bot: Agent, game: Game) -> int:
    """The bot's move, known to be legal. `game` does not change."""
    try:
        return choice_of(bot, game)
    except AgentFault as fault:
        raise AgentError(f"the agent sitting {SEAT_NAMES[game.view().seat]} {fault}") from fault
