"""`fh eval`: two teams over duplicate deals, matches or sittings."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.rules import DEFAULT_MAX_HANDS, parse_rules
from fh_eval.arena.units import unit_and_count
from fh_eval.commands import shared


def evaluate(
    a: Annotated[str, typer.Argument(help="A team: a name, a tier's path, module:attribute, or two such as a+b.")],
    b: Annotated[str, typer.Argument(help="The team to measure it against.")],
    deals: shared.DealsOption = None,
    matches: shared.MatchesOption = None,
    sittings: shared.SittingsOption = None,
    hands: shared.HandsOption = None,
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    seed: shared.SeedOption = None,
    deal_set: shared.DealSetOption = None,
    max_hands: shared.MaxHandsOption = DEFAULT_MAX_HANDS,
    workers: shared.WorkersOption = 1,
    scheduler: shared.SchedulerOption = None,
    until_decided: Annotated[
        bool, typer.Option("--until-decided", help="Stop once one team is shown to be stronger. Intervals are wider.")
    ] = False,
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
    unit, count = unit_and_count(deals, matches, sittings, max_hands, hands)
    table_rules = parse_rules(rules, house)
    shared.check_deals(deal_set, seed, workers)
    shared.check_teams([a, b])
    journal = shared.journal_for(resume, assume_unchanged)

    from fh_eval import Result, duplicate, duplicate_matches, duplicate_sittings
    from fh_eval.arena.blocks import Progress
    from fh_eval.summary import summarise

    options: dict[str, Any] = {
        "rules": table_rules,
        "seed": seed,
        "deal_set": deal_set,
        "workers": workers,
        "until_decided": until_decided,
        "record": record,
        "replace": force,
        "journal": journal,
    }

    def play(progress: Progress) -> Result:
        with shared.executor_at(scheduler, workers) as executor:
            options.update(executor=executor, progress=progress)
            if unit.episode == "match":
                return duplicate_matches(a, b, pairs=count, max_hands=unit.hands, **options)
            if unit.episode == "sitting":
                return duplicate_sittings(a, b, sittings=count, hands=unit.hands, **options)
            return duplicate(a, b, deals=count, **options)

    def show(result: Result, is_whole: bool) -> None:
        if outcomes:
            shared.print_json({**result.to_dict(), "outcomes": result.outcomes.tolist()})
        elif as_json:
            shared.print_json(result.to_dict())
        else:
            shared.console().print(summarise(result))

    shared.run_contest(f"{a} against {b}", count, journal, play, show)
