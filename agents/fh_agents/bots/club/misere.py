"""Declaring misère, closed or open: judging the hand, discarding and playing."""

from fh_agents.bots.weights import Column, WeightsRecord
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import BEATERS, JOKER, JOKER_BIT, NINE, NO_TRUMPS, RANKS, SUIT_CARDS, SUITS
from fh_env.core.knowledge import unseen_cards
from fh_env.core.native.instructions import blank_words
from fh_env.core.native.jit import kernel, large_kernel
from fh_env.core.table import DISCARD, Table

LOW_CARDS = sum(1 << (suit * RANKS + rank) for suit in range(SUITS) for rank in range(NINE + 1))

_FEWEST_LOW_CARDS = 4
_NO_HOPE = -1000.0

# The columns of `misere_shed`.
_DISCARDING, _FIRST_LEAD, _THROWING = range(3)


@kernel
def below(card: int, cards: int) -> int:
    """Count those of `cards`, which are all of its suit, that rank under `card`."""
    return count(cards & ((1 << card) - 1))


@kernel
def card_risk(weights: WeightsRecord, card: int, guards: int, out: int) -> int:
    """Return the risk that a card takes a trick, where `out` is the rest of its suit.

    Each lower card held is a guard: it ducks one round, and so uses up one of the defenders' low cards.
    """
    exposure = below(card, out) - guards
    if exposure <= 0:
        return 0
    most_guards = weights.misere_risk.shape[0] - 1
    most_exposure = weights.misere_risk.shape[1]
    return weights.misere_risk[min(guards, most_guards), min(exposure, most_exposure) - 1]


@large_kernel
def suit_risk(weights: WeightsRecord, cards: int, out: int) -> int:
    """Return the risk that some cards of one suit take a trick, where `out` is the rest of that suit."""
    risk = 0
    for guards in range(count(cards)):
        risk += card_risk(weights, lowest(cards), guards, out)
        cards &= cards - 1
    return risk


@large_kernel
def misere_odds(weights: WeightsRecord, weight: Column, table: Table) -> float:
    """Return the log odds, in hundredths, that the seat to act makes a misère, before it sees the kitty."""
    hand = table.hands[table.to_act]
    out = table.rules.cards & ~hand
    if count(hand & LOW_CARDS) < _FEWEST_LOW_CARDS:
        return _NO_HOPE

    odds = float(weight.base + weight.joker * has(hand, JOKER))
    hand &= ~JOKER_BIT
    risks = blank_words(SUITS)
    for suit in range(SUITS):
        whole = SUIT_CARDS[NO_TRUMPS, suit]
        if not hand & whole:
            odds += weight.void
        if has(hand, lowest(table.rules.cards & whole)):
            odds += weight.lowest_of_a_suit
        risks[suit] = suit_risk(weights, hand & whole, out & whole)

    # The kitty will let it shed some cards, so the risk is counted again without the worst one, two and three.
    stages = (
        weight.risk_as_dealt,
        weight.risk_less_one_card,
        weight.risk_less_two_cards,
        weight.risk_less_three_cards,
    )
    for weight_of_risk in stages:
        worst_card = 0
        most_relief = -1
        for suit in range(SUITS):
            cards = hand & SUIT_CARDS[NO_TRUMPS, suit]
            if cards:
                odds += weight_of_risk * risks[suit] / 100
                relief = card_risk(weights, highest(cards), count(cards) - 1, out & SUIT_CARDS[NO_TRUMPS, suit])
                if relief > most_relief:
                    worst_card = highest(cards)
                    most_relief = relief
        hand ^= 1 << worst_card
        risks[worst_card // RANKS] -= most_relief
    return odds


@large_kernel
def declare_misere(weights: WeightsRecord, table: Table, legal: int) -> int:
    """Return the declarer's discard or card, when there is a choice."""
    hand = table.hands[table.to_act]
    if table.phase == DISCARD and has(hand, JOKER):
        return JOKER
    cards = legal & hand & ~JOKER_BIT
    if not cards:
        return lowest(legal)
    if table.trick and cards & SUIT_CARDS[NO_TRUMPS, table.led]:
        ducks = cards & ~BEATERS[NO_TRUMPS, table.winning_card]
        return highest(ducks) if ducks else lowest(cards)
    return _card_to_shed(weights, table, cards)


@kernel
def _card_to_shed(weights: WeightsRecord, table: Table, cards: int) -> int:
    """Weigh every card as the first lead, and otherwise only the highest of each suit."""
    hand = table.hands[table.to_act]
    out = unseen_cards(table, table.to_act)
    if table.phase == DISCARD:
        occasion = _DISCARDING
    elif table.trick:
        occasion = _THROWING
    else:
        occasion = _FIRST_LEAD

    best = -1
    most = -1e9
    while cards:
        if occasion == _FIRST_LEAD:
            card = lowest(cards)
            cards ^= 1 << card
        else:
            card = highest(cards)
            cards &= ~SUIT_CARDS[NO_TRUMPS, card // RANKS]
        merit = shed_merit(weights, weights.misere_shed[occasion], table, hand, out, card)
        if merit > most:
            best = card
            most = merit
    return best


@kernel
def shed_merit(weights: WeightsRecord, weight: Column, table: Table, hand: int, out: int, card: int) -> float:
    """Return the merit of discarding a card, of leading it to the first trick, or of throwing it on another suit."""
    whole = SUIT_CARDS[NO_TRUMPS, card // RANKS]
    cards = hand & whole
    theirs = out & whole
    under = below(card, theirs)

    risk = suit_risk(weights, cards, theirs)
    kept = cards ^ (1 << card)
    relief = float(risk - suit_risk(weights, kept, theirs))

    # With more discards to come, it may pay to shed several of the suit.
    best_relief = relief
    most_gone = min(table.rules.kitty_size - table.discard_count, count(cards))
    for gone in range(2, most_gone + 1):
        kept ^= 1 << highest(kept)
        best_relief = max(best_relief, (risk - suit_risk(weights, kept, theirs)) / gone)

    return (
        (weight.relief * relief + weight.relief_with_more_to_go * best_relief + weight.risk_of_suit * risk) / 100
        + weight.each_under * under
        + weight.two_under * (under >= 2)
        + weight.three_under * (under >= 3)
        + weight.each_over * (count(theirs) - under)
        + weight.each_held * count(cards)
        + weight.singleton * (count(cards) == 1)
        + weight.lowest_held * (card == lowest(cards))
    )
