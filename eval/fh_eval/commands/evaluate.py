"""`fh eval`: two teams over duplicate deals or matches."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import parse_rules
from fh_eval import ArenaError, Result, duplicate, duplicate_matches
from fh_eval.arena.blocks import Progress
from fh_eval.commands import shared
from fh_eval.limits import DEFAULT_DEALS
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
    record: Annotated[
        Path | None, typer.Option(help="Keep every hand in this file: Trickster's if it ends in .ptn, else ours.")
    ] = None,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
    outcomes: Annotated[bool, typer.Option("--outcomes", help="Print JSON, with each deal's result.")] = False,
    resume: shared.ResumeOption = False,
    assume_unchanged: shared.AssumeUnchangedOption = False,
) -> None:
    """Measure team A against team B, each deal played from both sides. Ctrl-C prints what is finished."""
    if matches is None:
        count = DEFAULT_DEALS if deals is None else deals
    elif deals is None:
        count = matches
    else:
        raise ArenaError("give --deals or --matches, not both")
    journal = shared.journal_for(resume, assume_unchanged)
    options: dict[str, Any] = {
        "rules": parse_rules(rules, house),
        "seed": seed,
        "deal_set": deal_set,
        "workers": workers,
        "record": record,
        "replace": force,
        "journal": journal,
    }

    def play(progress: Progress) -> Result:
        if matches is None:
            return duplicate(a, b, deals=count, progress=progress, **options)
        return duplicate_matches(a, b, pairs=count, max_hands=max_hands, progress=progress, **options)

    def show(result: Result, is_whole: bool) -> None:
        if outcomes:
            shared.print_json({**result.to_dict(), "outcomes": result.outcomes.tolist()})
        elif as_json:
            shared.print_json(result.to_dict())
        else:
            shared.console().print(summarise(result))

    shared.run_contest(f"{a} against {b}", count, journal, play, show)
