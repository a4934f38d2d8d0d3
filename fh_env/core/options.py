"""A table's house options as bits, for a network that plays under more than one set of rules.

They are an input apart from the observation. Each says what is in force, and not how that differs from the preset.
"""

import numpy as np
from numpy.typing import NDArray

from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import Table, Tables

RULES_FEATURES = (
    "final_pass",
    "one_round",
    "inkles",
    "last_raise",
    "misere",
    "open_misere",
    "misere_any_time",
    "misere_by_value",
    "late_exposure",
    "misere_defenders_score",
    "joker_free",
    "joker_leads_new_suit",
    "joker_forced_in_misere",
    "slam",
    "stop",
    "must_bid_to_win",
    "passes_to_end >= 3",
    "discard_credit >= 1",
    "discard_credit >= 2",
    "discard_credit >= 3",
    "open_misere_over >= 7",
    "open_misere_over >= 8",
    "open_misere_over >= 9",
    "open_misere_value <= 370",
    "open_misere_value <= 470",
    "open_misere_value > 500",
    "target <= 250",
    "target < 500",
    "target > 500",
    "target >= 1000",
)
"""What each bit of a network's `rules` input says, as a condition on the fields of `Rules`."""

RULES_SIZE = len(RULES_FEATURES)


@kernel
def write_options(table: Table, out: NDArray[np.int8]) -> None:
    """Write the bits that `RULES_FEATURES` lists, in its order."""
    rules = table.rules
    bits = (
        rules.final_pass,
        rules.one_round,
        rules.inkles,
        rules.last_raise,
        rules.misere,
        rules.open_misere,
        rules.misere_any_time,
        rules.misere_by_value,
        rules.late_exposure,
        rules.misere_defenders_score,
        rules.joker_free,
        rules.joker_leads_new_suit,
        rules.joker_forced_in_misere,
        rules.slam,
        rules.stop,
        rules.must_bid_to_win,
        rules.passes_to_end >= 3,
        rules.discard_credit >= 1,
        rules.discard_credit >= 2,
        rules.discard_credit >= 3,
        rules.open_misere_over >= 7,
        rules.open_misere_over >= 8,
        rules.open_misere_over >= 9,
        rules.open_misere_value <= 370,
        rules.open_misere_value <= 470,
        rules.open_misere_value > 500,
        rules.target <= 250,
        rules.target < 500,
        rules.target > 500,
        rules.target >= 1000,
    )
    for i in range(RULES_SIZE):
        out[i] = bits[i]


@large_kernel
def options_of(tables: Tables) -> NDArray[np.int8]:
    """Return the `rules` input for each table, as `[n, RULES_SIZE]`."""
    options = np.empty((len(tables), RULES_SIZE), np.int8)
    for n in range(len(tables)):
        write_options(tables[n], options[n])
    return options
