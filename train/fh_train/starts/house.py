"""The mix of house options that a run's hands are dealt under."""

import contextlib
import functools
from collections.abc import Iterable
from typing import Any

from fh_env import Rules, RulesError

Options = dict[str, Any]

_TRICKSTER = {"misere_any_time": True, "stop": False, "must_bid_to_win": False}
_BIDDING_AFTER_A_PASS = {"final_pass": False, "passes_to_end": 3}

# Tables that many people play at, each with its weight. All use the Australian pack.
WELL_KNOWN: list[tuple[Options, int]] = [
    (_TRICKSTER | {"one_round": True, "inkles": True}, 4),  # Trickster Cards, with no option changed.
    (_TRICKSTER, 1),
    (_TRICKSTER | _BIDDING_AFTER_A_PASS, 1),
    (_BIDDING_AFTER_A_PASS, 1),
    ({"open_misere_over": 8}, 1),
    ({"open_misere_value": 330}, 1),
    ({"discard_credit": 2}, 1),
    ({"discard_credit": 3}, 1),
]

_SWITCHES = (
    "misere_any_time",
    "misere_by_value",
    "late_exposure",
    "misere_defenders_score",
    "joker_free",
    "joker_leads_new_suit",
    "joker_forced_in_misere",
    "slam",
    "stop",
    "last_raise",
    "one_round",
    "inkles",
    "misere",
    "open_misere",
    "final_pass",
    "must_bid_to_win",
)
_NUMBERS = {
    "discard_credit": (1, 2, 3),
    "open_misere_over": (7, 8, 9),
    "open_misere_value": (330, 430, 520),
    "passes_to_end": (3,),
    "target": (200, 300, 1000),
}
# What else must change where an option cannot change alone. The first of these that makes sound rules is taken.
_ENABLERS: tuple[Options, ...] = (
    {},
    {"stop": False},
    {"must_bid_to_win": True},
    {"inkles": False},
    {"one_round": True},
    {"final_pass": True},
    _BIDDING_AFTER_A_PASS,
    {"misere_any_time": False},
    {"final_pass": True, "one_round": True},
    _BIDDING_AFTER_A_PASS | {"one_round": False, "inkles": False},
)


@functools.cache
def house_mix(preset: str, share: float) -> dict[Rules, float]:
    """The chance of each set of rules, when a share of the hands have house options and the rest the preset itself.

    Half of that share goes to the well-known tables, if the preset has any. The rest is spread evenly over the
    tables that change a single option.
    """
    if not share:
        return {Rules.of(preset): 1.0}
    groups = [dict.fromkeys(_single_changes(Rules.of(preset)), 1)]
    if preset == "australian":
        groups.append({Rules.of(preset, **options): weight for options, weight in WELL_KNOWN})
    mix = {Rules.of(preset): 1 - share}
    for group in groups:
        for rules, weight in group.items():
            mix[rules] = mix.get(rules, 0) + share / len(groups) * weight / sum(group.values())
    return mix


def options_in(tables: Iterable[Rules]) -> dict[str, list[Any]]:
    """For each option that any of these tables changes from the preset, the values that it is changed to."""
    values: dict[str, set[Any]] = {}
    for rules in tables:
        for name, value in rules.house_options.items():
            values.setdefault(name, set()).add(value)
    return {name: sorted(values[name]) for name in sorted(values)}


def _single_changes(preset: Rules) -> list[Rules]:
    changes: list[Options] = [{name: not getattr(preset, name)} for name in _SWITCHES]
    changes += [{name: value} for name, values in _NUMBERS.items() for value in values]
    changes.append({"misere": False, "open_misere": False, "misere_any_time": False})
    changes.append({"misere": False, "open_misere": False, "final_pass": False})
    tables = []
    for change in changes:
        for enabler in _ENABLERS:
            with contextlib.suppress(RulesError):
                tables.append(Rules.of(preset, **enabler | change))
                break
    return [rules for rules in tables if rules != preset]
