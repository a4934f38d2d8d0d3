"""Handing one phase at a time to an agent, and the rest to a reference, on the same deals."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from fh_agents.search.equity import hand_points
from fh_env import Game, Rules
from fh_env.agent import AgentFault, counts_of, remembers
from fh_env.core.arrays import as_tables, take
from fh_env.core.table import Tables
from fh_env.deals import new_tables
from fh_env.matches import positions_in, seats_in_turn
from fh_env.playout import play_on
from fh_env.records import Record
from fh_env.rules import RulesLike
from fh_env.support.estimate import Estimate
from fh_eval.arena.blocks import Progress
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.results import json_heading
from fh_eval.arena.teams import Member, MemberLike, counts_since, digests_of, seeded_globals
from fh_eval.diagnosis.decisions import Mistake, costliest
from fh_eval.diagnosis.hindsight import solved_plays
from fh_eval.diagnosis.phases import DECLARING, DEFENCE, MISERE, PHASES, NamedAgent, Substitute, phases_of
from fh_eval.errors import ArenaError, Fault, Interrupted
from fh_eval.limits import DEFAULT_DEALS, whole_number
from fh_eval.stats import mean_of, ratio_of

WHOLE_GAME = "all of them"
MAX_DEALS = 100_000
MAX_MISTAKES = 1000

_CARD_PLAY = (DECLARING, DEFENCE, MISERE)
_TABLES_AT_ONCE = 1024
_STEPS = len(PHASES) + 3  # The reference alone, each phase, the whole game, and the search for mistakes.


class GivenAway(NamedTuple):
    """These are the tricks given away, double dummy, for each hand in which a phase came up.

    In misère, a trick is the contract.
    """

    agent: Estimate
    reference: Estimate

    def to_dict(self) -> dict[str, Any]:
        """Return the figures for JSON."""
        return {"agent": self.agent.to_dict(), "reference": self.reference.to_dict()}


@dataclasses.dataclass(frozen=True)
class Diagnosis:
    """A diagnosis says what each phase of its game costs an agent beside a reference, and which moves cost most."""

    agent: str
    reference: str
    rules: Rules
    source: Deals
    deals: int
    costs: dict[str, Estimate]
    """By phase, the net points a hand that are lost when the agent plays it. Below 0, it is the better player."""
    given_away: dict[str, GivenAway]
    mistakes: list[Mistake]
    counts: dict[str, int]
    """What the agent's own `counts` rose by, while it played the whole game."""
    digests: dict[str, str] = dataclasses.field(default_factory=dict)
    """The SHA-256 of every network that the agent or the reference uses."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `fh diagnose --json` prints."""
        return {
            **json_heading(),
            "agent": self.agent,
            "reference": self.reference,
            "rules": self.rules.to_dict(),
            "deal_set": self.source.deal_set,
            "seed": self.source.seed,
            "deals": self.deals,
            "costs": {phase: cost.to_dict() for phase, cost in self.costs.items()},
            "given_away": {phase: tricks.to_dict() for phase, tricks in self.given_away.items()},
            "mistakes": [mistake.to_dict() for mistake in self.mistakes],
            "counts": self.counts,
            "digests": self.digests,
        }


def diagnose(
    agent: MemberLike,
    reference: MemberLike = "club",
    *,
    rules: RulesLike = "australian",
    deals: int = DEFAULT_DEALS,
    seed: int | None = None,
    deal_set: str | None = None,
    solved: int = 200,
    mistakes: int = 10,
    progress: Progress | None = None,
) -> Diagnosis:
    """Find what each phase of an agent's game costs it, by letting it play only that phase in place of a reference.

    Each deal is played from every side, up to seven times over. The first `solved` deals are also judged double dummy,
    and at most `mistakes` of the costliest decisions are listed. `progress` is told the share of the work that is done.
    Ctrl-C raises `Interrupted`, with the finished phases.
    """
    rules = Rules.of(rules)
    source = Deals.of(deal_set, seed)
    deals = whole_number("the number of deals", deals, 1, MAX_DEALS)
    solved = whole_number("solved", solved, 0, MAX_DEALS)
    mistakes = whole_number("mistakes", mistakes, 0, MAX_MISTAKES)
    subject = Member.of(agent)
    standard = Member.of(reference)
    for member in (subject, standard):
        if remembers(member.admit(rules)):
            raise ArenaError(f"{member.name} remembers, and a diagnosis would hand it only some of a seat's moves")

    experiment = _Experiment(subject, standard, rules, source, deals)
    diagnosis = Diagnosis(
        agent=subject.name,
        reference=standard.name,
        rules=rules,
        source=source,
        deals=deals,
        costs={},
        given_away={},
        mistakes=[],
        counts={},
        digests=digests_of([subject, standard], rules),
    )

    def report(steps_done: int) -> None:
        if progress is not None:
            progress(steps_done / _STEPS)

    try:
        baseline, _ = experiment.play(())
        for steps_done, phase in enumerate(PHASES, 1):
            report(steps_done)
            if phase == MISERE and not (rules.misere or rules.open_misere):
                continue
            hands, _ = experiment.play((phase,))
            diagnosis.costs[phase] = experiment.points_lost(hands, baseline)
            if solved and phase in _CARD_PLAY:
                diagnosis.given_away[phase] = GivenAway(
                    agent=experiment.tricks_given_away(hands, phase, solved),
                    reference=experiment.tricks_given_away(baseline, phase, solved),
                )

        report(len(PHASES) + 1)
        hands, counts = experiment.play(PHASES)
        diagnosis.costs[WHOLE_GAME] = experiment.points_lost(hands, baseline)
        diagnosis.counts.update(counts)

        report(len(PHASES) + 2)
        diagnosis.mistakes.extend(experiment.costliest_decisions(hands, mistakes))
    except KeyboardInterrupt:
        raise Interrupted(diagnosis if diagnosis.costs else None) from None
    return diagnosis


