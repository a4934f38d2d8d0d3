"""Taking each participant through a study, from consent to the last rating."""

import dataclasses
import json
import secrets
from typing import Literal, NamedTuple

import numpy as np

from fh_agents.registry import full_name
from fh_env import Rules
from fh_env.support.words import in_a_list
from fh_play.errors import Conflict
from fh_play.room.hall import Hall
from fh_play.room.match import Match, Setup
from fh_play.room.saves import Saves
from fh_play.study.design import Arm, Design, StudyError
from fh_play.study.register import Participant, Register, Sitting

_DESIGN = "study's design"
_AGENTS = "study's agents"
_SEED = "study's seed"


class Progress(NamedTuple):
    """How far a visitor has come."""

    stage: Literal["consent", "ready", "playing", "rating", "done"]
    sitting: Sitting | None = None
    """The latest that they have begun."""


class Study:
    """A study that is under way in a hall of its own.

    Making one loads every arm's agents. Once anyone has consented, neither the design nor the agents may change.
    """

    def __init__(self, design: Design, hall: Hall) -> None:
        self.design = design
        self._hall = hall
        self._register = Register(hall.saves.database)
        self._setups = {name: self._setup_of(arm, design.table_rules) for name, arm in design.arms.items()}
        self._digests = {name: hall.roster.digests(setup.players) for name, setup in self._setups.items()}
        for name, setup in self._setups.items():
            hall.roster.seat(setup.players, setup.rules, 0, self._digests[name])  # An agent may refuse the rules.
        with hall.transaction():
            self._seed = self._fix_the_design()

    @property
    def agents(self) -> set[str]:
        """The names of all the arms' agents."""
        return {name for setup in self._setups.values() for name in setup.players if name is not None}

    def progress(self, visitor: str) -> Progress:
        """Say what a visitor is to do next."""
        participant = self._register.participant(visitor)
        if participant is None:
            return Progress("consent")
        sittings = self._register.sittings(participant)
        if not sittings:
            return Progress("ready")
        latest = sittings[-1]
        if not self._hall.saves.match(latest.match).is_over:
            return Progress("playing", latest)
        if self.design.rating is not None and not latest.is_rated:
            return Progress("rating", latest)
        return Progress("done" if latest.number == len(self.design.arms) else "ready", latest)

    def consent(self, visitor: str) -> None:
        """Make a visitor a participant, unless they are one already."""
        with self._hall.transaction():
            if self._register.participant(visitor) is None:
                self._hall.admit(visitor)
                self._register.enrol(visitor, len(self.design.sequences))

    def sit_down(self, visitor: str) -> str:
        """Begin a participant's next sitting, or resume the one under way, and return the id of its match."""
        with self._hall.transaction():
            stage, latest = self.progress(visitor)
            if stage == "playing" and latest is not None:
                return latest.match
            participant = self._register.participant(visitor)
            if stage != "ready" or participant is None:
                raise Conflict("a sitting begins only after consent, and after the last one has been rated")
            number = 1 if latest is None else latest.number + 1
            match = self._hall.keep(self._sitting(visitor, participant, number))
            self._register.begin(participant, number, match.id)
            return match.id

    def rate(self, visitor: str, number: int, rating: int | None) -> None:
        """Keep a participant's rating of their partner in the sitting that has just ended. None declines."""
        with self._hall.transaction():
            stage, latest = self.progress(visitor)
            if stage != "rating" or latest is None or latest.number != number:
                raise Conflict("that sitting is not waiting for a rating")
            self._register.rate(latest, rating)

    def answers(self, visitor: str) -> list[Sitting]:
        """Return the sittings that a visitor has begun, with their ratings."""
        participant = self._register.participant(visitor)
        return [] if participant is None else self._register.sittings(participant)

    def _sitting(self, visitor: str, participant: Participant, number: int) -> Match:
        arm = self.design.sequences[participant.sequence][number - 1]
        seed = int(np.random.SeedSequence([self._seed, number]).generate_state(1, np.uint64)[0])
        match = Match.begin(self._setups[arm], seed, self.design.hands)
        return dataclasses.replace(match, owner=visitor, digests=self._digests[arm])

    def _setup_of(self, arm: Arm, rules: Rules) -> Setup:
        partner = self._hall.roster.invite(full_name(arm.partner))
        opponents = self._hall.roster.invite(full_name(arm.opponents))
        return Setup(rules, (None, opponents, partner, opponents))

    def _fix_the_design(self) -> int:
        """Save the design and the agents' identities, or check them against those saved. Return the deals' seed."""
        saves = self._hall.saves
        agents = json.dumps({name: [setup.players, self._digests[name]] for name, setup in self._setups.items()})
        if self._register.participants():
            check_design(self.design, saves)
            if saves.fact(_AGENTS) != agents:
                raise StudyError(
                    "an arm's agent is not the one that the participants so far have met: "
                    "restore its file, or give the study a new name"
                )
        else:
            seed = secrets.randbits(64) if self.design.seed is None else self.design.seed
            saves.note_fact(_DESIGN, self.design.model_dump_json())
            saves.note_fact(_AGENTS, agents)
            saves.note_fact(_SEED, str(seed))
        return int(saves.fact(_SEED) or 0)


def is_a_study(saves: Saves) -> bool:
    """Say whether a study has been served from a database."""
    return saves.fact(_DESIGN) is not None


def check_design(design: Design, saves: Saves) -> None:
    """Raise `StudyError` unless a design is the one under which a database's results were gathered."""
    saved = saves.fact(_DESIGN)
    if saved is None:
        raise StudyError(f"{saves.folder} holds no study")
    earlier = Design.model_validate_json(saved)
    changed = [name for name in Design.model_fields if getattr(earlier, name) != getattr(design, name)]
    if not changed and list(earlier.arms) != list(design.arms):
        changed = ["the order of the arms"]
    if changed:
        raise StudyError(
            f"the study in {saves.folder} began with other settings for {in_a_list(changed)}: "
            "change them back, or give this study a new name"
        )
