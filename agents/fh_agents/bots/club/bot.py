"""One move of `club` in any phase, and the agent that makes it."""

from fh_agents.bots.club.bidding import choose_call
from fh_agents.bots.club.following import follow
from fh_agents.bots.club.leading import lead
from fh_agents.bots.club.misere import declare_misere
from fh_agents.bots.club.misere_defence import defend_misere
from fh_agents.bots.club.throwing import throw
from fh_agents.bots.club.weights import CLUB_V1
from fh_agents.bots.scripted import ScriptedBot, choose_by, take_turns_by
from fh_agents.bots.weights import WeightsRecord
from fh_env.core.auction import legal_calls
from fh_env.core.batched import Indices
from fh_env.core.bids import FIRST_BID
from fh_env.core.bits import count, lowest
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, DISCARD, Table, Tables, is_misere
from fh_env.core.turn import choices


@large_kernel
def club_move(weights: WeightsRecord, table: Table) -> int:
    """Return `club`'s move for the seat to act. It reads only what that seat may know, so a full table will do."""
    if table.phase == AUCTION:
        return FIRST_BID + choose_call(weights, table, legal_calls(table))
    legal = choices(table)
    if count(legal) == 1:
        return lowest(legal)
    if is_misere(table) and table.to_act == table.declarer:
        return declare_misere(weights, table, legal)
    if is_misere(table):
        return defend_misere(weights, table, legal)
    if table.phase == DISCARD:
        return throw(weights, table, unseen_cards(table, table.to_act))
    return follow(weights, table, legal) if table.trick else lead(weights, table, legal)


@kernel
def _choose(weights: WeightsRecord, views: Tables) -> Indices:
    return choose_by(club_move, weights, views)


@kernel
def _take_turns(weights: WeightsRecord, tables: Tables, seats: Indices) -> int:
    return take_turns_by(club_move, weights, tables, seats)


class Club(ScriptedBot):
    """A sound, orthodox player, and the baseline for every other agent."""

    weights = CLUB_V1

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        """Move for a set of seats at each table until the turn passes on, and return the number of moves."""
        return _take_turns(self.weights.record, tables, seats)

    def _choose(self, views: Tables) -> Indices:
        return _choose(self.weights.record, views)
