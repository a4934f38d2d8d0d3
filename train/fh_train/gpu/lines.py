"""What one thread does for one line of play: go on to a network's next choice, make it, and perhaps fork."""

from typing import Any, NamedTuple

import numpy as np

from fh_agents.bots.club.bot import club_move
from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.certain_tricks import underbid_calls
from fh_agents.networks.router import MISERES, field_of
from fh_agents.search.equals import distinct_choices
from fh_agents.styles import unnatural_calls
from fh_env.core.bits import count, lowest
from fh_env.core.many import Indices
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, OVER, Table, copy_into
from fh_env.core.turn import apply, first_choice
from fh_train.collectors.sampling import NO_FORK, Logits, likeliest_move, sample_move, sample_rival, write_log_probs
from fh_train.collectors.transpositions import key_of
from fh_train.gpu.atomics import exchange, fetch_add

FIELDS = MISERES + 1
FINISHED = -1
LEARNS, NATURAL, CLUB = 1, 2, 4  # A player's traits. A network that does not learn makes its likeliest move.

_LINE = (1 << 24) - 1  # The bits of a remembered position that hold its line. The rest are its key's.
_CLUB_WEIGHTS = np.array([CLUB_V1.record])


class Lines(NamedTuple):
    """The first lines are the hands as dealt. Only those fork, and each fork takes the next line for its rival move."""

    tables: Any  # [line]
    hands: Any  # [line]: the hand that it is a line of
    joined: Any  # [line]: the line that it has transposed into, or itself
    rngs: Any  # [line, 2, 1]: for rivals, and as scratch
    used: Any  # [1]: how many lines have been asked for
    seating: Any  # [hand, seat]: a player
    traits: Any  # [player]
    seen: Any  # The last line to reach each position, by a hash of that.
    # Of the fork that began each line:
    positions: Any
    actions: Any  # [line, 2]
    log_probs: Any  # [line, 2]


@large_kernel
def advance(n: int, lines: Lines, where: Indices, waits_for: Indices) -> None:
    """Make forced moves and `club`'s. The line then waits for a player's specialist, or has FINISHED."""
    line, waits_for[n] = where[n], FINISHED
    table, seating = lines.tables[line], lines.seating[lines.hands[line]]
    while table.phase != OVER and lines.joined[line] == line:
        player, distinct = seating[table.to_act], distinct_choices(table)
        if lines.traits[player] & CLUB:
            action = club_move(_CLUB_WEIGHTS[0], table, 0)
        elif count(distinct) == 1:
            action = first_choice(table) + lowest(distinct)
        else:
            if table.phase == AUCTION or not _transposes(lines, line):
                waits_for[n] = player * FIELDS + field_of(table)
            return
        apply(table, action)


@kernel
def _transposes(lines: Lines, line: int) -> bool:
    """A hand as dealt has more forks to make, so it stops the other line instead."""
    key = key_of(lines.tables[line], lines.hands[line])
    before = exchange(lines.seen, key & len(lines.seen) - 1, key & ~_LINE | line)
    if (before ^ key) & ~_LINE:
        return False
    if line == lines.hands[line]:
        lines.joined[before & _LINE] = line
        return False
    lines.joined[line] = before & _LINE
    return True


@kernel
def options_of(table: Table, traits: int) -> int:
    """The `distinct_choices`, less for a NATURAL player the calls that a `-v2` tier never makes."""
    options = distinct_choices(table)
    if traits & NATURAL and table.phase == AUCTION:
        options &= ~underbid_calls(table) & ~(unnatural_calls(table) * (table.rules.sides < table.rules.seats))
    return options


@large_kernel
def move(n: int, lines: Lines, where: Indices, logits: Logits, branching: float, exploration: float) -> None:
    line = where[n]
    table, hand = lines.tables[line], lines.hands[line]
    traits = lines.traits[lines.seating[hand, table.to_act]]
    options = options_of(table, traits)
    if traits & LEARNS:
        made = sample_move(table, options, logits[n], lines.rngs[line, 1])
        if line == hand:
            rival = sample_rival(table, options, logits[n], made, branching, exploration, lines.rngs[line, 0])
            if rival != NO_FORK:
                _fork(lines, hand, options, logits[n], made, rival)
    else:
        made = likeliest_move(table, options, logits[n])
    apply(table, made)


@kernel
def _fork(lines: Lines, hand: int, options: int, logits: Logits, made: int, rival: int) -> None:
    table, branch = lines.tables[hand], fetch_add(lines.used, 0, 1)
    if branch < len(lines.tables):
        lines.hands[branch], lines.actions[branch, 0], lines.actions[branch, 1] = hand, made, rival
        write_log_probs(table, options, logits, lines.actions[branch], lines.log_probs[branch])
        copy_into(table, lines.positions[branch])
        copy_into(table, lines.tables[branch])
        apply(lines.tables[branch], rival)
