"""Handing one phase at a time to an agent, and the rest to a reference, on the same deals."""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fh_agents.search.match_equity import hand_points
from fh_env import Game, Rules
from fh_env.agent import AgentFault
from fh_env.core.arrays import as_tables, take
from fh_env.core.table import Tables
from fh_env.deals import new_tables
from fh_env.matches import positions_in
from fh_env.playout import play_on
from fh_env.records import Record
from fh_env.rules import RulesLike
from fh_env.support.estimate import Estimate
from fh_eval.arena.blocks import counts_of, seeded_globals
from fh_eval.arena.deal_sets import Deals, whole_number
from fh_eval.arena.teams import Member, MemberLike
from fh_eval.diagnosis.decisions import Mistake, costliest
from fh_eval.diagnosis.hindsight import solved_plays
from fh_eval.diagnosis.phases import DECLARING, DEFENCE, MISERE, PHASES, Substitute, phases_of
from fh_eval.errors import Fault, Interrupted
from fh_eval.stats import mean_of, ratio_of

WHOLE_GAME = "all of them"
MAX_DEALS = 100_000
_AT_ONCE = 1024  # tables


class GivenAway(NamedTuple):
    """Tricks for each hand in which the phase came up, double dummy. In misère, a trick is the contract."""

    agent: Estimate
    reference: Estimate


@dataclasses.dataclass(frozen=True)
class Diagnosis:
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

    def to_dict(self) -> dict[str, Any]:
        """What `fh diagnose --json` prints."""
        return {
            "version": 1,
            "agent": self.agent,
            "reference": self.reference,
            "rules": self.rules.to_dict(),
            **dataclasses.asdict(self.source),
            "deals": self.deals,
            "costs": {phase: cost.to_dict() for phase, cost in self.costs.items()},
            "given_away": {
                phase: {who: tricks.to_dict() for who, tricks in both._asdict().items()}
                for phase, both in self.given_away.items()
            },
            "mistakes": [
                each._asdict() | {"record": each.record.to_dict(), "cost": each.cost.to_dict()}
                for each in self.mistakes
            ],
            "counts": self.counts,
        }


def diagnose(
    agent: MemberLike,
    reference: MemberLike = "club",
    *,
    rules: RulesLike = "australian",
    deals: int = 2000,
    seed: int | None = None,
    deal_set: str | None = None,
    solved: int = 200,
    mistakes: int = 10,
    progress: Callable[[float], None] = lambda done: None,
) -> Diagnosis:
    """Each deal is played from every side. The first `solved` are also judged double dummy.

    `progress` is told the share of the work that is done. Ctrl-C raises `Interrupted`, with the finished phases.
    """
    rules, source = Rules.of(rules), Deals.of(deal_set, seed)
    deals = whole_number("the number of deals", deals, 1, MAX_DEALS)
    solved, most = whole_number("solved", solved, 0, MAX_DEALS), whole_number("mistakes", mistakes, 0, 1000)
    shared_seed, *seeds = source.agent_seeds(0, 3)
    members = Member.of(agent), Member.of(reference)
    for member in members:
        member.admit(rules)
    sides = np.arange(deals * rules.sides) % rules.sides
    seats = np.array(
        [sum(1 << seat for seat in range(side, rules.seats, rules.sides)) for side in sides[: rules.sides]]
    )

    def play(phases: tuple[str, ...]) -> tuple[Tables, dict[str, int]]:
        """Each pass starts from the same seeds, so that chance cancels for as long as the moves agree."""
        tables = new_tables(rules, source.states(deals).repeat(rules.sides))
        with seeded_globals(shared_seed):
            ours, theirs = ((each.name, each.agent(own)) for each, own in zip(members, seeds, strict=True))
            players, before = [Substitute(ours, theirs, own, rules) for own in (phases, ())], counts_of(ours[1])
            for rows in (slice(start, start + _AT_ONCE) for start in range(0, len(tables), _AT_ONCE)):
                play_on(players, rules, tables[rows], [own := seats[sides[rows]], ~own])
        return tables, {name: n - before.get(name, 0) for name, n in counts_of(ours[1]).items()}

    found, few = Diagnosis(members[0].name, members[1].name, rules, source, deals, {}, {}, [], {}), solved * rules.sides
    try:
        usual, _ = play(())
        for done, phase in enumerate([*PHASES, WHOLE_GAME], 1):
            progress(done / (len(PHASES) + 3))
            if phase != MISERE or rules.misere or rules.open_misere:
                ends, counts = play(PHASES if phase == WHOLE_GAME else (phase,))
                lost = hand_points(usual, sides) - hand_points(ends, sides)
                found.costs[phase] = mean_of(lost.reshape(deals, -1).mean(1))
                if few and phase in (DECLARING, DEFENCE, MISERE):
                    tricks = (_given_away(each[:few], phase, rules) for each in (ends, usual))
                    found.given_away[phase] = GivenAway(*tricks)
        found.counts.update(counts)

        positions, hands = positions_in(ends[:_AT_ONCE])
        moves = ends["moves"][hands, positions["move_count"]].astype(np.int64)
        own = np.flatnonzero(positions["to_act"] % rules.sides == sides[hands])
        with seeded_globals(shared_seed):
            judge = members[1].agent(seeds[1])
            found.mistakes.extend(costliest(take(positions, own), moves[own], judge, rules, most, shared_seed))
    except AgentFault as fault:  # Only the reference plays outside `Substitute`.
        raise Fault.of(found.reference, fault, Record.of(fault.game)) from fault.__cause__
    except KeyboardInterrupt:
        raise Interrupted(found if found.costs else None) from None
    return found


def _given_away(ends: Tables, phase: str, rules: Rules) -> Estimate:
    """By the side whose turn it was to be measured at each table."""
    tricks, came_up = np.zeros((2, len(ends)))
    for n, end in enumerate(ends):

        def is_measured(game: Game, side: int = n % rules.sides) -> bool:
            return rules.side_of(game.to_act or 0) == side and phases_of(as_tables(game.table), rules)[0] == phase

        costs = [play.cost for play in solved_plays(Record.of(Game.from_table(rules, end)), is_measured)]
        tricks[n], came_up[n] = sum(costs), bool(costs)
    return ratio_of(*(each.reshape(-1, rules.sides).sum(1) for each in (tricks, came_up)))
