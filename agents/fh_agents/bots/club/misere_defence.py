"""Defending misère, closed or open: keep low cards for the declarer's weak suit, and be rid of the high ones."""

from fh_agents.bots.club.misere import below, suit_risk
from fh_agents.bots.reading import other_defender, still_to_play
from fh_agents.bots.weights import Column, WeightsRecord
from fh_agents.solver.misere import rounds_to_catch
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import ABOVE, HAND_SIZE, JOKER, JOKER_BIT, NO_TRUMPS, RANKS, SUIT_CARDS, SUITS
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.play import next_player
from fh_env.core.table import Table

# The columns of `closed_defence` and `open_defence`.
_LEADING, _BEFORE_DECLARER, _TRICK_IS_LOST, _THROWING = range(4)


@large_kernel
def defend_misere(weights: WeightsRecord, table: Table, legal: int) -> int:
    """Return a defender's card, when there is a choice."""
    hand = table.hands[table.to_act]
    out = unseen_cards(table, table.to_act)
    exposed = exposed_cards(table)
    cards = legal & hand & ~JOKER_BIT  # The Joker takes a trick that the declarer might have had.
    if not cards:
        return lowest(legal)
    if has(legal, JOKER) and count(hand) <= 3 and _has_declarer_ducked(table):
        return JOKER  # Or it will take the last trick.

    if table.trick:
        ducks = cards & ~_covers(table)
        follows_suit = cards & SUIT_CARDS[NO_TRUMPS, table.led] != 0
        if ducks and follows_suit and _is_declarer_caught(table, exposed):
            return highest(ducks)
    else:
        # Any other lead would give the declarer a free discard.
        forcing = cards & _suits_declarer_may_hold(table, exposed or out)
        if forcing:
            cards = forcing

    column = _column(table)
    best = -1
    most = -1e9
    while cards:
        card = highest(cards)
        cards ^= 1 << card
        if exposed:
            merit = open_merit(weights, weights.open_defence[column], table, hand, out, card)
        else:
            merit = closed_merit(weights.closed_defence[column], table, hand, out, card)
        if merit > most:
            best = card
            most = merit
    return best


@kernel
def _suits_declarer_may_hold(table: Table, possible: int) -> int:
    """Return all the cards of each suit in which the declarer may hold one of the `possible` cards."""
    cards = 0
    for suit in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, suit]
        if possible & whole and not has(table.voids[table.declarer], suit):
            cards |= whole
    return cards


@kernel
def _covers(table: Table) -> int:
    """Return the cards that, played now, would spare the declarer the trick."""
    held = exposed_cards(table) & SUIT_CARDS[NO_TRUMPS, table.led]
    if held and table.winning_seat != table.declarer:
        return ABOVE[NO_TRUMPS, lowest(held)]
    return ABOVE[NO_TRUMPS, table.winning_card]


@kernel
def _has_declarer_ducked(table: Table) -> bool:
    return table.trick & table.played[table.declarer] != 0 and table.winning_seat != table.declarer


@kernel
def _is_declarer_caught(table: Table, exposed: int) -> bool:
    """Say whether the declarer is winning the trick, or is seen to have no card that can duck it."""
    held = exposed & SUIT_CARDS[NO_TRUMPS, table.led]
    must_win = held != 0 and lowest(held) > table.winning_card and has(still_to_play(table), table.declarer)
    return must_win or table.winning_seat == table.declarer


@kernel
def _column(table: Table) -> int:
    if not table.trick:
        return _LEADING
    if not table.hands[table.to_act] & SUIT_CARDS[NO_TRUMPS, table.led]:
        return _THROWING
    may_be_caught = not has(table.voids[table.declarer], table.led) and table.winning_card != JOKER
    return _BEFORE_DECLARER if may_be_caught and has(still_to_play(table), table.declarer) else _TRICK_IS_LOST


@kernel
def closed_merit(weight: Column, table: Table, hand: int, out: int, card: int) -> float:
    """Return the merit of playing a card while the declarer's hand is hidden, as a sum of weighted terms."""
    suit = card // RANKS
    whole = SUIT_CARDS[NO_TRUMPS, suit]
    cards = hand & whole
    theirs = out & whole
    under = below(card, theirs)
    if not theirs or has(table.voids[table.declarer], suit):
        return float(weight.declarer_is_void + weight.each_over_when_void * (count(theirs) - under))

    shown = table.played[table.declarer] & whole
    card_to_duck = max(card, table.winning_card) if suit == table.led else card
    ducks_allowed = min(below(card_to_duck, theirs), 3)
    return float(
        weight.each_under * under
        + weight.none_under * (under == 0)
        + weight.each_over * (count(theirs) - under)
        + weight.none_over * (under == count(theirs))
        + weight.each_held * count(cards)
        + weight.singleton * (count(cards) == 1)
        + weight.lowest_held * (card == lowest(cards))
        + weight.each_held_under * below(card, cards)
        + weight.each_under_lowest * below(lowest(cards), theirs)
        + weight.each_duck_allowed * ducks_allowed
        + weight.each_duck_allowed_again * ducks_allowed * count(shown)
        + weight.ducks * (table.trick != 0 and suit == table.led and card < table.winning_card)
        + weight.each_declarer_played * count(shown)
        + weight.declarer_led_it * (shown & table.leads != 0)
        + weight.each_under_declarers_last * (below(lowest(shown), theirs) if shown else 0)
        + weight.declarer_threw_it * (shown != 0 and not has(table.suits_led, suit))
        + weight.ally_is_void * has(table.voids[other_defender(table)], suit)
    )


