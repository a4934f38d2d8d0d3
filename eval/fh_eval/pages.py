"""The parts of a report, which is one HTML file that needs no other, and no script.

A page is built as a tree of elements and never by pasting strings, so an agent's name can only be text.
"""

import math
from collections.abc import Sequence
from importlib import resources
from xml.etree.ElementTree import Element, tostring

from fh_eval import wording

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page(title: str, extent: str, content: Sequence[Element], digests: dict[str, str]) -> bytes:
    """Return a whole page in UTF-8. It ends by naming every network that played, and the version of fh-env."""
    style = resources.files("fh_eval").joinpath("pages.css").read_text(encoding="utf-8")
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("style", style),
    )
    networks = [tag("p", f"{name} has SHA-256 {digest}") for name, digest in digests.items()]
    method = tag("p", f"± is a 95% interval, taken over deals. Played in duplicate by {wording.this_build()}.")
    body = tag("body", tag("h1", title), tag("p", extent), *content, tag("footer", *networks, method))
    return b"<!DOCTYPE html>\n" + tostring(tag("html", head, body, lang="en"), "utf-8", "html") + b"\n"


def tag(kind: str, /, *content: Element | str, **attributes: str) -> Element:
    """Make an element, with any text first. `class_` and `http_equiv` stand for `class` and `http-equiv`."""
    element = Element(kind, {name.strip("_").replace("_", "-"): value for name, value in attributes.items()})
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def section(
    title: str, note: str, headings: Sequence[Element | str], rows: Sequence[Element], kind: str = "plain"
) -> Element:
    """Make a table under a title and a note. `kind` is the table's class."""
    header = tag("tr", *[tag("th", heading, scope="col") for heading in headings])
    table = tag("table", tag("thead", header), tag("tbody", *rows), class_=kind)
    return tag("section", tag("h2", title), tag("p", note), tag("div", table, class_="scroll"))


def row(name: str, *cells: Element) -> Element:
    """Make a table's row, headed by a name."""
    return tag("tr", tag("th", name, scope="row"), *cells)


def signed_cell(text: str, edge: float, widest_edge: float, significant: bool) -> Element:
    """Make a cell that is blue for a significant edge above zero and orange for one below, deeper as that is wider."""
    if not significant:
        return tag("td", text, class_="unsure")
    depth = 10 + 40 * math.sqrt(abs(edge) / widest_edge)
    return tag("td", text, class_="ahead" if edge > 0 else "behind", style=f"--depth: {depth:.0f}%")
