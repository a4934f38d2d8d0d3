"""`fh crossplay`: every partnership of some agents, with a heat map."""

from pathlib import Path
from typing import Annotated, Any

import typer

import fh_eval
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.rules import DEFAULT_MAX_HANDS, parse_rules
from fh_eval.commands import shared
from fh_eval.commands.reports import claimed_report


def crossplay(
    agents: Annotated[list[str], typer.Argument(help="Two or more agents: names, tiers' paths or module:attribute.")],
    against: shared.AgainstOption = "club",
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
    out: Annotated[
        Path | None,
        typer.Option(help="Where to write the report.", show_default="crossplay.html, or crossplay-2.html if taken"),
    ] = None,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
    resume: shared.ResumeOption = False,
    assume_unchanged: shared.AssumeUnchangedOption = False,
) -> None:
    """Partner every agent with every other against one opposition, and write an HTML report with a heat map."""
    terms: dict[str, Any] = {
        "rules": parse_rules(rules, house),
        "deals": deals,
        "pairs": matches,
        "sittings": sittings,
        "hands": hands,
        "seed": seed,
        "deal_set": deal_set,
        "max_hands": max_hands,
    }
    shared.check_terms(terms, workers)
    shared.check_teams([*agents, against])
    journal = shared.journal_for(resume, assume_unchanged)

    from fh_eval.arena.blocks import Progress
    from fh_eval.partnerships.matrix import partnerships_of
    from fh_eval.partnerships.report import report
    from fh_eval.summary import summarise_crossplay

    def play(progress: Progress) -> fh_eval.CrossPlay:
        with shared.executor_at(scheduler, workers) as executor:
            return fh_eval.crossplay(
                agents, against, workers=workers, executor=executor, progress=progress, journal=journal, **terms
            )

    with claimed_report("crossplay", out, (agents, against, terms), force, resume) as write_report:

        def show(played: fh_eval.CrossPlay, is_whole: bool) -> None:
            try:
                if as_json:
                    shared.print_json(played.to_dict())
                else:
                    shared.console().print(summarise_crossplay(played))
            finally:
                write_report(report(played), is_whole)
            if len(played.names) < len(agents):
                shared.tell(f"it covers only {len(played.names)} of the {len(agents)} agents")

        shared.run_contest("Cross-play", len(partnerships_of(len(agents))), journal, play, show)
