"""`fh eval`: two teams over duplicate deals or matches."""

import functools
from pathlib import Path
from typing import Annotated

import typer

from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import parse_rules
from fh_eval import ArenaError, Result, duplicate, duplicate_matches
from fh_eval.arena.duplicates import DEFAULT_DEALS
from fh_eval.commands import shared
from fh_eval.summary import summarise


def evaluate(
    a: Annotated[str, typer.Argument(help="A team: a name, a tier's path, module:attribute, or two such as a+b.")],
    b: Annotated[str, typer.Argument(help="The team to measure it against.")],
    deals: shared.DealsOption = None,
    matches: shared.MatchesOption = None,
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    seed: shared.SeedOption = None,
    deal_set: shared.DealSetOption = None,
    max_hands: shared.MaxHandsOption = DEFAULT_MAX_HANDS,
    workers: shared.WorkersOption = 1,
    record: Annotated[Path | None, typer.Option(help="Keep every hand in this file, for `fh replay`.")] = None,
    as_json: shared.JsonOption = False,
    resume: shared.ResumeOption = False,
    outcomes: Annotated[bool, typer.Option("--outcomes", help="Add each deal's result to the JSON.")] = False,
) -> None:
    """Measure team A against team B, each deal played from both sides. Ctrl-C prints what is finished."""
    if deals is not None and matches is not None:
        raise ArenaError("give --deals or --matches, not both")
    count = next(count for count in (deals, matches, DEFAULT_DEALS) if count is not None)
    table_rules = parse_rules(rules, house)
    play = (
        functools.partial(duplicate, deals=count)
        if matches is None
        else functools.partial(duplicate_matches, pairs=count, max_hands=max_hands)
    )
    play = functools.partial(
        play, a, b, rules=table_rules, seed=seed, deal_set=deal_set, workers=workers, record=record
    )

    def show(result: Result) -> None:
        if as_json or outcomes:
            shared.print_json(result.to_dict() | ({"outcomes": result.outcomes.tolist()} if outcomes else {}))
        else:
            shared.console().print(summarise(result))

    shared.run_contest(f"{a} against {b}", count, resume, play, show)
