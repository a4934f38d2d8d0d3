"""Results as the terminal shows them. Whatever holds an agent's name is a `Text`, which is never read as markup."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from fh_env.core.bids import LOWEST_LEVEL
from fh_env.core.cards import HAND_SIZE
from fh_env.notation.names import SEAT_NAMES, STRAIN_NAMES, SUIT_SYMBOLS, pretty
from fh_env.support.words import plural
from fh_eval import wording
from fh_eval.arena.results import Contracts, Result, Role, TeamResult
from fh_eval.diagnosis.decisions import Mistake
from fh_eval.diagnosis.substitution import Diagnosis
from fh_eval.grids import grid
from fh_eval.groups import Comparison
from fh_eval.leagues.standings import League
from fh_eval.partnerships.matrix import CrossPlay
from fh_eval.stats import mean_of

_LEVELS = range(LOWEST_LEVEL, HAND_SIZE + 1)
_FOOTNOTE = f"Intervals are 95%. {wording.NOT_SIGNIFICANT} marks a difference that is not significant."


def summarise(result: Result) -> RenderableType:
    """Lay out the result of a contest, as `fh eval` prints it."""
    verdict = Text(wording.verdict(result), "bold" if result.significant else "bold yellow")
    parts: list[RenderableType] = [*_heading(result), "", _headline(result), "", verdict, "", _roles(result), ""]
    for team in result.teams:
        if team.contracts:
            parts += [Text(f"Contracts made/bid by {team.name}", "bold"), _contracts(team), ""]
    for agent, counts in result.counts.items():
        parts.append(Text(f"{agent}: {_counted(counts)}"))
    return Group(*parts, *_timing(result), *_provenance(result.contest.digests))


def summarise_league(league: League) -> RenderableType:
    """Lay out a league's standings and cross-table, as `fh league` prints them."""
    standings = grid("", f"Rating, {league.unit}", "Lead over the next")
    places = [str(place) for place in range(1, len(league.names) + 1)]
    cross_table = grid(wording.league_measure(league), *places)
    for place, standing in zip(places, league.standings, strict=True):
        label = Text(f"{place} {standing.name}")
        standings.add_row(label, str(standing.rating), wording.lead(standing))
        cells = [_cross_table_cell(league, standing.team, other.team) for other in league.standings]
        cross_table.add_row(label, *cells)
    heading = Text(wording.league_extent(league), "bold")
    unrated = [Text(line) for line in wording.unrated(league)]
    return Group(heading, "", standings, "", cross_table, "", _FOOTNOTE, *unrated, *_provenance(league.digests))


def summarise_crossplay(played: CrossPlay) -> RenderableType:
    """Lay out the matrix of partnerships and its headline figures, as `fh crossplay` prints them."""
    places = [str(place) for place in range(1, len(played.names) + 1)]
    matrix = grid("", *places)
    for place, name, estimates in zip(places, played.names, played.matrix, strict=True):
        cells = [_narrow(str(estimate)).replace(" ±", "\n±") for estimate in estimates]
        matrix.add_row(Text(f"{place} {name}"), *cells)
    figures = Table.grid(padding=(0, 2))
    for label, figure in wording.crossplay_figures(played).items():
        figures.add_row(label, Text(figure, "bold"))
    heading = Text(wording.crossplay_extent(played), "bold")
    caption = f"{wording.measure(played.sample)}, with the row and the column as partners:"
    return Group(heading, "", caption, matrix, "", figures, "", _FOOTNOTE, *_provenance(played.digests))


def summarise_comparison(comparison: Comparison) -> RenderableType:
    """Lay out each seed's result, each group's mean and their difference, as `fh compare` prints them."""
    sample = comparison.sample
    table = grid("", "Matches won, above an equal share" if sample.in_matches else wording.measure(sample))
    for label, group in zip(("First", "Second"), comparison.groups, strict=True):
        table.add_row(Text(f"{label} group", "bold"), Text(wording.difference(group.mean, sample), "bold"))
        for name, outcomes in zip(group.names, group.outcomes, strict=True):
            table.add_row(Text(f"  {name}"), wording.difference(mean_of(outcomes), sample))
    table.add_row(Text("First less second", "bold"), Text(wording.difference(comparison.difference, sample), "bold"))
    if comparison.significant:
        stronger = "first" if comparison.difference.mean > 0 else "second"
        verdict = Text(f"The {stronger} group is stronger: the difference is significant.", "bold")
    else:
        verdict = Text("The difference is not significant.", "bold yellow")
    footnote = "Intervals are 95%: over deals for one seed, and otherwise over seeds and deals."
    heading = Text(wording.comparison_extent(comparison), "bold")
    return Group(heading, "", table, "", verdict, "", footnote, *_provenance(comparison.digests))


def summarise_diagnosis(diagnosis: Diagnosis, with_decisions: bool) -> RenderableType:
    """Lay out what each phase cost, and perhaps the costliest decisions, as `fh diagnose` prints them."""
    deals = plural(diagnosis.deals, "deal")
    parts: list[RenderableType] = [
        Text(f"{diagnosis.agent} in place of {diagnosis.reference}", "bold"),
        f"{deals}, {diagnosis.source}, {wording.rules_name(diagnosis.rules)}. ± is a 95% interval.",
        "",
        _phases(diagnosis),
        "",
    ]
    if diagnosis.counts:
        parts += [Text(f"Over the whole game, {diagnosis.agent} counted: {_counted(diagnosis.counts)}"), ""]
    if diagnosis.mistakes:
        parts += [_decisions(diagnosis.mistakes), ""]
    elif with_decisions:
        parts += ["No single decision was clearly worse than the reference's.", ""]
    return Group(*parts, *_provenance(diagnosis.digests))


