"""`fh puzzles`: is an agent sensible at the table?"""

from typing import Annotated

import typer

from fh_agents.registry import pin
from fh_eval.commands import shared
from fh_eval.errors import ArenaError
from fh_eval.puzzles import DEFAULT_SUITE, SUITES


def puzzles(
    agent: Annotated[str | None, typer.Argument(help="A name, a tier's path or module:attribute.")] = None,
    seed: Annotated[int, typer.Option(help="Seeds the agent, or with --verify the sampled deals.")] = 0,
    verify: Annotated[bool, typer.Option("--verify", help="Score no agent: check the answers themselves.")] = False,
    as_json: shared.JsonOption = False,
    suite: Annotated[str, typer.Option(help=f"Which puzzles: {' or '.join(SUITES)}.")] = DEFAULT_SUITE,
) -> None:
    """Score an agent on positions with a clearly right answer, and show those it gets wrong."""
    if verify:
        if agent is not None or as_json:
            raise ArenaError("--verify checks the answers themselves, so it takes no agent and no --json")
        from fh_eval.commands.puzzle_scores import verify_answers

        verify_answers(suite, seed)
        return
    if agent is None:
        raise ArenaError("name an agent to score, as in `fh puzzles club`")
    pin(agent)
    from fh_eval.commands.puzzle_scores import score

    score(agent, suite, seed, as_json)
