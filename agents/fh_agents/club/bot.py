"""One move of `club` in any phase, and the agent that makes it."""

import numpy as np

from fh_agents.club.bidding import choose_call
from fh_agents.club.following import follow
from fh_agents.club.leading import lead
from fh_agents.club.misere import declare_misere
from fh_agents.club.misere_defence import defend_misere
from fh_agents.club.throwing import throw
from fh_agents.scripted import ScriptedBot, has_turn
from fh_env.core.auction import legal_calls
from fh_env.core.bids import FIRST_BID
from fh_env.core.bits import lowest
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.knowledge import conceal, unseen_cards
from fh_env.core.many import Indices
from fh_env.core.table import AUCTION, DISCARD, TABLE, Table, Tables, is_misere
from fh_env.core.turn import apply, choices


@kernel
def club_action(table: Table) -> int:
    """The move for the seat to act. It reads only what that seat may know, so a full table will do for a view."""
    return club_action_without(table, 0)


@large_kernel
def club_action_without(table: Table, barred: int) -> int:
    """The same, never making one of the `barred` bids."""
    if table.phase == AUCTION:
        return FIRST_BID + choose_call(table, legal_calls(table) & ~barred)
    legal = choices(table)
    if not legal & legal - 1:
        return lowest(legal)
    if is_misere(table):
        return declare_misere(table, legal) if table.to_act == table.declarer else defend_misere(table, legal)
    if table.phase == DISCARD:
        return throw(table, unseen_cards(table, table.to_act))
    return follow(table, legal) if table.trick else lead(table, legal)


@kernel
def _choose(views: Tables, barred: int, actions: Indices) -> None:
    for i in range(len(views)):
        actions[i] = club_action_without(views[i], barred)


@kernel
def _take_turns(tables: Tables, seats: Indices, barred: int) -> int:
    moves, view = 0, np.empty(1, TABLE)[0]
    for i in range(len(tables)):
        table = tables[i]
        while has_turn(table, seats[i]):
            conceal(table, table.to_act, view)
            apply(table, club_action_without(view, barred))
            moves += 1
    return moves


class Club(ScriptedBot):
    """A sound, orthodox player: the baseline for every other agent."""

    def _choose(self, views: Tables, actions: Indices) -> None:
        _choose(views, self.barred, actions)

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return _take_turns(tables, seats, self.barred)
