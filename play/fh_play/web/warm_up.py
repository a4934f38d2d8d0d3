"""Compiling kernels before they are needed. Compiling holds the interpreter, and would slow every request."""

import contextlib
import threading
from collections.abc import Iterable, Iterator

import fh_agents
from fh_agents.networks.forecasts import Forecast
from fh_agents.networks.sampler import PosteriorSampler
from fh_agents.styles import is_natural, may_claim
from fh_env import Agent, AgentError, Game, Phase, Rules
from fh_env.support.processes import helper_process
from fh_play.coach.analysis import Analysis
from fh_play.coach.coach import NETWORK, Coach
from fh_play.room.ladder import LADDER
from fh_play.room.match import Match, Setup
from fh_play.room.roster import choose, is_quick
from fh_play.web import replies

FIRST_NEEDED = ("random", "beginner", LADDER[0].partner, NETWORK)
SEARCHERS = ("counter@1", "adept", "master@2")  # Slow to compile, and not met at the first tables.


def warm_up(agents: Iterable[str] = FIRST_NEEDED) -> None:
    """Run the kernels behind a match's replies and some agents. The first time, this takes some twenty seconds."""
    match = Match.begin(Setup.at(LADDER[0]), seed=0)
    replies.match(match.after(["PASS"] * 4).deal())
    view = match.game.view()
    view.sample(0)
    is_natural(view, "PASS")
    may_claim(view)
    for name in agents:
        with contextlib.suppress(AgentError):  # Whoever sits down with this agent is told what is wrong.
            try_out(fh_agents.load(name, seed=0), Rules())


def quick_regulars() -> list[str]:
    """Return the agents at the ladder's tables that move within milliseconds."""
    regulars = {name for venue in LADDER for name in venue.players() if name is not None}
    return sorted(filter(is_quick, regulars))


def try_out(bot: Agent, rules: Rules) -> None:
    """Ask an agent for a call, a discard and a card, so that all that it needs is compiled."""
    game = Game(rules, seed=0, episode="hand")
    while game.phase is Phase.AUCTION:
        choose(bot, game)  # Its own call might throw the hand in.
        game.step("PASS" if game.calls else "7S")
    while not game.plays:
        game.step(choose(bot, game))


def warm_up_searches() -> None:
    """Run the kernels behind the agents that search, and the solvers. The first time, this takes a minute."""
    warm_up(SEARCHERS)
    for contract in ("6S", "OMIS"):  # Each has a solver of its own.
        game = Game(seed=0)
        for call in (contract, "PASS", "PASS", "PASS"):
            game.step(call)
        *first_discards, last_discard = game.kitty
        for card in first_discards:
            game.step(card)
        fh_agents.solve(game)
        game.step(last_discard)
        fh_agents.solve(game)
    game.step(game.legal_moves[0])
    tier = Coach().tier
    for view in (Game(seed=0).view(), game.view()):  # A defender's hint also imagines the discard.
        Analysis(view, tier, effort=0.01)
    Forecast(game.view(), PosteriorSampler(tier, effort=0.01), deals=2).outcome_of_a_claim()


def warm_up_everything() -> None:
    """Run every kernel that a table and its coach can need."""
    warm_up([*FIRST_NEEDED, *quick_regulars()])
    warm_up_searches()


@contextlib.contextmanager
def searchers_warming() -> Iterator[None]:
    """Let another process compile the searches' kernels while play goes on, and then load them from the cache."""
    with helper_process(__name__) as compiler:

        def load_when_compiled() -> None:
            if compiler.wait() == 0:
                warm_up_searches()

        threading.Thread(target=load_when_compiled, daemon=True).start()
        yield


if __name__ == "__main__":
    warm_up_searches()