def _heading(result: Result) -> list[Text]:
    contest = result.contest
    first, second = contest.teams
    title = f"{first.name} alone against {second.name}" if contest.rules.sides == 3 else contest.name
    extent = contest.counted(result.deals)
    lines = [
        Text(title, "bold"),
        Text(f"{extent} ({len(result.hands):,} hands), {contest.deals}, {wording.rules_name(contest.rules)}"),
    ]
    return lines + [Text(line, "yellow") for line in wording.stopping(result)]


def _headline(result: Result) -> Table:
    table = Table.grid(padding=(0, 2))
    if result.in_matches:
        even = f"; an equal player wins {result.par:.1%}" if result.contest.rules.sides == 3 else ""
        table.add_row("Matches won", Text.assemble((str(result.win_rate), "bold"), even))
    table.add_row("Net points a hand", Text.assemble((str(result.margin), "bold"), " (95% interval)"))
    tally = ", ".join(f"{count:,} ({count / result.deals:.1%})" for count in result.tally)
    table.add_row("Ahead, level, behind", tally)
    table.add_row("Ahead when decided", str(result.tally.share_ahead))
    table.add_row("Hands thrown in", str(result.thrown_in))
    if result.truncated:
        table.add_row("Matches cut off", f"{result.truncated:,} at {result.contest.unit.hands} hands, counted as drawn")
    return table


def _roles(result: Result) -> Table:
    first, second = result.teams
    table = grid("", first.name, second.name)

    def add_role(label: str, success: str, ours: Role, theirs: Role) -> None:
        table.add_row(f"{label}, hands", f"{ours.hands:,}", f"{theirs.hands:,}")
        table.add_row(f"  contracts {success}", str(ours.success), str(theirs.success))
        table.add_row("  net points a hand", str(ours.net_points), str(theirs.net_points))

    add_role("As declarer", "made", first.declaring, second.declaring)
    add_role("As defender", "set", first.defending, second.defending)
    return table


def _contracts(team: TeamResult) -> Table:
    # Long counts go on two lines, or a terminal of 80 columns would break them between digits.
    is_long = any(contracts.bid >= 1000 for contracts in team.contracts.values())
    slash = "/\n" if is_long else "/"

    def cell(*names: str) -> str:
        bid, made = Contracts.total([team.contracts[name] for name in names if name in team.contracts])
        return f"{made}{slash}{bid}" if bid else "·"

    table = grid("", *[str(level) for level in _LEVELS], "all")
    for strain, symbol in zip(STRAIN_NAMES, [*SUIT_SYMBOLS, "NT"], strict=True):
        names = [f"{level}{strain}" for level in _LEVELS]
        table.add_row(symbol, *[cell(name) for name in names], cell(*names))
    no_levels = ["" for _ in _LEVELS]
    for name in ("MIS", "OMIS"):
        if name in team.contracts:
            table.add_row(pretty(name), *no_levels, cell(name))
    return table


def _timing(result: Result) -> list[Text]:
    each = ", ".join(f"{timing.agent} {wording.duration(timing.seconds_per_decision)}" for timing in result.timing)
    pace = len(result.hands) / result.seconds
    speed = f"{pace:,.0f}" if pace >= 10 else f"{pace:.2g}"
    return [
        Text(f"Time a decision: {each}"),
        Text(f"In all: {wording.duration(result.seconds)}, {speed} hands a second"),
    ]


def _cross_table_cell(league: League, team: int, other: int) -> str:
    if team == other:
        return ""
    return _narrow(wording.pairing(league, team, other))


def _narrow(figure: str) -> str:
    """Put a win rate's interval under it, in few characters, so that a column stays narrow."""
    return figure.replace(" (", "\n(").replace(" to ", "–")


def _phases(diagnosis: Diagnosis) -> Table:
    table = grid("Phase", "Points a hand lost", "Tricks given away", f"By {diagnosis.reference}")
    for phase, cost in diagnosis.costs.items():
        tricks = [estimate.to_text(2).removeprefix("+") for estimate in diagnosis.given_away.get(phase, ())]
        table.add_row(phase, str(cost), *tricks)
    return table


def _decisions(mistakes: list[Mistake]) -> Table:
    table = grid("Costliest decisions", "Seat", "Holding", "Chose", "Better", "Points lost")
    for mistake in mistakes:
        view = mistake.record.replay().view()
        holding = " ".join(pretty(card) for card in view.hand)
        chose = pretty(mistake.move)
        better = pretty(mistake.better)
        table.add_row(mistake.phase, SEAT_NAMES[view.seat], holding, chose, better, mistake.cost.to_text(0))
    return table


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def _provenance(digests: dict[str, str]) -> list[Text]:
    lines = [Text(f"{name} has SHA-256 {digest[:16]}...") for name, digest in digests.items()]
    return [*lines, Text(f"Played by {wording.this_build()}")]
