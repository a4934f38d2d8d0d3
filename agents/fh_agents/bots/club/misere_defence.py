"""Defending misère, closed or open: keep low cards for the declarer's weak suit, and be rid of the high ones."""

from fh_agents.bots.club.misere import below, suit_risk
from fh_agents.bots.reading import partner_in_misere, still_to_play
from fh_agents.bots.weights import Column, WeightsRecord
from fh_agents.solver.misere import rounds_to_catch
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import ABOVE, HAND_SIZE, JOKER, JOKER_BIT, NO_TRUMPS, RANKS, SUIT_CARDS, SUITS
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import next_player
from fh_env.core.table import Table

LEADING, BEFORE_DECLARER, TRICK_IS_LOST, THROWING = range(4)


@large_kernel
def defend_misere(weights: WeightsRecord, table: Table, legal: int) -> int:
    hand, out, exposed = table.hands[table.to_act], unseen_cards(table, table.to_act), exposed_cards(table)
    cards = legal & hand & ~JOKER_BIT  # The Joker takes a trick that the declarer might have had.
    if not cards:
        return lowest(legal)
    if has(legal, JOKER) and count(hand) <= 3 and _declarer_has_ducked(table):
        return JOKER  # Or it will take the last trick.
    if table.trick:
        ducks = cards & ~_covers(table)
        if ducks and _declarer_is_caught(table, exposed) and cards & SUIT_CARDS[NO_TRUMPS, table.led]:
            return highest(ducks)
    else:
        cards = cards & _suits_declarer_may_hold(table, exposed or out) or cards  # No free discards.
    column = defence_column(table)
    chosen, most = -1, -1e9
    while cards:
        card = highest(cards)
        cards ^= 1 << card
        if exposed:
            merit = open_merit(weights, weights.open_defence[column], table, hand, out, card)
        else:
            merit = closed_merit(weights.closed_defence[column], table, hand, out, card)
        if merit > most:
            chosen, most = card, merit
    return chosen


@kernel
def _suits_declarer_may_hold(table: Table, possible: int) -> int:
    cards = 0
    for suit in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, suit]
        cards |= whole * (possible & whole != 0 and not has(table.voids[table.declarer], suit))
    return cards


@kernel
def _covers(table: Table) -> int:
    """The cards that, played now, spare the declarer the trick."""
    held = exposed_cards(table) & SUIT_CARDS[NO_TRUMPS, table.led]
    return ABOVE[NO_TRUMPS, lowest(held) if held and table.winning_seat != table.declarer else table.winning_card]


@kernel
def _declarer_has_ducked(table: Table) -> bool:
    return table.trick & table.played[table.declarer] != 0 and table.winning_seat != table.declarer


@kernel
def _declarer_is_caught(table: Table, exposed: int) -> bool:
    """Whether the declarer is winning the trick, or is seen to have no card that can duck it."""
    held = exposed & SUIT_CARDS[NO_TRUMPS, table.led]
    must_win = held != 0 and lowest(held) > table.winning_card and has(still_to_play(table), table.declarer)
    return must_win or table.winning_seat == table.declarer


@kernel
def defence_column(table: Table) -> int:
    if not table.trick:
        return LEADING
    if not table.hands[table.to_act] & SUIT_CARDS[NO_TRUMPS, table.led]:
        return THROWING
    may_follow = not has(table.voids[table.declarer], table.led) and table.winning_card != JOKER
    return BEFORE_DECLARER if may_follow and has(still_to_play(table), table.declarer) else TRICK_IS_LOST


@kernel
def closed_merit(w: Column, table: Table, hand: int, out: int, card: int) -> float:
    suit = card // RANKS
    whole = SUIT_CARDS[NO_TRUMPS, suit]
    cards, theirs, shown = hand & whole, out & whole, table.played[table.declarer] & whole
    if not theirs or has(table.voids[table.declarer], suit):
        return float(w.declarer_is_void + w.each_over_when_void * (count(theirs) - below(card, theirs)))
    under = below(card, theirs)
    allowed = min(below(max(card, table.winning_card * (suit == table.led)), theirs), 3)
    return float(
        w.each_under * under
        + w.none_under * (under == 0)
        + w.each_over * (count(theirs) - under)
        + w.none_over * (under == count(theirs))
        + w.each_held * count(cards)
        + w.singleton * (count(cards) == 1)
        + w.lowest_held * (card == lowest(cards))
        + w.each_held_under * below(card, cards)
        + w.each_under_lowest * below(lowest(cards), theirs)
        + w.each_duck_allowed * allowed
        + w.each_duck_allowed_again * allowed * count(shown)
        + w.ducks * (table.trick != 0 and suit == table.led and card < table.winning_card)
        + w.each_declarer_played * count(shown)
        + w.declarer_led_it * (shown & table.leads != 0)
        + w.each_under_declarers_last * (below(lowest(shown), theirs) if shown else 0)
        + w.declarer_threw_it * (shown != 0 and not has(table.suits_led, suit))
        + w.ally_is_void * has(table.voids[partner_in_misere(table)], suit)
    )