class _Experiment:
    """The tables of a diagnosis: each deal once for every side, with the agent's phases played by that side."""

    def __init__(self, agent: Member, reference: Member, rules: Rules, source: Deals, deals: int) -> None:
        self._agent = agent
        self._reference = reference
        self._rules = rules
        self._states = source.states(deals).repeat(rules.sides)
        self._global_seed, self._agents_seed, self._references_seed = source.agent_seeds(0, 3)
        # For each table, the side that is measured there, and its seats with a bit for each.
        self._sides = np.tile(np.arange(rules.sides), deals)
        seats_of_each_side = np.concatenate(seats_in_turn(rules.sides, rules, 1))
        self._seats = seats_of_each_side[self._sides]

    def play(self, phases: tuple[str, ...]) -> tuple[Tables, dict[str, int]]:
        """Play every table with the agent in these phases. Return the finished hands, and what the agent counted.

        Each call starts from the same seeds, so that chance cancels for as long as the moves agree.
        """
        tables = new_tables(self._rules, self._states.copy())
        with seeded_globals(self._global_seed):
            agent = NamedAgent(self._agent.name, self._agent.agent(self._agents_seed))
            reference = NamedAgent(self._reference.name, self._reference.agent(self._references_seed))
            measured_side = Substitute(agent, reference, phases, self._rules)
            other_sides = Substitute(agent, reference, (), self._rules)
            counts_before = counts_of(agent.agent)
            for start in range(0, len(tables), _TABLES_AT_ONCE):
                rows = slice(start, start + _TABLES_AT_ONCE)
                seats = self._seats[rows]
                play_on([measured_side, other_sides], self._rules, tables[rows], [seats, ~seats])
        return tables, counts_since(agent.agent, counts_before)

    def points_lost(self, hands: Tables, baseline: Tables) -> Estimate:
        """Estimate how many net points a hand the measured side scored below what it did in the baseline."""
        lost = hand_points(baseline, self._sides) - hand_points(hands, self._sides)
        by_deal = lost.reshape(-1, self._rules.sides).mean(axis=1)
        return mean_of(by_deal)

    def tricks_given_away(self, hands: Tables, phase: str, deals: int) -> Estimate:
        """Estimate the tricks that the measured side gave away in a phase of the first `deals`, where it came up."""
        sides = self._rules.sides
        hands = hands[: deals * sides]
        tricks = np.zeros(len(hands) // sides)
        times_it_came_up = np.zeros(len(hands) // sides)
        for index, hand in enumerate(hands):
            deal, side = divmod(index, sides)
            costs = self._costs_of_cards(Game.from_table(self._rules, hand), side, phase)
            if costs:
                tricks[deal] += sum(costs)
                times_it_came_up[deal] += 1
        return ratio_of(tricks, times_it_came_up)

    def costliest_decisions(self, hands: Tables, most: int) -> list[Mistake]:
        """Search the measured side's moves in the first of these hands for those that the reference would better."""
        positions, hand_of = positions_in(hands[:_TABLES_AT_ONCE])
        moves = hands["moves"][hand_of, positions["move_count"]].astype(np.int64)
        side_to_act = positions["to_act"] % self._rules.sides
        measured = np.flatnonzero(side_to_act == self._sides[hand_of])
        try:
            with seeded_globals(self._global_seed):
                judge = self._reference.agent(self._references_seed)
                return costliest(
                    take(positions, measured), moves[measured], judge, self._rules, most, self._global_seed
                )
        except AgentFault as fault:
            raise Fault.of(self._reference.name, fault, Record.of(fault.game)) from fault.__cause__

    def _costs_of_cards(self, hand: Game, side: int, phase: str) -> list[int]:
        def is_measured(game: Game) -> bool:
            if self._rules.side_of(game.to_act or 0) != side:
                return False
            return phases_of(as_tables(game.table), self._rules)[0] == phase

        return [play.cost for play in solved_plays(Record.of(hand), is_measured)]
