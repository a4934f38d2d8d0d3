"""`fh league`: a round robin, with ratings and an HTML report."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import fh_eval
from fh_env import FhError
from fh_env.commands.options import HouseOptions, RulesOption
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import parse_rules
from fh_env.support.files import claim_output, write_atomically
from fh_eval.arena.blocks import Progress
from fh_eval.commands import shared
from fh_eval.leagues.report import report
from fh_eval.leagues.round_robin import pairings_of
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
    out: Annotated[
        Path | None,
        typer.Option(help="Where to write the report.", show_default="league.html, or league-2.html if that is taken"),
    ] = None,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
    resume: shared.ResumeOption = False,
    assume_unchanged: shared.AssumeUnchangedOption = False,
) -> None:
    """Play every team against every other on the same deals, rate them, and write an HTML report."""
    table_rules = parse_rules(rules, house)
    journal = shared.journal_for(resume, assume_unchanged)
    terms: dict[str, Any] = {
        "rules": table_rules,
        "deals": deals,
        "pairs": matches,
        "seed": seed,
        "deal_set": deal_set,
        "max_hands": max_hands,
    }
    mark = _mark_of_an_unfinished_report(teams, terms)

    def may_replace(path: Path) -> bool:
        return force or (resume and path.is_file() and path.read_bytes().endswith(mark))

    def play(progress: Progress) -> fh_eval.League:
        return fh_eval.league(teams, workers=workers, progress=progress, journal=journal, **terms)

    with _claim_report(out, may_replace) as path:

        def show(played: fh_eval.League, is_whole: bool) -> None:
            try:
                _print(played, as_json)
            finally:
                page = report(played)
                write_atomically(path, page if is_whole else page + mark)
            shared.tell(f"the report is in {path}")
            if len(played.names) < len(teams):
                shared.tell(f"it rates only {len(played.names)} of the {len(teams)} teams")

        shared.run_contest("League", len(pairings_of(len(teams), table_rules)), journal, play, show)


def _print(played: fh_eval.League, as_json: bool) -> None:
    if as_json:
        shared.print_json(played.to_dict())
    else:
        shared.console().print(summarise_league(played))


def _mark_of_an_unfinished_report(teams: list[str], terms: dict[str, Any]) -> bytes:
    """Return the last line of this league's report if it stops early, by which `--resume` knows it may be replaced."""
    digest = hashlib.sha256(repr((teams, terms)).encode()).hexdigest()
    return f"<!-- Unfinished league {digest} -->\n".encode()


@contextlib.contextmanager
def _claim_report(out: Path | None, may_replace: Callable[[Path], bool]) -> Iterator[Path]:
    """Claim the file that was asked for, or else the first of league.html, league-2.html and so on that is free."""
    with contextlib.ExitStack() as claims:
        if out is not None:
            claims.enter_context(claim_output(out, may_replace(out)))
            yield out
            return
        for number in itertools.count(1):
            path = Path("league.html" if number == 1 else f"league-{number}.html")
            with contextlib.suppress(FhError):  # It exists, or another league is about to write it.
                claims.enter_context(claim_output(path, may_replace(path)))
                break
        yield path
