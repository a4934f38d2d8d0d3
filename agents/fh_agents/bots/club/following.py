"""Following to a trick, in any contract but misère."""

from fh_agents.bots.club.throwing import throw
from fh_agents.bots.reading import EVERYONE, allies, enemies, higher, shown_out, still_to_play
from fh_agents.bots.weights import WeightsRecord
from fh_env.core.bits import count, has
from fh_env.core.cards import ABOVE, BEATERS, JOKER, JOKER_BIT, NO_TRUMPS, SUIT_CARDS
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.ranking import bottom_card, masters, top_card
from fh_env.core.table import Table


@large_kernel
def follow(weights: WeightsRecord, table: Table, legal: int) -> int:
    """Return the card that the seat to act plays to a trick that another has led."""
    trumps = table.trumps
    out = unseen_cards(table, table.to_act)
    followers = legal & SUIT_CARDS[trumps, table.led]
    winners = legal & BEATERS[trumps, table.winning_card]
    threats = _threats(table, out)

    is_safely_ours = _is_ally_winning(table) and not threats & BEATERS[trumps, table.winning_card]
    if is_safely_ours:
        return bottom_card(followers, trumps) if followers else throw(weights, table, out)
    if trumps == NO_TRUMPS and winners == JOKER_BIT and _is_joker_due(table, out):
        return JOKER
    if followers:
        return _contest(table, followers, threats, out)
    if winners and trumps != NO_TRUMPS:
        ruff = bottom_card(winners, trumps)
        if _is_ruff_due(table, ruff, threats):
            return ruff
    return throw(weights, table, out)


@kernel
def _is_ally_winning(table: Table) -> bool:
    return has(allies(table), table.winning_seat)


@kernel
def _may_an_ally_follow(table: Table) -> bool:
    return still_to_play(table) & allies(table) & ~shown_out(table, table.led) != 0


@kernel
def _threats(table: Table, out: int) -> int:
    """Return the cards to fear from enemies yet to play: the suit led, and trumps from one known to be void."""
    trumps = table.trumps
    to_come = still_to_play(table) & enemies(table)
    in_suit = out & SUIT_CARDS[trumps, table.led]
    void_seats = shown_out(table, table.led) if in_suit else EVERYONE
    threats = 0
    if to_come & ~void_seats:
        threats |= in_suit
    if to_come & void_seats & ~shown_out(table, trumps):
        threats |= out & SUIT_CARDS[trumps, trumps]
    return threats


@kernel
def _is_ruff_due(table: Table, ruff: int, threats: int) -> bool:
    """Say whether to ruff: not into a likely overruff, if the trick can be left to an ally."""
    has_help = _is_ally_winning(table) or still_to_play(table) & allies(table) != 0
    return not has_help or not higher(ruff, threats, table.trumps)


@kernel
def _is_joker_due(table: Table, out: int) -> bool:
    """Say whether to spend the Joker in no-trumps: not while an ally may yet win the trick without it."""
    hand = table.hands[table.to_act]
    ally_may_win = _may_an_ally_follow(table) and higher(table.winning_card, out, NO_TRUMPS) != 0
    losers = hand & ~masters(hand, out, NO_TRUMPS)
    return not ally_may_win or count(losers) <= 1


@kernel
def _contest(table: Table, cards: int, threats: int, out: int) -> int:
    """Follow suit to a trick that is not yet safely ours."""
    trumps = table.trumps
    winning = table.winning_card
    low = bottom_card(cards, trumps)
    winners = cards & BEATERS[trumps, winning]
    if not winners:
        return low

    top = top_card(winners, trumps)
    rivals = threats & SUIT_CARDS[trumps, table.led]
    sure_winners = winners & ABOVE[trumps, top_card(rivals, trumps)] if rivals else winners
    if _is_ally_winning(table):
        if higher(winning, rivals, trumps) == higher(top, rivals, trumps):
            return low  # Ours would do no more than our ally's.
    elif _may_an_ally_follow(table) and higher(winning, out, trumps):
        return _second_hand(table, cards, sure_winners, rivals, out)
    return bottom_card(sure_winners, trumps) if sure_winners else top


@kernel
def _second_hand(table: Table, cards: int, sure_winners: int, rivals: int, out: int) -> int:
    """With an ally still to come, win if it is cheap, and save a lone master for one of their honours."""
    trumps = table.trumps
    low = bottom_card(cards, trumps)
    cover = bottom_card(cards & BEATERS[trumps, table.winning_card], trumps)
    above_lead = count(higher(table.winning_card, out, trumps))
    above_cover = count(higher(cover, out, trumps))
    if not rivals:
        return cover if above_lead - above_cover <= 1 else low
    if not sure_winners:
        return low

    cheapest_winner = bottom_card(sure_winners, trumps)
    if has(still_to_play(table), table.declarer):
        return cover if trumps == NO_TRUMPS and count(sure_winners) == 1 else cheapest_winner
    if above_cover == 1 or above_lead <= 1 or count(sure_winners) > 1:
        return cover if above_cover <= 1 else cheapest_winner
    may_be_ruffed_later = trumps != NO_TRUMPS and table.led != trumps
    return cheapest_winner if may_be_ruffed_later else low
