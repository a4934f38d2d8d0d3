"""A cross-play as one HTML file, with its matrix as a heat map."""

import statistics
from xml.etree.ElementTree import Element

from fh_env.support.estimate import Estimate
from fh_eval import wording
from fh_eval.pages import page, row, section, signed_cell, tag
from fh_eval.partnerships.matrix import CrossPlay

_PALEST = 4  # Percentages of the full colour.
_DEEPEST = 64
_FEWEST_ERRORS_ACROSS = 4  # The scale spans at least so many intervals' errors, so that noise makes no pattern.


def report(played: CrossPlay) -> bytes:
    """Return a cross-play's headline figures and heat maps as an HTML page in UTF-8."""
    figures = tag("dl", class_="figures")
    for label, figure in wording.crossplay_figures(played).items():
        figures.append(tag("div", tag("dt", label), tag("dd", figure)))
    content = [figures, _heat_map(played), _gaps(played)]
    return page("Five Hundred cross-play", wording.crossplay_extent(played), content, played.digests)


def _heat_map(played: CrossPlay) -> Element:
    estimates = [estimate for estimates in played.matrix for estimate in estimates]
    lowest = min(estimate.mean for estimate in estimates)
    highest = max(estimate.mean for estimate in estimates)
    usual_error = statistics.median(estimate.error for estimate in estimates)
    span = max(highest - lowest, _FEWEST_ERRORS_ACROSS * usual_error, 1e-9)

    def cell(estimate: Estimate, is_self_play: bool) -> Element:
        heat = 0.5 + (estimate.mean - (lowest + highest) / 2) / span
        depth = _PALEST + (_DEEPEST - _PALEST) * heat
        kind = "ahead diagonal" if is_self_play else "ahead"
        return tag("td", str(estimate), class_=kind, style=f"--depth: {depth:.0f}%")

    rows = []
    for agent, name in enumerate(played.names):
        cells = [cell(estimate, partner == agent) for partner, estimate in enumerate(played.matrix[agent])]
        rows.append(row(name, *cells))
    note = (
        f"{wording.measure(played.sample)}, with the row and the column as partners in both seatings. "
        "A deeper blue is a better result, and self-play is outlined."
    )
    return section("Partnerships", note, ["", *played.names], rows, "heat")


def _gaps(played: CrossPlay) -> Element:
    agents = range(len(played.names))
    gaps = {(agent, partner): played.gap_between(agent, partner) for agent in agents for partner in agents}
    widest = max(abs(gap.mean) for gap, _ in gaps.values())

    def cell(agent: int, partner: int) -> Element:
        if agent == partner:
            return tag("td", class_="self")
        gap, significant = gaps[agent, partner]
        text = wording.marked(wording.difference(gap, played.sample), significant)
        return signed_cell(text, -gap.mean, widest, significant)

    rows = [row(name, *[cell(agent, partner) for partner in agents]) for agent, name in enumerate(played.names)]
    note = (
        "The mean of the two agents' self-play, less their result together. Orange pairs do worse together. "
        f"{wording.NOT_SIGNIFICANT} marks a difference that is not significant. "
        "Each pair is tested alone, so one in twenty may seem to differ by chance."
    )
    return section("Self-play less cross-play", note, ["", *played.names], rows, "heat")
