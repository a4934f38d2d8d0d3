"""Compiling kernels before they are needed. Compiling holds the interpreter, and would slow every request."""

import contextlib
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator

import fh_agents
from fh_agents.styles import is_natural
from fh_env import Agent, AgentError, Game, Phase, Rules
from fh_play.coach.analysis import Analysis
from fh_play.coach.coach import NETWORK, Coach
from fh_play.room.ladder import LADDER
from fh_play.room.match import Match, Setup
from fh_play.room.roster import choose
from fh_play.web import replies

FIRST_NEEDED = ("random", "beginner", "sociable-club", NETWORK)
SEARCHERS = ("counter@1", "adept", "master@2")  # Slow to compile, and not met at the first tables.


def warm_up(agents: Iterable[str] = FIRST_NEEDED) -> None:
    """Run the kernels behind a match's replies and some agents. The first time, this takes up to a minute."""
    match = Match.begin(Setup.at(LADDER[0]), seed=0)
    replies.match(match.after(["PASS"] * 4).deal())
    view = match.game.view()
    view.sample(0)
    is_natural(view, "PASS")
    for name in agents:
        with contextlib.suppress(AgentError):  # Whoever sits down with this agent is told what is wrong.
            try_out(fh_agents.load(name, seed=0), Rules())


def try_out(bot: Agent, rules: Rules) -> None:
    """Ask an agent for a call, a discard and a card, so that all that it needs is compiled."""
    game = Game(rules, seed=0, episode="hand")
    while game.phase is Phase.AUCTION:
        choose(bot, game)  # Its own call might throw the hand in.
        game.step("PASS" if game.calls else "7S")
    while not game.plays:
        game.step(choose(bot, game))


def warm_up_searches() -> None:
    """Run the kernels behind the agents that search, and the solvers. The first time, this takes minutes."""
    warm_up(SEARCHERS)
    for contract in ("6S", "OMIS"):  # Each has a solver of its own.
        game = Game(seed=0)
        for call in (contract, "PASS", "PASS", "PASS"):
            game.step(call)
        for card in game.kitty:
            game.step(card)
        fh_agents.solve(game)
    game.step(game.legal_moves[0])
    for view in (Game(seed=0).view(), game.view()):  # A defender's hint also imagines the discard.
        Analysis(view, Coach().tier, effort=0.01)


@contextlib.contextmanager
def searchers_warming() -> Iterator[None]:
    """Let another process compile the searches' kernels while play goes on, and then load them from the cache."""
    command = [sys.executable, "-P", "-m", __name__]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as compiler:

        def load_when_compiled() -> None:
            if compiler.wait() == 0:
                warm_up_searches()

        threading.Thread(target=load_when_compiled, daemon=True).start()
        try:
            yield
        finally:
            compiler.terminate()


if __name__ == "__main__":
    warm_up_searches()
