"""What `fh puzzles` prints."""

import itertools
from collections.abc import Iterable

from rich.padding import Padding
from rich.text import Text

from fh_env import View
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_eval.arena.results import json_heading
from fh_eval.arena.teams import Member
from fh_eval.commands import shared
from fh_eval.errors import ArenaError
from fh_eval.grids import grid
from fh_eval.puzzles import suite as suites
from fh_eval.puzzles.suite import RULES, Attempt, attempts_of


def score(agent: str, suite: str, seed: int, as_json: bool) -> None:
    """Let an agent try a suite's puzzles, and print how it did."""
    with shared.playing(agent, None):
        member = Member.of(agent)
        attempts = attempts_of(member, seed, suite)
    if as_json:
        _print_json(member, suite, seed, attempts)
    else:
        _print_failures(member.name, attempts)
        _print_scores(member.name, suite, attempts)


def _print_json(member: Member, suite: str, seed: int, attempts: list[Attempt]) -> None:
    shared.print_json(
        {
            **json_heading(),
            "suite": suite,
            "agent": member.name,
            "digests": member.digests(RULES),
            "seed": seed,
            "passed": sum(attempt.passed for attempt in attempts),
            "total": len(attempts),
            "puzzles": [attempt.to_dict() for attempt in attempts],
        }
    )


def _print_failures(agent: str, attempts: list[Attempt]) -> None:
    console = shared.console()
    for attempt in attempts:
        if attempt.passed:
            continue
        puzzle = attempt.puzzle
        console.print(Text.assemble((puzzle.name, "bold"), f": {agent} chose ", (pretty(attempt.move), "bold red")))
        lines = [*_describe(puzzle.view), f"Right: {_moves(puzzle.answers, ', ')}. {puzzle.why}"]
        console.print(Padding("\n".join(lines), (0, 0, 1, 2)))


def _print_scores(agent: str, suite: str, attempts: list[Attempt]) -> None:
    table = grid("Complaint", "Passed")
    for complaint, group in itertools.groupby(attempts, lambda attempt: attempt.puzzle.complaint):
        passes = [attempt.passed for attempt in group]
        table.add_row(complaint, Text(f"{sum(passes)}/{len(passes)}", "green" if all(passes) else "bold red"))
    passed = sum(attempt.passed for attempt in attempts)
    total = Text(f"{agent} passes {passed} of {len(attempts)} puzzles in {suite}.", "bold")
    shared.console().print(table, "", total, sep="\n")


def _describe(view: View) -> list[str]:
    lines = [f"{SEAT_NAMES[view.seat]} holds {_moves(view.hand)}"]
    if any(view.scores):
        lines.append(f"Score: ours {view.scores[view.side]}, theirs {view.scores[1 - view.side]}")
    lines.append(f"Calls: {_moves_by_seat(view.calls)}")
    if view.discards:
        lines.append(f"Discarded: {_moves(view.discards)}")
    if view.exposed:
        lines.append(f"Face up: {_moves(view.exposed)}")
    tricks = [*view.tricks, view.trick] if view.trick else view.tricks
    for number, trick in enumerate(tricks, 1):
        lines.append(f"Trick {number}: {_moves_by_seat(trick.plays)}")
    return lines


def _moves(names: Iterable[str], between: str = " ") -> str:
    return between.join(pretty(name) for name in names)


def _moves_by_seat(moves: Iterable[tuple[int, str]]) -> str:
    return ", ".join(f"{SEAT_NAMES[seat]} {pretty(name)}" for seat, name in moves)


def verify_answers(suite: str, seed: int) -> None:
    """Print what each puzzle's blunder costs, and raise `ArenaError` if any of that is in doubt."""
    from fh_eval.puzzles.verify import verify  # It loads kernels that scoring an agent does not need.

    all_puzzles = suites.puzzles(suite)
    table = grid("Puzzle", "Method", "Deals", "The blunder costs", "")
    doubts = []
    with shared.playing("Verifying", len(all_puzzles)) as progress:
        for done, puzzle in enumerate(all_puzzles, 1):
            for found in verify(puzzle, seed=seed):
                table.add_row(puzzle.name, found.method, f"{found.deals:,}", str(found.blunder_costs), found.unit)
                doubts += [f"{puzzle.name}, {found.method}: {doubt}" for doubt in found.doubts]
            progress(done)
    shared.console().print(table)
    if doubts:
        raise ArenaError("\n  ".join(["these are not clear of zero:", *doubts]))
    print(f"All {len(all_puzzles)} answers hold.")
