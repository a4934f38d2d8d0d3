"""Write the tables of measured figures into the README and the docs, from agents/fh_agents/results.toml.

    python -m tools.write_tables

A page asks for a table with a line `<!-- table: NAME -->`, and a later line `<!-- end of table -->`.
"""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from fh_agents import results
from fh_agents.catalogue import BUILT_IN, NEWEST
from fh_agents.search.equity import STEPS, equity_table
from fh_env import FhError, Rules
from fh_env.commands.main import explaining_errors
from fh_env.support.files import write_atomically

ROOT = Path(__file__).parent.parent

_START = re.compile(r"^<!-- table: (.*) -->\n", re.MULTILINE)
_END = "<!-- end of table -->"
_SCORES_SHOWN = (-400, -200, 0, 200, 400)


def pages() -> list[Path]:
    """List the pages that may ask for tables."""
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def tables_in(text: str) -> list[str]:
    """List the names of the tables that a page asks for."""
    return _START.findall(text)


def with_current_tables(text: str) -> str:
    """Return a page with each of its tables written afresh."""
    written, *parts = _START.split(text)
    for name, rest in zip(parts[::2], parts[1::2], strict=True):
        if name not in TABLES:
            raise FhError(f"there is no table called {name!r}: choose from {', '.join(TABLES)}")
        if _END not in rest:
            raise FhError(f"the table {name} needs a line {_END} after it")
        written += f"<!-- table: {name} -->\n{TABLES[name]()}\n{rest[rest.index(_END) :]}"
    return written


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(headings)} |", "|" + "---|" * len(headings)]
    lines += [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(lines) + "\n"


def _code(name: str) -> str:
    return f"`{name}`"


def _number(value: float, form: str) -> str:
    return format(value, form).replace("-", "−")


def _margin(margin: float, error: float) -> str:
    return f"{_number(margin, '+.1f')} ± {error:.1f}"


def _share(row: dict[str, Any], key: str) -> str:
    return f"{row[key]:.1f}% ({row['low']:.1f} to {row['high']:.1f})"


def _opponent(name: str) -> str:
    """Name a built-in agent for a reader who has not met versions."""
    plain_name = name.rpartition("-v")[0]
    if NEWEST[plain_name] == name:
        return _code(plain_name)
    return f"{_code(name)}, an earlier network"


def _headline() -> str:
    rows = []
    for plain_name, name in NEWEST.items():
        margin = results.headline(name)
        figures = ["", "", ""]
        if margin:
            figures = [_opponent(margin.against), _margin(margin.margin, margin.error), f"{margin.deals:,}"]
        rows.append([_code(plain_name), BUILT_IN[name].about, *figures])
    return _table(["Agent", "What it is", "Against", "Points a hand, with 95% interval", "Deals"], rows)


def _margins(group: str) -> str:
    rows = [
        [_code(row.agent), _code(row.against), _code(row.rules), _margin(row.margin, row.error), f"{row.deals:,}"]
        for row in results.margins(group)
    ]
    return _table(["Agent", "Against", "Rules", "Points a hand", "Deals"], rows)


def _matches() -> str:
    rows = [
        [_code(row["agent"]), _code(row["against"]), _share(row, "won"), f"{row['pairs']:,}"]
        for row in results.recorded()["matches"]
    ]
    return _table(["Agent", "Against", "Matches won", "Pairs of matches"], rows)


def _contracts_made() -> str:
    rows = [[_code(row["rules"]), _share(row, "made"), f"{row['deals']:,}"] for row in results.recorded()["contracts"]]
    return _table(["Rules", "Contracts made", "Deals"], rows)


def _setting_lines() -> str:
    rows = [
        [_code(row["agent"]), _share(row, "set"), f"{row['hands']:,}"] for row in results.recorded()["setting_lines"]
    ]
    return _table(["Defenders", "Set", "Hands"], rows)


def _calibration() -> str:
    rows = []
    for row in results.recorded()["calibration"]:
        figures = [_margin(*figure) for figure in row["excess"]]
        rows.append([_code(row["rules"]), _code(row["agent"]), row["role"].capitalize(), *figures, str(row["n"])])
    return _table(["Rules", "Players", "Role", "In the auction", "Trick 1", "Trick 4", "Forecasts for each"], rows)


def _attacks() -> str:
    rows = []
    for row in results.recorded()["attacks"]:
        margin = _margin(row["margin"], row["error"])
        rows.append([_code(row["against"]), _code(row["init"]), f"{row['core_hours']:g}", margin, f"{row['deals']:,}"])
    return _table(["Opponent", "The attacker starts as", "Core-hours", "The attacker's margin", "Deals"], rows)


def _learners() -> str:
    rows = []
    for row in results.recorded()["learners"]:
        if len(row["margins"]) == 1:
            margin = _margin(row["margins"][0], row["error"])
        else:
            lowest, highest = (_number(margin, "+.1f") for margin in row["margins"])
            margin = f"{lowest} to {highest} over three seeds, each within ±{row['error']:g}"
        rows.append([row["method"], margin, str(row["minutes"])])
    return _table(["Method", "Points a hand", "Minutes"], rows)


def _stages() -> str:
    rows = []
    for row in results.recorded()["stages"]:
        margins = [_margin(*margin) for margin in row["margins"]]
        rows.append(
            [_code(row["name"]), f"{row['hands']:,}", f"{row['core_hours']:.1f}", *margins, f"{row['deals']:,}"]
        )
    tables = ["`australian`", "Trickster's default", "`discard_credit=2`"]
    return _table(["Stage", "Hands", "Core-hours so far", *tables, "Deals"], rows)


def _equity() -> str:
    places = {score: STEPS + STEPS * score // Rules().target for score in _SCORES_SHOWN}
    rows = []
    for ours in _SCORES_SHOWN:
        chances = [equity_table()[places[ours], places[theirs]] for theirs in _SCORES_SHOWN]
        rows.append([f"**{_number(ours, 'd')}**", *(f"{chance:.0%}" for chance in chances)])
    return _table(["", *(_number(theirs, "d") for theirs in _SCORES_SHOWN)], rows)


TABLES: dict[str, Callable[[], str]] = {
    "headline": _headline,
    **{f"margins of {group}": functools.partial(_margins, group) for group in results.recorded()["margins"]},
    "matches": _matches,
    "contracts made": _contracts_made,
    "setting lines": _setting_lines,
    "calibration": _calibration,
    "attacks": _attacks,
    "learners": _learners,
    "stages": _stages,
    "equity": _equity,
}


def main() -> None:
    """Bring the tables of the README and the docs up to date."""
    for page in pages():
        text = page.read_text(encoding="utf-8")
        current = with_current_tables(text)
        if current != text:
            write_atomically(page, current)
            print(f"Wrote {page.relative_to(ROOT)}")


if __name__ == "__main__":
    with explaining_errors():
        typer.run(main)