@kernel
def _chance_of_cover(table: Table, card: int, allys: int, out: int) -> float:
    """About how likely the other defender is to hold some of `allys`, and none under `card`."""
    elsewhere = 1 - (HAND_SIZE - table.tricks_played) / count(out)
    return elsewhere ** below(card, allys) - elsewhere ** count(allys)


@large_kernel
def open_merit(weights: WeightsRecord, w: Column, table: Table, hand: int, out: int, card: int) -> float:
    suit, exposed = card // RANKS, exposed_cards(table)
    whole, ally = SUIT_CARDS[NO_TRUMPS, suit], partner_in_misere(table)
    cards, held = hand & whole, exposed & whole
    allys = 0 if has(table.voids[ally], suit) else out & whole
    in_trick = not table.trick or suit == table.led
    top = max(card, table.winning_card) if table.trick else card
    takes_lead = in_trick and top == card
    trap_elsewhere = False
    for other in range(SUITS):
        elsewhere = SUIT_CARDS[NO_TRUMPS, other] * (other != suit)
        trap_elsewhere |= rounds_to_catch(hand & elsewhere, exposed & elsewhere) > 0
    merit = w.takes_lead_for_trap * (takes_lead and trap_elsewhere) + w.takes_lead * takes_lead
    merit += w.each_ally_over * (count(allys) - below(card, allys)) * (not trap_elsewhere)
    merit += w.each_ally_over_with_trap * (count(allys) - below(card, allys)) * trap_elsewhere
    if not held:
        return float(merit + w.declarer_is_void + w.each_held_when_void * count(cards))
    left, kept = held, cards ^ 1 << card
    if in_trick and has(still_to_play(table), table.declarer):
        ducks = held & (1 << top) - 1
        if not ducks:
            covered = _chance_of_cover(table, lowest(held), allys, out) * has(still_to_play(table), ally)
            return w.catches + w.catches_for_sure * (covered == 0) + w.ally_must_cover * covered
        left ^= 1 << highest(ducks)
    rounds, weak = rounds_to_catch(kept, left), rounds_to_catch(cards | allys, held) > 0
    is_last = next_player(table, table.to_act) != table.declarer  # Whether the declarer plays last to our lead.
    return (
        merit
        + w.risk_shed_on_ally
        * (suit_risk(weights, held, cards | allys) - suit_risk(weights, held ^ 1 << highest(held), cards | allys))
        / 100
        * (is_last and allys != 0)
        + w.ally_may_cover_trap * (rounds > 0) * (count(allys) - below(highest(held), allys))
        + w.ally_may_throw * (not weak) * min(max(2 * min(count(held), count(cards)) - count(allys), 0), 4)
        + w.ally_is_void * (not allys)
        + w.takes_his_last_duck * (left != 0 and below(lowest(left), kept) > 0)
        + w.opens_suit_to_ally * (below(lowest(left), allys) if left else 0)
        + w.risk_before * suit_risk(weights, held, cards | allys) / 100
        + w.risk_left * suit_risk(weights, left, kept | allys) / 100
        + w.weak_suit * weak
        + w.stays_weak * (rounds_to_catch(kept | allys, left) > 0)
        + w.had_trap * (rounds_to_catch(cards, held) > 0)
        + w.keeps_trap * (rounds > 0)
        + w.each_round_to_catch * rounds
        + w.ally_may_trap * (rounds_to_catch(allys, left) > 0)
        + w.unblocks * (weak and card > highest(held))
        + w.empties_weak_suit * (weak and not kept)
        + w.empties_declarer * (not left)
        + w.each_held * count(cards)
        + w.each_held_under * below(card, cards)
        + w.each_declarer_holds * count(held)
        + w.each_ally_may_hold * count(allys)
    )
