"""Declaring misère, closed or open: judging the hand, discarding and playing."""

from fh_agents.bots.weights import Column, WeightsRecord
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import BEATERS, JOKER, JOKER_BIT, NINE, NO_TRUMPS, RANKS, SUIT_CARDS, SUITS
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.instructions import blank_words
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import DISCARD, Table

LOW_CARDS = sum(1 << suit * RANKS + rank for suit in range(SUITS) for rank in range(NINE + 1))


@kernel
def below(card: int, cards: int) -> int:
    """How many of `cards`, which are of its suit, rank under `card`."""
    return count(cards & (1 << card) - 1)


@kernel
def card_risk(weights: WeightsRecord, card: int, guards: int, out: int) -> int:
    """Each lower card is a guard: it ducks one round, and so uses up one of the defenders' low cards."""
    exposure, risks = below(card, out) - guards, weights.misere_risk
    return risks[min(guards, len(risks) - 1), min(max(exposure, 1), risks.shape[1]) - 1] * (exposure > 0)


@large_kernel
def suit_risk(weights: WeightsRecord, cards: int, out: int) -> int:
    """How likely some cards of one suit are to take a trick. `out` is the rest of the suit."""
    risk = 0
    for guards in range(count(cards)):
        risk += card_risk(weights, lowest(cards), guards, out)
        cards &= cards - 1
    return risk


@large_kernel
def misere_odds(weights: WeightsRecord, w: Column, table: Table) -> float:
    """The log odds of making it, in hundredths, before the kitty is seen."""
    hand = table.hands[table.to_act]
    out = table.rules.cards & ~hand
    if count(hand & LOW_CARDS) < 4:
        return -1000.0
    odds = float(w.base + w.joker * has(hand, JOKER))
    hand, risks = hand & ~JOKER_BIT, blank_words(SUITS)
    for suit in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, suit]
        odds += w.void * (not hand & whole) + w.lowest_of_a_suit * has(hand, lowest(table.rules.cards & whole))
        risks[suit] = suit_risk(weights, hand & whole, out & whole)
    for weight in (w.risk_as_dealt, w.risk_less_one_card, w.risk_less_two_cards, w.risk_less_three_cards):
        worst, most = 0, -1
        for suit in range(SUITS):
            cards, theirs = hand & SUIT_CARDS[NO_TRUMPS, suit], out & SUIT_CARDS[NO_TRUMPS, suit]
            if cards:
                odds += weight * risks[suit] / 100
                relief = card_risk(weights, highest(cards), count(cards) - 1, theirs)
                if relief > most:
                    worst, most = highest(cards), relief
        hand ^= 1 << worst
        risks[worst // RANKS] -= most
    return odds


@large_kernel
def declare_misere(weights: WeightsRecord, table: Table, legal: int) -> int:
    """The declarer's discard or card, when there is a choice."""
    hand, out = table.hands[table.to_act], unseen_cards(table, table.to_act)
    if table.phase == DISCARD and has(hand, JOKER):
        return JOKER
    cards = legal & hand & ~JOKER_BIT
    if not cards:
        return lowest(legal)
    if table.trick and cards & SUIT_CARDS[NO_TRUMPS, table.led]:
        ducks = cards & ~BEATERS[NO_TRUMPS, table.winning_card]
        return highest(ducks) if ducks else lowest(cards)
    w = weights.misere_shed[shed_column(table)]
    chosen, most = -1, -1e9
    while cards:
        card = lowest(cards) if shed_column(table) == 1 else highest(cards)
        cards &= ~(1 << card if shed_column(table) == 1 else SUIT_CARDS[NO_TRUMPS, card // RANKS])
        merit = shed_merit(weights, w, table, hand, out, card)
        if merit > most:
            chosen, most = card, merit
    return chosen


@kernel
def shed_column(table: Table) -> int:
    return 0 if table.phase == DISCARD else 1 + (table.trick != 0)


@kernel
def shed_merit(weights: WeightsRecord, w: Column, table: Table, hand: int, out: int, card: int) -> float:
    """The merit of discarding `card`, of leading it to the first trick, or of throwing it on another suit."""
    whole = SUIT_CARDS[NO_TRUMPS, card // RANKS]
    cards, theirs = hand & whole, out & whole
    kept, risk, under = cards ^ 1 << card, suit_risk(weights, cards, theirs), below(card, theirs)
    relief = best_relief = float(risk - suit_risk(weights, kept, theirs))
    for gone in range(2, min(table.rules.kitty_size - table.discard_count, count(cards)) + 1):
        kept ^= 1 << highest(kept)
        best_relief = max(best_relief, (risk - suit_risk(weights, kept, theirs)) / gone)
    return (
        (w.relief * relief + w.relief_with_more_to_go * best_relief + w.risk_of_suit * risk) / 100
        + w.each_under * under
        + w.two_under * (under >= 2)
        + w.three_under * (under >= 3)
        + w.each_over * (count(theirs) - under)
        + w.each_held * count(cards)
        + w.singleton * (count(cards) == 1)
        + w.lowest_held * (card == lowest(cards))
    )
