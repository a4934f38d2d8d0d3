"""Figures and findings in words, shared by the terminal and the HTML report."""

import math

from fh_env import Rules
from fh_env.support.estimate import Estimate
from fh_eval.arena.results import FEWEST_DECIDED, Result
from fh_eval.leagues.round_robin import League, Standing

NOT_SIGNIFICANT = "~"


def points(estimate: Estimate, digits: int = 1) -> str:
    if math.isnan(estimate.mean):
        return "–"
    error = f"{estimate.error:.{digits}f}" if math.isfinite(estimate.error) else "?"
    return f"{estimate.mean:+z.{digits}f} ± {error}"


def percent(estimate: Estimate) -> str:
    """With both ends, since a rate's interval is lopsided."""
    if math.isnan(estimate.mean):
        return "–"
    return f"{estimate.mean:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "not timed"
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:,.1f} {unit}"


def units(count: int, rules: Rules, in_matches: bool) -> str:
    """'2,000 deals', '1 match pair', or with three seats '500 match triples'."""
    unit = ("match triple" if rules.sides == 3 else "match pair") if in_matches else "deal"
    return f"{count:,} {unit}{'s' * (count != 1)}"


def rules_name(rules: Rules) -> str:
    options = ", ".join(f"{name}={str(value).lower()}" for name, value in rules.house_options.items())
    return f"{rules.preset} rules" + f" ({options})" * bool(options)


def verdict(result: Result) -> str:
    if result.significant:
        stronger, weaker = result.contest.teams[:: 1 if result.outcomes.sum() > 0 else -1]
        return f"{stronger.name} is stronger than {weaker.name}: the difference is significant."
    if (decided := result.tally.decided) < FEWEST_DECIDED:
        told_apart = units(decided, result.contest.rules, result.in_matches)
        return f"The difference is not significant: {told_apart} told the teams apart, too few to trust an interval."
    even = f"{result.par:.0%}" if result.in_matches else "zero"
    return f"The difference is not significant: its 95% interval includes {even}."


def league_extent(league: League) -> str:
    sample, rules = league.sample, league.sample.contest.rules
    each = units(sample.deals, rules, sample.in_matches)
    return f"{len(league.names)} teams, {each} for each pairing, {sample.contest.deals}, {rules_name(rules)}"


def unrated(league: League) -> list[str]:
    """A line for each pairing that was finished, but has no place in the ratings."""
    return [
        f"Not rated: {' against '.join(team.name for team in result.teams)}, "
        + (f"{percent(result.win_rate)} of matches" if result.win_rate else f"{points(result.margin)} points a hand")
        for result in league.unrated
    ]


def league_measure(league: League) -> str:
    """What the cross-table holds."""
    alone = ", alone against two" if league.sample.contest.rules.sides == 3 else ""
    return ("% of matches won" if league.sample.in_matches else "Net points a hand") + alone


def pairing(league: League, team: int, other: int) -> str:
    estimate, significant = league.between(team, other)
    in_percent = f"{100 * estimate.mean:.1f} ± {100 * estimate.error:.1f}"
    return _marked(in_percent if league.sample.in_matches else points(estimate), significant)


def lead(standing: Standing) -> str:
    return _marked(points(standing.lead), standing.significant) if standing.lead else ""


def _marked(figure: str, significant: bool) -> str:
    return figure if significant else f"{NOT_SIGNIFICANT} {figure}"
