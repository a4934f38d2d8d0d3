"""`fh compare`: one method against another, over the seeds of their training."""

from typing import Annotated, Any

import typer

import fh_eval
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.rules import DEFAULT_MAX_HANDS, parse_rules
from fh_eval.commands import shared

_BETWEEN_GROUPS = "vs"


def compare(
    teams: Annotated[list[str], typer.Argument(help="One method's tiers, the word vs, and the other method's.")],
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
    as_json: shared.JsonOption = False,
    resume: shared.ResumeOption = False,
    assume_unchanged: shared.AssumeUnchangedOption = False,
) -> None:
    """Compare two groups of tiers against one opposition, with an interval over training seeds and deals."""
    if teams.count(_BETWEEN_GROUPS) != 1:
        raise fh_eval.ArenaError(
            "put one `vs` between the groups, as in: fh compare a0.onnx a1.onnx vs b0.onnx b1.onnx"
        )
    boundary = teams.index(_BETWEEN_GROUPS)
    group = teams[:boundary]
    other = teams[boundary + 1 :]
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
    shared.check_teams([*group, *other, against])
    journal = shared.journal_for(resume, assume_unchanged)

    from fh_eval.arena.blocks import Progress
    from fh_eval.summary import summarise_comparison

    def play(progress: Progress) -> fh_eval.Comparison:
        with shared.executor_at(scheduler, workers) as executor:
            return fh_eval.compare(
                group,
                other,
                against=against,
                workers=workers,
                executor=executor,
                progress=progress,
                journal=journal,
                **terms,
            )

    def show(comparison: fh_eval.Comparison, is_whole: bool) -> None:
        if as_json:
            shared.print_json(comparison.to_dict())
        else:
            shared.console().print(summarise_comparison(comparison))

    shared.run_contest("Comparison", len(group) + len(other), journal, play, show)
