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
from fh_env.core.bits import lowest
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import AUCTION, DISCARD, Table, Tables, is_misere
from fh_env.core.turn import choices


def club_action(table: Table) -> int:
    """`club-v1`'s move for the seat to act."""
    return club_move(CLUB_V1.record, table, 0)


@large_kernel
def club_move(weights: WeightsRecord, table: Table, barred: int) -> int:
    """Never one of the `barred` bids. It reads only what the seat to act may know, so a full table will do."""
    if table.phase == AUCTION:
        return FIRST_BID + choose_call(weights, table, legal_calls(table) & ~barred)
    legal = choices(table)
    if not legal & legal - 1:
        return lowest(legal)
    if is_misere(table):
        return (
            declare_misere(weights, table, legal)
            if table.to_act == table.declarer
            else defend_misere(weights, table, legal)
        )
    if table.phase == DISCARD:
        return throw(weights, table, unseen_cards(table, table.to_act))
    return follow(weights, table, legal) if table.trick else lead(weights, table, legal)


@kernel
def _decide(view: Table, settings: tuple[WeightsRecord, int]) -> int:
    weights, barred = settings
    return club_move(weights, view, barred)


@kernel
def _choose(views: Tables, weights: WeightsRecord, barred: int) -> Indices:
    return choose_by(_decide, (weights, barred), views)


@kernel
def _take_turns(tables: Tables, seats: Indices, weights: WeightsRecord, barred: int) -> int:
    return take_turns_by(_decide, (weights, barred), tables, seats)


class Club(ScriptedBot):
    """A sound, orthodox player: the baseline for every other agent."""

    weights = CLUB_V1

    def _choose(self, views: Tables) -> Indices:
        return _choose(views, self.weights.record, self.barred)

    def take_turns(self, tables: Tables, seats: Indices) -> int:
        return _take_turns(tables, seats, self.weights.record, self.barred)
