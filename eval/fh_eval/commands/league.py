"""`fh league`: a round robin, with ratings and an HTML report."""

import functools
from pathlib import Path
from typing import Annotated, Any

import typer

import fh_eval
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import parse_rules
from fh_env.support.files import write_atomically
from fh_eval.commands import shared
from fh_eval.leagues.report import report
from fh_eval.leagues.round_robin import schedule
from fh_eval.summary import summarise_league


def league(
    teams: Annotated[list[str], typer.Argument(help="Two or more teams, as for `fh eval`.")],
    deals: shared.DealsOption = None,
    matches: shared.MatchesOption = None,
    rules: RulesOption = "australian",
    house: HouseOptions = None,
    seed: shared.SeedOption = None,
    deal_set: shared.DealSetOption = None,
    max_hands: shared.MaxHandsOption = DEFAULT_MAX_HANDS,
    workers: shared.WorkersOption = 1,
    out: Annotated[Path, typer.Option(help="Where to write the report.")] = Path("league.html"),
    as_json: shared.JsonOption = False,
    resume: shared.ResumeOption = False,
) -> None:
    """Play every team against every other on the same deals, rate them, and write an HTML report."""
    table_rules = parse_rules(rules, house)
    terms: dict[str, Any] = {
        "deals": deals,
        "pairs": matches,
        "seed": seed,
        "deal_set": deal_set,
        "max_hands": max_hands,
    }
    play = functools.partial(fh_eval.league, teams, rules=table_rules, workers=workers, **terms)
    _check_writable(out)

    def show(played: fh_eval.League) -> None:
        write_atomically(out, report(played))
        if as_json:
            shared.print_json(played.to_dict())
        else:
            shared.console().print(summarise_league(played))
        shared.tell(f"The report is in {out}")
        if len(played.names) < len(teams):
            shared.tell(f"It rates only {len(played.names)} of the {len(teams)} teams.")

    shared.run_contest("League", len(schedule(len(teams), table_rules)), resume, play, show)


def _check_writable(path: Path) -> None:
    """So that a bad path costs no play."""
    is_new = not path.exists()
    if not path.is_fifo():
        path.open("ab").close()
    if is_new:
        path.resolve().unlink()
