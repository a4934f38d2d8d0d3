"""`fh puzzles`: is an agent sensible at the table?"""

import itertools
from collections.abc import Iterable
from typing import Annotated

import typer
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from fh_agents.registry import full_name
from fh_env import View
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_eval.commands import shared
from fh_eval.errors import ArenaError
from fh_eval.puzzles import suite as suites
from fh_eval.puzzles.suite import SUITE, SUITES, Attempt, attempt_puzzles
from fh_eval.summary import grid
from fh_eval.wording import points

FORMAT_VERSION = 1


def puzzles(
    agent: Annotated[str | None, typer.Argument(help="A name, a tier's path or module:attribute.")] = None,
    seed: Annotated[int, typer.Option(help="Seeds the agent, or with --verify the sampled deals.")] = 0,
    verify: Annotated[bool, typer.Option("--verify", help="Score no agent: check the answers themselves.")] = False,
    as_json: shared.JsonOption = False,
    suite: Annotated[str, typer.Option(help=f"Which puzzles: {' or '.join(SUITES)}.")] = SUITE,
) -> None:
    """Score an agent on positions with a clearly right answer, and show those it gets wrong."""
    if verify:
        if agent is not None or as_json:
            raise ArenaError("--verify checks the answers themselves, so it takes no agent and no --json")
        _verify(suite, seed)
        return
    if agent is None:
        raise ArenaError("name an agent to score, as in `fh puzzles club`")
    with shared.playing(agent, None):
        attempts = attempt_puzzles(agent, seed, suite)
    if as_json:
        _print_json(full_name(agent), suite, seed, attempts)
    else:
        _print_scores(shared.console(), full_name(agent), suite, attempts)


def _print_json(agent: str, suite: str, seed: int, attempts: list[Attempt]) -> None:
    each = [
        {
            "name": attempt.puzzle.name,
            "complaint": attempt.puzzle.complaint,
            "move": attempt.move,
            "answers": attempt.puzzle.answers,
            "passed": attempt.passed,
            "record": attempt.puzzle.record.to_dict(),
        }
        for attempt in attempts
    ]
    score = {"passed": sum(attempt.passed for attempt in attempts), "total": len(attempts)}
    shared.print_json(
        {"version": FORMAT_VERSION, "suite": suite, "agent": agent, "seed": seed, **score, "puzzles": each}
    )


def _print_scores(console: Console, agent: str, suite: str, attempts: list[Attempt]) -> None:
    for puzzle, move in (attempt for attempt in attempts if not attempt.passed):
        console.print(Text.assemble((puzzle.name, "bold"), f": {agent} chose ", (pretty(move), "bold red")))
        lines = [*_describe(puzzle.view), f"Right: {_moves(puzzle.answers, ', ')}. {puzzle.why}"]
        console.print(Padding("\n".join(lines), (0, 0, 1, 2)))
    table = grid("Complaint", "Passed")
    for complaint, group in itertools.groupby(attempts, lambda attempt: attempt.puzzle.complaint):
        passed = [attempt.passed for attempt in group]
        table.add_row(complaint, Text(f"{sum(passed)}/{len(passed)}", "green" if all(passed) else "bold red"))
    total = f"{agent} passes {sum(attempt.passed for attempt in attempts)} of {len(attempts)} puzzles in {suite}."
    console.print(table, "", Text(total, "bold"), sep="\n")


def _describe(view: View) -> list[str]:
    lines = [f"{SEAT_NAMES[view.seat]} holds {_moves(view.hand)}"]
    if any(view.scores):
        lines.append(f"Score: ours {view.scores[view.side]}, theirs {view.scores[1 - view.side]}")
    lines.append("Calls: " + ", ".join(f"{SEAT_NAMES[seat]} {pretty(call)}" for seat, call in view.calls))
    if view.discards:
        lines.append(f"Discarded: {_moves(view.discards)}")
    if view.exposed:
        lines.append(f"Face up: {_moves(view.exposed)}")
    for number, trick in enumerate(filter(None, [*view.tricks, view.trick]), 1):
        lines.append(
            f"Trick {number}: " + ", ".join(f"{SEAT_NAMES[seat]} {pretty(card)}" for seat, card in trick.plays)
        )
    return lines


def _moves(names: Iterable[str], between: str = " ") -> str:
    return between.join(map(pretty, names))


def _verify(suite: str, seed: int) -> None:
    from fh_eval.puzzles.verify import verify

    table, doubts = grid("Puzzle", "Method", "Deals", "The blunder costs", ""), []
    with shared.playing("Verifying", len(suites.puzzles(suite))) as progress:
        for done, puzzle in enumerate(suites.puzzles(suite), 1):
            for found in verify(puzzle, seed=seed):
                table.add_row(puzzle.name, found.method, f"{found.deals:,}", points(found.blunder_costs), found.unit)
                doubts += [f"{puzzle.name}, {found.method}: {doubt}" for doubt in found.doubts]
            progress(done)
    shared.console().print(table)
    if doubts:
        raise ArenaError("\n  ".join(["these are not clear of zero:", *doubts]))
    print(f"All {len(suites.puzzles(suite))} answers hold.")