@large_kernel
def open_merit(weights: WeightsRecord, weight: Column, table: Table, hand: int, out: int, card: int) -> float:
    """Return the merit of playing a card against the declarer's exposed hand, as a sum of weighted terms.

    A trap is a suit in which this seat's own leads would sooner or later leave the declarer unable to duck.
    """
    suit = card // RANKS
    whole = SUIT_CARDS[NO_TRUMPS, suit]
    ally = other_defender(table)
    cards = hand & whole
    held = exposed_cards(table) & whole  # by the declarer
    ally_cards = 0 if has(table.voids[ally], suit) else out & whole  # those that the other defender may hold

    is_in_trick = not table.trick or suit == table.led
    card_to_duck = max(card, table.winning_card) if table.trick else card
    takes_lead = is_in_trick and card_to_duck == card
    ally_over = count(ally_cards) - below(card, ally_cards)
    merit = weight.takes_lead * takes_lead
    if _has_trap_elsewhere(hand, exposed_cards(table), suit):
        merit += weight.takes_lead_for_trap * takes_lead + weight.each_ally_over_with_trap * ally_over
    else:
        merit += weight.each_ally_over * ally_over
    if not held:
        return float(merit + weight.declarer_is_void + weight.each_held_when_void * count(cards))

    # What this seat, and the declarer, will have left of the suit after the trick.
    kept = cards ^ (1 << card)
    left = held
    if is_in_trick and has(still_to_play(table), table.declarer):
        ducks = held & ((1 << card_to_duck) - 1)
        if not ducks:
            covered = _chance_of_cover(table, lowest(held), ally_cards, out) if has(still_to_play(table), ally) else 0.0
            return weight.catches + weight.catches_for_sure * (covered == 0) + weight.ally_must_cover * covered
        left ^= 1 << highest(ducks)

    rounds = rounds_to_catch(kept, left)
    is_weak = rounds_to_catch(cards | ally_cards, held) > 0
    risk_before = suit_risk(weights, held, cards | ally_cards)
    risk_shed = 0
    is_declarer_last = next_player(table, table.to_act) != table.declarer
    if is_declarer_last and ally_cards:  # The declarer may then shed its highest card under the ally's.
        risk_shed = risk_before - suit_risk(weights, held ^ (1 << highest(held)), cards | ally_cards)
    return (
        merit
        + weight.risk_shed_on_ally * risk_shed / 100
        + weight.ally_may_cover_trap * (rounds > 0) * (count(ally_cards) - below(highest(held), ally_cards))
        + weight.ally_may_throw * (not is_weak) * min(max(2 * min(count(held), count(cards)) - count(ally_cards), 0), 4)
        + weight.ally_is_void * (not ally_cards)
        + weight.takes_his_last_duck * (left != 0 and below(lowest(left), kept) > 0)
        + weight.opens_suit_to_ally * (below(lowest(left), ally_cards) if left else 0)
        + weight.risk_before * risk_before / 100
        + weight.risk_left * suit_risk(weights, left, kept | ally_cards) / 100
        + weight.weak_suit * is_weak
        + weight.stays_weak * (rounds_to_catch(kept | ally_cards, left) > 0)
        + weight.had_trap * (rounds_to_catch(cards, held) > 0)
        + weight.keeps_trap * (rounds > 0)
        + weight.each_round_to_catch * rounds
        + weight.ally_may_trap * (rounds_to_catch(ally_cards, left) > 0)
        + weight.unblocks * (is_weak and card > highest(held))
        + weight.empties_weak_suit * (is_weak and not kept)
        + weight.empties_declarer * (not left)
        + weight.each_held * count(cards)
        + weight.each_held_under * below(card, cards)
        + weight.each_declarer_holds * count(held)
        + weight.each_ally_may_hold * count(ally_cards)
    )


@kernel
def _has_trap_elsewhere(hand: int, exposed: int, suit: int) -> bool:
    for other in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, other]
        if other != suit and rounds_to_catch(hand & whole, exposed & whole) > 0:
            return True
    return False


@kernel
def _chance_of_cover(table: Table, card: int, ally_cards: int, out: int) -> float:
    """Estimate the chance that the other defender holds some of `ally_cards`, and none under `card`."""
    elsewhere = 1 - (HAND_SIZE - table.tricks_played) / count(out)
    return elsewhere ** below(card, ally_cards) - elsewhere ** count(ally_cards)
