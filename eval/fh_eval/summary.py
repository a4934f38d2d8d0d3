"""Results as the terminal shows them."""

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from fh_env.core.bids import LOWEST_LEVEL
from fh_env.core.cards import HAND_SIZE
from fh_env.notation.names import STRAIN_NAMES, SUIT_SYMBOLS, pretty
from fh_eval.arena.results import Contracts, Result, TeamResult
from fh_eval.leagues.round_robin import League
from fh_eval.wording import (
    NOT_SIGNIFICANT,
    duration,
    lead,
    league_extent,
    league_measure,
    pairing,
    percent,
    points,
    rules_name,
    units,
    unrated,
    verdict,
)

_LEVELS = range(LOWEST_LEVEL, HAND_SIZE + 1)


def summarise(result: Result) -> RenderableType:
    finding = Text(verdict(result), "bold" if result.significant else "bold yellow")
    contracts = [_contracts(team) for team in result.teams if team.contracts]
    return Group(
        *_heading(result),
        "",
        _headline(result),
        "",
        finding,
        "",
        _roles(result),
        *contracts,
        *_counts(result),
        _timing(result),
    )


def summarise_league(league: League) -> RenderableType:
    standings = grid("", f"Rating, {league.unit}", "Lead over the next")
    cross = grid(league_measure(league), *(str(place) for place in range(1, len(league.names) + 1)))
    for place, standing in enumerate(league.standings, 1):
        team, name = standing.team, standing.name
        standings.add_row(f"{place} {name}", points(standing.rating), lead(standing))
        cells = ("" if other.team == team else pairing(league, team, other.team) for other in league.standings)
        cross.add_row(f"{place} {name}", *cells)
    footnote = f"± is a 95% interval. {NOT_SIGNIFICANT} marks a difference that is not significant."
    heading = Text(league_extent(league), "bold"), *_files(league.digests)
    return Group(*heading, "", standings, "", cross, "", footnote, *map(Text, unrated(league)))


def grid(*headings: str) -> Table:
    """A plain table with labels on the left and figures on the right. Long names fold and are never cut."""
    columns = [Column(Text(heading), justify="right", overflow="fold") for heading in headings]
    columns[0].justify = "left"
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)


def _heading(result: Result) -> list[Text]:
    contest = result.contest
    first, second = (team.name for team in contest.teams)
    alone = " alone" if contest.rules.sides == 3 else ""
    extent = units(result.deals, contest.rules, result.in_matches)
    lines = [
        Text(f"{first}{alone} against {second}", "bold"),
        Text(f"{extent} ({len(result.hands):,} hands), {contest.deals}, {rules_name(contest.rules)}"),
    ]
    lines += _files(contest.digests)
    if result.deals < result.requested:
        lines.append(Text(f"Stopped early: these are the first {result.deals:,} of {result.requested:,}.", "yellow"))
    return lines


def _files(digests: dict[str, str]) -> list[Text]:
    return [Text(f"{name} is the file with SHA-256 {digest[:16]}...") for name, digest in digests.items()]


def _headline(result: Result) -> Table:
    table, tally = Table.grid(padding=(0, 2)), result.tally
    if result.win_rate:
        even = f"; an equal player wins {result.par:.1%}" if result.contest.rules.sides == 3 else ""
        table.add_row("Matches won", Text.assemble((percent(result.win_rate), "bold"), even))
    table.add_row("Net points a hand", Text.assemble((points(result.margin), "bold"), " (95% interval)"))
    table.add_row("Ahead, level, behind", ", ".join(f"{count:,} ({count / result.deals:.1%})" for count in tally))
    table.add_row("Ahead when decided", percent(tally.share_ahead))
    table.add_row("Hands thrown in", percent(result.thrown_in))
    if result.truncated:
        table.add_row("Matches cut off", f"{result.truncated:,} at {result.contest.max_hands} hands, counted as drawn")
    return table


def _roles(result: Result) -> RenderableType:
    table = grid("", *(team.name for team in result.teams))
    for label, success, roles in (
        ("As declarer", "made", [team.declaring for team in result.teams]),
        ("As defender", "set", [team.defending for team in result.teams]),
    ):
        table.add_row(f"{label}, hands", *(f"{role.hands:,}" for role in roles))
        table.add_row(f"  contracts {success}", *(percent(role.success) for role in roles))
        table.add_row("  net points a hand", *(points(role.net_points) for role in roles))
    return Group(table, "")


def _contracts(team: TeamResult) -> RenderableType:
    def cell(*names: str) -> str:
        bid, made = Contracts.total([team.contracts[name] for name in names if name in team.contracts])
        return f"{made}/{bid}" if bid else "·"

    table = grid("", *map(str, _LEVELS), "all")
    for strain, symbol in zip(STRAIN_NAMES, [*SUIT_SYMBOLS, "NT"], strict=True):
        names = [f"{level}{strain}" for level in _LEVELS]
        table.add_row(symbol, *map(cell, names), cell(*names))
    for name in ("MIS", "OMIS"):
        if name in team.contracts:
            table.add_row(pretty(name), *[""] * len(_LEVELS), cell(name))
    return Group(Text(f"Contracts made/bid by {team.name}", "bold"), table, "")


def _counts(result: Result) -> list[Text]:
    return [
        Text(f"{agent}: {', '.join(f'{name} {count:,}' for name, count in counts.items())}")
        for agent, counts in result.counts.items()
    ]


def _timing(result: Result) -> Text:
    each = ", ".join(f"{timing.agent} {duration(timing.seconds_per_decision)}" for timing in result.timing)
    pace = len(result.hands) / result.seconds
    speed = f"{pace:,.0f}" if pace >= 10 else f"{pace:.2g}"
    return Text(f"Time a decision: {each}\nIn all: {duration(result.seconds)}, {speed} hands a second")
