"""Measure a search by its gain for each choice, which takes minutes where whole deals would take hours.

    python -m tools.choice_gains master master@100 --hands 200 --journal gains.jsonl

The positions come from a network's own play. Where an agent would change the network's move, both moves are played out
on deals from chains that start at the true deal. Each agent after the first is also compared with the first.
"""

import contextlib
import functools
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

import fh_agents
from fh_agents.bots.club import Club
from fh_agents.networks.sampler import PosteriorSampler, Stranger
from fh_agents.networks.searching import SearchingTier
from fh_agents.networks.tier import Tier
from fh_agents.registry import pin
from fh_agents.search.determinization.evidence import FIRST_STRANGER, NETWORK
from fh_agents.search.equity import hand_points
from fh_agents.search.playouts import try_moves
from fh_env import Agent, FhError, Game, Phase, Rules
from fh_env.commands.main import explaining_errors
from fh_env.core.arrays import as_tables, join, take
from fh_env.core.table import Tables
from fh_env.playout import play_on
from fh_env.support.estimate import Estimate
from fh_env.support.progress import progress_bar
from fh_eval.stats import ratio_of
from tools.journal import Entry, Journal

ROLES = ("auction", "declarer", "partner", "defender")

CHAINS = 32
ROUNDS = 4
STEPS_BETWEEN_DEALS = 6
SHARPNESS = 3.0  # These players never stray, so the true chance of a deal that leaves a move unexplained is nil.


class Choice(NamedTuple):
    """A position with more than one move to consider, and the move that the network made there."""

    game: Game
    action: int


class Hand:
    """One hand that a network has played, with or without `club` against it, and the worth of changing its moves."""

    def __init__(self, network: Tier, against_club: bool, rules: Rules, seed: int, number: int) -> None:
        self._network = network
        self._rules = rules
        self._seeds = [seed, number]
        self._club = Club()
        self._is_clubs = [against_club and rules.side_of(seat) != number % rules.sides for seat in range(rules.seats)]
        self.sides_measured = 1 if against_club else rules.sides
        self._deals_at = functools.cache(self._deals_near_the_truth)

        self.moves = 0
        self.choices: list[Choice] = []
        game = Game(rules, seed=int(np.random.default_rng(self._seeds).integers(2**63)), episode="hand")
        while not game.is_over:
            view = game.view()
            if self._is_clubs[view.seat]:
                game.step(self._club.act(view))
                continue
            action = network.act(view)
            self.moves += 1
            if network.policy(rules).considered(as_tables(view.table), np.arange(1)).sum() > 1:
                self.choices.append(Choice(game.copy(), action))
            game.step(action)

    def measure(self, agent: Agent) -> Entry:
        """Ask an agent at every choice, and return its totals."""
        gains = dict.fromkeys(ROLES, 0.0)
        choices = dict.fromkeys(ROLES, 0)
        on_the_true_deal = 0.0
        seconds = 0.0
        for number, (game, usual) in enumerate(self.choices):
            started = time.process_time()
            action = agent.act(game.view())
            seconds += time.process_time() - started
            choices[role_of(game)] += 1
            if action != usual:
                gains[role_of(game)] += self._gain(self._deals_at(number), action, usual)
                on_the_true_deal += self._gain(as_tables(game.table), action, usual)
        return {
            "gains": gains,
            "choices": choices,
            "on_the_true_deal": on_the_true_deal,
            "seconds": seconds,
            "moves": self.moves,
            "sides": self.sides_measured,
        }

    def _gain(self, deals: Tables, action: int, usual: int) -> float:
        after_action, after_usual = try_moves(self._rules, deals, [action, usual], self._play_on, hand_points)
        return float(np.mean(after_action - after_usual))

    def _play_on(self, rules: Rules, tables: Tables) -> None:
        clubs_seats = np.full(len(tables), self._is_clubs @ (1 << np.arange(rules.seats)))
        play_on([self._network.policy(rules), self._club], rules, tables, [~clubs_seats, clubs_seats])

    def _deals_near_the_truth(self, number: int) -> Tables:
        """The true deal is a draw from the right distribution, and so is every deal that a chain reaches from it."""
        game = self.choices[number].game
        priors = np.zeros((self._rules.seats, FIRST_STRANGER + 1))
        priors[np.arange(self._rules.seats), np.where(self._is_clubs, FIRST_STRANGER, NETWORK)] = 1
        starts = take(as_tables(game.table), np.zeros(CHAINS, np.int64))
        sampler = PosteriorSampler(self._network, [Stranger(self._club, 0, 0)])
        chains = sampler.chains(game.view(), starts, priors, np.random.default_rng([*self._seeds, number]))
        rounds = []
        for _ in range(ROUNDS):
            for _ in range(STEPS_BETWEEN_DEALS):
                chains.step(SHARPNESS)
            rounds.append(chains.imagined().deals)
        return join(rounds)


