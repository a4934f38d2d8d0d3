"""Figures and findings in words, shared by the terminal and the HTML report."""

from fh_env import Rules, __version__
from fh_env.support.estimate import Estimate
from fh_env.support.provenance import commit
from fh_eval.arena.results import FEWEST_DECIDED, Result
from fh_eval.groups import Comparison
from fh_eval.leagues.standings import League, Standing
from fh_eval.partnerships.matrix import CrossPlay

NOT_SIGNIFICANT = "~"


def this_build() -> str:
    """Name the running version of fh-env, with its commit if that is known."""
    known_commit = commit()
    return f"fh-env {__version__}, commit {known_commit}" if known_commit else f"fh-env {__version__}"


def duration(seconds: float | None) -> str:
    """Write a time in seconds, milliseconds or microseconds, whichever suits it."""
    if seconds is None:
        return "not timed"
    if seconds >= 1:
        return f"{seconds:,.1f} s"
    if seconds >= 1e-3:
        return f"{seconds * 1e3:.1f} ms"
    return f"{seconds * 1e6:.1f} µs"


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
        decided = result.contest.counted(result.tally.decided)
        return f"The difference is not significant: {decided} told the teams apart, too few to trust an interval."
    even = f"{result.par:.0%}" if result.in_matches else "zero"
    return f"The difference is not significant: its 95% interval includes {even}."


def league_extent(league: League) -> str:
    """Say how many teams played how many deals, and which deals, under which rules."""
    return f"{len(league.names)} teams, {_extent(league.sample, 'pairing')}"


def crossplay_extent(played: CrossPlay) -> str:
    """Say how many agents played against whom, on how many deals and which, under which rules."""
    opposition = played.sample.contest.teams[1]
    return f"{len(played.names)} agents against {opposition.name}, {_extent(played.sample, 'partnership')}"


def comparison_extent(comparison: Comparison) -> str:
    """Say how many teams played against whom, on how many deals and which, under which rules."""
    first, second = comparison.groups
    opposition = comparison.sample.contest.teams[1]
    sizes = f"{len(first.results)} and {len(second.results)} seeds"
    return f"{sizes} against {opposition.name}, {_extent(comparison.sample, 'seed')}"


def _extent(sample: Result, each: str) -> str:
    contest = sample.contest
    return f"{contest.counted(sample.deals)} for each {each}, {contest.deals}, {rules_name(contest.rules)}"


def measure(sample: Result) -> str:
    """Say what the headline figure of such a result is."""
    return "Matches won" if sample.in_matches else "Net points a hand"


def difference(estimate: Estimate, sample: Result) -> str:
    """Write a difference of outcomes: in points, or over matches in percentage points."""
    if not sample.in_matches:
        return str(estimate)
    return f"{Estimate(*(100 * figure for figure in estimate))}%"


def crossplay_figures(played: CrossPlay) -> dict[str, str]:
    """Write the headline figures of a cross-play, by their labels."""
    return {
        "Self-play": str(played.self_play),
        "Cross-play": str(played.cross_play),
        "Self-play less cross-play": marked(difference(played.gap, played.sample), played.significant),
    }


def stopping(result: Result) -> list[str]:
    """Write a line for whatever stopped a contest short, and one for what a sequential test does to its figures."""
    lines = []
    if result.deals < result.requested and result.is_decided:
        lines.append(
            f"Decided after {result.deals:,} of up to {result.requested:,}. "
            "A lead that ends a contest early tends to be overstated, so quote its interval."
        )
    elif result.deals < result.requested:
        lines.append(f"Stopped early: these are the first {result.deals:,} of {result.requested:,}.")
    if len(result.looks) > 1:
        lines.append(f"Every interval is widened to hold at all {len(result.looks)} looks of the sequential test.")
    return lines


def unrated(league: League) -> list[str]:
    """Write a line for each pairing that was finished, but has no place in the ratings."""
    lines = []
    for result in league.unrated:
        figure = f"{result.win_rate} of matches" if result.in_matches else f"{result.margin} points a hand"
        lines.append(f"Not rated: {result.contest.name}, {figure}")
    return lines


def league_measure(league: League) -> str:
    """Say what the cells of the cross-table hold."""
    figure = measure(league.sample)
    return f"{figure}, alone against two" if league.sample.contest.rules.sides == 3 else figure


def pairing(league: League, team: int, other: int) -> str:
    """Write one cell of the cross-table."""
    estimate, significant = league.between(team, other)
    return marked(str(estimate), significant)


def lead(standing: Standing) -> str:
    """Write a team's lead over the next, or nothing for the last team."""
    if standing.lead is None:
        return ""
    return marked(str(standing.lead), standing.significant)


def marked(figure: str, significant: bool) -> str:
    """Put a mark before a difference that is not significant."""
    return figure if significant else f"{NOT_SIGNIFICANT} {figure}"
