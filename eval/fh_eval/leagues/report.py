"""A league as one HTML file that needs no other, and no script.

The page is built as a tree of elements and never by pasting strings, so an agent's name can only be text.
"""

import math
import string
from importlib import resources
from xml.etree.ElementTree import Element, tostring

from fh_eval import wording
from fh_eval.arena.results import Contracts
from fh_eval.leagues.standings import League, Standing, Style

_TITLE = "Five Hundred league"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STRAINS = {"S": "♠", "C": "♣", "D": "♦", "H": "♥", "NT": "no-trumps", "MIS": "misère", "OMIS": "open misère"}
_MOST_TICKS = 7
_NARROWEST_LABELLED = 0.08  # The least share of a bar that has room for its figure.


def report(league: League) -> bytes:
    """Return a league's ratings, cross-table and bidding as an HTML page in UTF-8."""
    style = resources.files("fh_eval.leagues").joinpath("report.css").read_text(encoding="utf-8")
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        _tag("title", _TITLE),
        _tag("style", style),
    )
    notes = wording.unrated(league)
    notes += [f"{name} has SHA-256 {digest}" for name, digest in league.digests.items()]
    body = _tag(
        "body",
        _tag("h1", _TITLE),
        _tag("p", wording.league_extent(league)),
        _ratings(league),
        _cross_table(league),
        _bidding(league),
        *[_tag("p", note) for note in notes],
        _tag("footer", f"± is a 95% interval, taken over deals. Played in duplicate by {wording.this_build()}."),
    )
    page = _tag("html", head, body, lang="en")
    return b"<!DOCTYPE html>\n" + tostring(page, "utf-8", "html") + b"\n"


def _tag(kind: str, /, *content: Element | str, **attributes: str) -> Element:
    """Make an element, with any text first. `class_` and `http_equiv` stand for `class` and `http-equiv`."""
    element = Element(kind, {name.strip("_").replace("_", "-"): value for name, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def _section(title: str, note: str, headings: list[Element | str], rows: list[Element]) -> Element:
    header = _tag("tr", *[_tag("th", heading, scope="col") for heading in headings])
    table = _tag("table", _tag("thead", header), _tag("tbody", *rows))
    return _tag("section", _tag("h2", title), _tag("p", note), _tag("div", table, class_="scroll"))


def _row(standing: Standing, *cells: Element) -> Element:
    return _tag("tr", _tag("th", standing.name, scope="row"), *cells)


def _ratings(league: League) -> Element:
    ticks = _ticks([end for standing in league.standings for end in standing.rating if math.isfinite(end)])
    labels = [_tag("text", f"{tick:g}", x=_across(tick, ticks), y="75%") for tick in ticks]
    axis = _tag("svg", *labels, aria_hidden="true")
    rows = [
        _row(
            standing,
            _tag("td", str(standing.rating)),
            _tag("td", _plotted(standing, ticks), class_="plot"),
            _tag("td", wording.lead(standing)),
        )
        for standing in league.standings
    ]
    note = (
        f"In {league.unit}, from the average of this field. "
        f"{wording.NOT_SIGNIFICANT} marks a difference that is not significant."
    )
    return _section("Ratings", note, ["", "Rating", axis, "Lead over the next"], rows)


def _plotted(standing: Standing, ticks: list[float]) -> Element:
    plot = _tag("svg", aria_hidden="true")
    for tick in ticks:
        x = _across(tick, ticks)
        plot.append(_tag("line", x1=x, x2=x, y1="0", y2="100%", class_="zero" if tick == 0 else "tick"))
    mean, low, high = (_across(figure, ticks) for figure in standing.rating)
    plot.append(_tag("line", x1=low, x2=high, y1="50%", y2="50%", class_="interval"))
    plot.append(_tag("circle", cx=mean, cy="50%", r="3.5"))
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
            return _tag("td", class_="self")
        estimate, significant = found[team, other]
        text = wording.pairing(league, team, other)
        if not significant:
            return _tag("td", text, class_="unsure")
        edge = estimate.mean - even
        depth = 10 + 40 * math.sqrt(abs(edge) / widest_edge)
        return _tag("td", text, class_="ahead" if edge > 0 else "behind", style=f"--depth: {depth:.0f}%")

    rows = [_row(standing, *[cell(standing.team, other) for other in teams]) for standing in league.standings]
    note = f"{wording.league_measure(league)}: the team in the row against the team in the column."
    return _section("Cross-table", note, ["", *[league.names[team] for team in teams]], rows)


def _bidding(league: League) -> Element:
    rows = []
    for standing in league.standings:
        style = league.style(standing.team)
        bid, made = style.total
        declares = _tag("td", f"{bid / style.hands:.1%}")
        makes = _tag("td", f"{made / bid:.1%}" if bid else "–")
        pace = _tag("td", wording.duration(style.seconds_per_decision))
        rows.append(_row(standing, declares, makes, _tag("td", _strain_bar(style)), pace))
    key = _tag("div", *[_tag("span", label, class_=strain) for strain, label in _STRAINS.items()], class_="key")
    note = "Over all of a team's pairings. The bar divides its contracts by strain."
    return _section("Bidding", note, ["", "Declares", "Makes", key, "Time a decision"], rows)


def _strain_bar(style: Style) -> Element:
    bar = _tag("div", class_="bar")
    for strain, label in _STRAINS.items():
        at_each_level = [counts for name, counts in style.contracts.items() if name.lstrip(string.digits) == strain]
        bid, made = Contracts.total(at_each_level)
        if bid:
            share = bid / style.total.bid
            figure = f"{share:.0%}" if share >= _NARROWEST_LABELLED else ""
            title = f"{label}: made {made:,} of {bid:,}"
            bar.append(_tag("span", figure, class_=strain, style=f"width: {share:.2%}", title=title))
    return bar
