"""`fh league`: a round robin, with ratings and an HTML report."""

from pathlib import Path
from typing import Annotated, Any

import typer

import fh_eval
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.rules import DEFAULT_MAX_HANDS, parse_rules
from fh_eval.commands import shared
from fh_eval.commands.reports import claimed_report


def league(
    teams: Annotated[list[str], typer.Argument(help="Two or more teams, as for `fh eval`.")],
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
        typer.Option(help="Where to write the report.", show_default="league.html, or league-2.html if taken"),
    ] = None,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
    resume: shared.ResumeOption = False,
    assume_unchanged: shared.AssumeUnchangedOption = False,
) -> None:
    """Play every team against every other on the same deals, rate them, and write an HTML report."""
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
    shared.check_teams(teams)
    journal = shared.journal_for(resume, assume_unchanged)

    from fh_eval.arena.blocks import Progress
    from fh_eval.leagues.report import report
    from fh_eval.leagues.round_robin import pairings_of
    from fh_eval.summary import summarise_league

    def play(progress: Progress) -> fh_eval.League:
        with shared.executor_at(scheduler, workers) as executor:
            return fh_eval.league(
                teams, workers=workers, executor=executor, progress=progress, journal=journal, **terms
            )

    with claimed_report("league", out, (teams, terms), force, resume) as write_report:

        def show(played: fh_eval.League, is_whole: bool) -> None:
            try:
                if as_json:
                    shared.print_json(played.to_dict())
                else:
                    shared.console().print(summarise_league(played))
            finally:
                write_report(report(played), is_whole)
            if len(played.names) < len(teams):
                shared.tell(f"it rates only {len(played.names)} of the {len(teams)} teams")

        shared.run_contest("League", len(pairings_of(len(teams), terms["rules"])), journal, play, show)
