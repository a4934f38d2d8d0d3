"""Figures and findings in words, shared by the terminal and the HTML report."""

from fh_env import Rules, __version__
from fh_env.support.provenance import commit
from fh_env.support.words import plural
from fh_eval.arena.results import FEWEST_DECIDED, Result
from fh_eval.leagues.standings import League, Standing

NOT_SIGNIFICANT = "~"


def this_build() -> str:
    """Name the running version of fh-env, with its commit if that is known."""
    known_commit = commit()
    return f"fh-env {__version__}, commit {known_commit}" if known_commit else f"fh-env {__version__}"


def percent(share: object) -> str:
    """Write a share as it prints. To be deleted."""
    return str(share)


def duration(seconds: float | None) -> str:
    """Write a time in seconds, milliseconds or microseconds, whichever suits it."""
    if seconds is None:
        return "not timed"
    if seconds >= 1:
        return f"{seconds:,.1f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.1f} ms"
    return f"{seconds * 1e6:.1f} µs"


def units(count: int, rules: Rules, in_matches: bool) -> str:
    """Write a count of what a contest is played over, such as "2,000 deals" or "1 match pair"."""
    if not in_matches:
        return plural(count, "deal")
    return plural(count, "match triple" if rules.sides == 3 else "match pair")


def rules_name(rules: Rules) -> str:
    """Name the preset and any house options, as in "australian rules (slam=false)"."""
    if not rules.house_options:
        return f"{rules.preset} rules"
    options = ", ".join(f"{name}={str(value).lower()}" for name, value in rules.house_options.items())
    return f"{rules.preset} rules ({options})"


def verdict(result: Result) -> str:
    """Say in a sentence which team is the stronger, or why the result does not tell."""
    if result.significant:
        first, second = result.contest.teams
        stronger, weaker = (first, second) if result.outcomes.sum() > 0 else (second, first)
        return f"{stronger.name} is stronger than {weaker.name}: the difference is significant."
    if result.tally.decided < FEWEST_DECIDED:
        decided = units(result.tally.decided, result.contest.rules, result.in_matches)
        return f"The difference is not significant: {decided} told the teams apart, too few to trust an interval."
    even = f"{result.par:.0%}" if result.in_matches else "zero"
    return f"The difference is not significant: its 95% interval includes {even}."


def league_extent(league: League) -> str:
    """Say how many teams played how many deals, and which deals, under which rules."""
    sample = league.sample
    rules = sample.contest.rules
    each = units(sample.deals, rules, sample.in_matches)
    return f"{len(league.names)} teams, {each} for each pairing, {sample.contest.deals}, {rules_name(rules)}"


def unrated(league: League) -> list[str]:
    """Write a line for each pairing that was finished, but has no place in the ratings."""
    lines = []
    for result in league.unrated:
        figure = f"{result.win_rate} of matches" if result.in_matches else f"{result.margin} points a hand"
        lines.append(f"Not rated: {result.contest.name}, {figure}")
    return lines


def league_measure(league: League) -> str:
    """Say what the cells of the cross-table hold."""
    measure = "Matches won" if league.sample.in_matches else "Net points a hand"
    return f"{measure}, alone against two" if league.sample.contest.rules.sides == 3 else measure


def pairing(league: League, team: int, other: int) -> str:
    """Write one cell of the cross-table."""
    estimate, significant = league.between(team, other)
    return _marked(str(estimate), significant)


def lead(standing: Standing) -> str:
    """Write a team's lead over the next, or nothing for the last team."""
    if standing.lead is None:
        return ""
    return _marked(str(standing.lead), standing.significant)


def _marked(figure: str, significant: bool) -> str:
    return figure if significant else f"{NOT_SIGNIFICANT} {figure}"
