"""A league as one HTML file."""

import math
import string
from xml.etree.ElementTree import Element

from fh_eval import wording
from fh_eval.arena.results import Contracts
from fh_eval.leagues.standings import League, Standing, Style
from fh_eval.pages import page, row, section, signed_cell, tag

_STRAINS = {"S": "♠", "C": "♣", "D": "♦", "H": "♥", "NT": "no-trumps", "MIS": "misère", "OMIS": "open misère"}
_MOST_TICKS = 7
_NARROWEST_LABELLED = 0.08  # The least share of a bar that has room for its figure.


def report(league: League) -> bytes:
    """Return a league's ratings, cross-table and bidding as an HTML page in UTF-8."""
    unrated = [tag("p", line) for line in wording.unrated(league)]
    content = [_ratings(league), _cross_table(league), _bidding(league), *unrated]
    return page("Five Hundred league", wording.league_extent(league), content, league.digests)


def _ratings(league: League) -> Element:
    ticks = _ticks([end for standing in league.standings for end in standing.rating if math.isfinite(end)])
    labels = [tag("text", f"{tick:g}", x=_across(tick, ticks), y="75%") for tick in ticks]
    axis = tag("svg", *labels, aria_hidden="true")
    rows = [
        row(
            standing.name,
            tag("td", str(standing.rating)),
            tag("td", _plotted(standing, ticks), class_="plot"),
            tag("td", wording.lead(standing)),
        )
        for standing in league.standings
    ]
    note = (
        f"In {league.unit}, from the average of this field. "
        f"{wording.NOT_SIGNIFICANT} marks a difference that is not significant."
    )
    return section("Ratings", note, ["", "Rating", axis, "Lead over the next"], rows)


def _plotted(standing: Standing, ticks: list[float]) -> Element:
    plot = tag("svg", aria_hidden="true")
    for tick in ticks:
        x = _across(tick, ticks)
        plot.append(tag("line", x1=x, x2=x, y1="0", y2="100%", class_="zero" if tick == 0 else "tick"))
    mean, low, high = (_across(figure, ticks) for figure in standing.rating)
    plot.append(tag("line", x1=low, x2=high, y1="50%", y2="50%", class_="interval"))
    plot.append(tag("circle", cx=mean, cy="50%", r="3.5"))
    return plot


def _across(rating: float, ticks: list[float]) -> str:
    """Say how far along the axis a rating lies, as a percentage."""
    share = (rating - ticks[0]) / (ticks[-1] - ticks[0])
    return f"{min(max(share, 0), 1):.2%}"


def _ticks(values: list[float]) -> list[float]:
    """Return round numbers, evenly spaced, that span `values` and zero."""
    low = min(*values, -1)
    high = max(*values, 1)
    least_step = (high - low) / (_MOST_TICKS - 1)
    magnitude = 10 ** math.floor(math.log10(least_step))
    step = min(size * magnitude for size in (1, 2, 5, 10) if size * magnitude >= least_step)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _cross_table(league: League) -> Element:
    teams = [standing.team for standing in league.standings]
    even = league.sample.par if league.sample.in_matches else 0
    found = {(team, other): league.between(team, other) for team in teams for other in teams if team != other}
    widest_edge = max(abs(estimate.mean - even) for estimate, _ in found.values())

    def cell(team: int, other: int) -> Element:
        if team == other:
            return tag("td", class_="self")
        estimate, significant = found[team, other]
        return signed_cell(wording.pairing(league, team, other), estimate.mean - even, widest_edge, significant)

    rows = [row(standing.name, *[cell(standing.team, other) for other in teams]) for standing in league.standings]
    note = f"{wording.league_measure(league)}: the team in the row against the team in the column."
    return section("Cross-table", note, ["", *[league.names[team] for team in teams]], rows)


def _bidding(league: League) -> Element:
    rows = []
    for standing in league.standings:
        style = league.style(standing.team)
        bid, made = style.total
        declares = tag("td", f"{bid / style.hands:.1%}")
        makes = tag("td", f"{made / bid:.1%}" if bid else "–")
        pace = tag("td", wording.duration(style.seconds_per_decision))
        rows.append(row(standing.name, declares, makes, tag("td", _strain_bar(style)), pace))
    key = tag("div", *[tag("span", label, class_=strain) for strain, label in _STRAINS.items()], class_="key")
    note = "Over all of a team's pairings. The bar divides its contracts by strain."
    return section("Bidding", note, ["", "Declares", "Makes", key, "Time a decision"], rows)


def _strain_bar(style: Style) -> Element:
    bar = tag("div", class_="bar")
    for strain, label in _STRAINS.items():
        at_each_level = [counts for name, counts in style.contracts.items() if name.lstrip(string.digits) == strain]
        bid, made = Contracts.total(at_each_level)
        if bid:
            share = bid / style.total.bid
            figure = f"{share:.0%}" if share >= _NARROWEST_LABELLED else ""
            title = f"{label}: made {made:,} of {bid:,}"
            bar.append(tag("span", figure, class_=strain, style=f"width: {share:.2%}", title=title))
    return bar