def role_of(game: Game) -> str:
    """Name the part that the seat to act has in the hand."""
    if game.phase is Phase.AUCTION:
        return "auction"
    if game.to_act == game.declarer:
        return "declarer"
    assert game.declarer is not None
    return "partner" if game.view().side == game.rules.side_of(game.declarer) else "defender"


def master_without_strangers(seed: int | None = None) -> Agent:
    """Make a `master` that takes every other seat for its own network, to measure what the strangers are worth."""
    master = fh_agents.load("master", seed)
    assert isinstance(master, SearchingTier)
    master.strangers = ()
    return master


def gains_of(entries: Sequence[Entry], less: Sequence[Entry] | None = None) -> dict[str, Estimate]:
    """Estimate an agent's gains from its entry for each hand, or how far they exceed those of another agent."""
    gains = np.array([[entry["gains"][role] for role in ROLES] for entry in entries])
    on_the_true_deal = np.array([entry["on_the_true_deal"] for entry in entries])
    if less is not None:
        gains -= [[entry["gains"][role] for role in ROLES] for entry in less]
        on_the_true_deal -= [entry["on_the_true_deal"] for entry in less]
    choices = np.array([[entry["choices"][role] for role in ROLES] for entry in entries])

    estimates = {role: ratio_of(gains[:, n], choices[:, n]) for n, role in enumerate(ROLES)}
    estimates["any choice"] = ratio_of(gains.sum(1), choices.sum(1))
    estimates["any, on the true deal alone"] = ratio_of(on_the_true_deal, choices.sum(1))
    estimates["a side's choices in a hand"] = ratio_of(gains.sum(1), [entry["sides"] for entry in entries])
    return estimates


def _report(names: Sequence[str], hands: Sequence[Sequence[Entry]]) -> None:
    by_agent = list(zip(*hands, strict=True))
    choices = sum(sum(entry["choices"].values()) for entry in by_agent[0])
    print(f"Points gained over the network, in {len(hands):,} hands with {choices:,} choices")
    for name, entries in zip(names, by_agent, strict=True):
        seconds = sum(entry["seconds"] for entry in entries) / sum(entry["moves"] for entry in entries)
        print(f"\n{name}, which searched for {1000 * seconds:.0f} ms a move")
        differences = gains_of(entries, less=by_agent[0])
        for row, gain in gains_of(entries).items():
            compared = "" if entries is by_agent[0] else f"{differences[row].to_text(2):>18} beside {names[0]}"
            print(f"  {row:<30}{gain.to_text(2):>16}{compared}")


def main(
    agents: list[str],
    network: Annotated[str, typer.Option(help="The tier whose play gives the positions.")] = "expert",
    against_club: Annotated[bool, typer.Option("--against-club", help="Seat club as its opponents.")] = False,
    rules: str = "australian",
    hands: Annotated[int, typer.Option(min=1)] = 200,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    journal: Annotated[Path | None, typer.Option(help="Keep each hand's results here, and reuse them.")] = None,
) -> None:
    """Print what each agent gains for each choice. Ctrl-C reports the hands that are finished."""
    table_rules = Rules.of(rules)
    tier = fh_agents.load(network)
    if type(tier) is not Tier:
        raise FhError(f"--network must name a tier that does not search, and {network} is not one")
    players = [fh_agents.load(name, seed) for name in agents]
    setting = {"network": pin(network).digests(table_rules), "against_club": against_club, "rules": rules, "seed": seed}
    kept = Journal(journal)

    finished = []
    with contextlib.suppress(KeyboardInterrupt), progress_bar("Hands", hands) as advance:
        for number in range(hands):
            hand = None
            entries = []
            for name, player in zip(agents, players, strict=True):
                key = {**setting, "agent": name, "digests": pin(name).digests(table_rules), "hand": number}
                entry = kept.get(key)
                if entry is None:
                    hand = hand or Hand(tier, against_club, table_rules, seed, number)
                    entry = hand.measure(player)
                    kept.add(key, entry)
                entries.append(entry)
            finished.append(entries)
            advance(number + 1)
    if finished:
        _report(agents, finished)


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
