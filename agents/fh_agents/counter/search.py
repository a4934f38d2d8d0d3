"""One decision of `counter`: a race between its options over the same layouts."""

import math

import numpy as np
from numpy.typing import NDArray

from fh_agents.club.bot import club_action_without
from fh_agents.counter.layouts import BATCH, deal_layouts, study
from fh_agents.counter.options import options
from fh_agents.counter.playouts import (
    NOT_PLAYED,
    defends_open_misere,
    new_results,
    stake_in_search,
    worth_of_auction,
    worth_of_play,
)
from fh_agents.exact import new_workspace
from fh_env.core.bits import count, has, lowest, nth
from fh_env.core.chance import draw
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.sampling import count_ways
from fh_env.core.table import AUCTION, TABLE, Rng, Table, copy_into, side_of
from fh_env.core.turn import apply, first_choice

# In standard errors of the difference between two options:
BEATEN = 2.0  # this far behind the leader, an option leaves the race;
DOUBT = 0.5  # and it must finish this far ahead of `club`'s move to be made instead.

Worths = NDArray[np.float64]  # [option, layout]


@large_kernel
def counter_action(view: Table, seed: int, samples: int, barred: int) -> int:
    first = first_choice(view)
    usual = club_action_without(view, barred) - first
    field = options(view, barred, usual)
    if count(field) == 1:
        return first + usual
    rng, ways = _stream(view, seed), count_ways(view)
    layouts, trial, results = np.empty(BATCH, TABLE), np.empty(1, TABLE)[0], new_results()
    evidence, side = study(view, ways, rng, layouts), side_of(view, view.to_act)
    stake = stake_in_search(view)
    space = new_workspace(14 if stake else 0)
    # A setting line is all or nothing, and may show in only a few layouts.
    fewest = BATCH * (6 if defends_open_misere(view) else 2)
    worths = np.zeros((count(field), samples))
    favourite, racing, n = count(field & (1 << usual) - 1), (1 << count(field)) - 1, 0
    while n < samples and count(racing) > 1:
        batch = layouts[: min(BATCH, samples - n)]
        deal_layouts(view, ways, evidence, rng, batch)
        for i in range(len(batch)):
            results.fill(NOT_PLAYED)
            for option in range(len(worths)):
                if has(racing, option):
                    copy_into(batch[i], trial)
                    apply(trial, first + nth(field, option))
                    if view.phase == AUCTION:
                        worths[option, n] = worth_of_auction(trial, side, barred, results)
                    else:
                        worths[option, n] = worth_of_play(trial, side, stake, space)
            n += 1
        if n >= min(fewest, samples):
            racing = _survivors(worths, n, racing, favourite, n == samples)
    return first + nth(field, lowest(racing))


@kernel
def _stream(view: Table, seed: int) -> Rng:
    """Random numbers fixed by the seed and the view, so that a decision is the same whenever it is asked for."""
    rng = np.full(1, seed, np.uint64)
    rng[0] = draw(rng) ^ np.uint64(view.hands[view.to_act])
    for n in range(view.move_count):
        rng[0] = draw(rng) + np.uint64(view.moves[n] + 1)
    return rng


@large_kernel
def _gap(worths: Worths, n: int, option: int, other: int) -> tuple[float, float]:
    """The mean by which `option` beats `other` over the first `n` layouts, and its standard error."""
    total = squares = 0.0
    for i in range(n):
        gap = worths[option, i] - worths[other, i]
        total += gap
        squares += gap * gap
    return total / n, math.sqrt(max(squares - total * total / n, 0.0)) / n


@kernel
def _survivors(worths: Worths, n: int, racing: int, favourite: int, is_last: bool) -> int:
    leader = favourite if has(racing, favourite) else lowest(racing)
    anchor, most = leader, 0.0
    for option in range(len(worths)):
        if has(racing, option):
            lead, error = _gap(worths, n, option, anchor)
            lead -= DOUBT * error * (anchor == favourite)
            if lead > most:
                leader, most = option, lead
    if is_last:
        return 1 << leader
    for option in range(len(worths)):
        if has(racing, option) and option != leader:
            behind, error = _gap(worths, n, leader, option)
            if behind >= (BEATEN + DOUBT * ((option == favourite) - (leader == favourite))) * error:
                racing ^= 1 << option
    return racing
