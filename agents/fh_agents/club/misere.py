"""Misère, closed and open: judging a hand, discarding, playing and defending."""

from fh_agents.reading import higher, lower, still_to_play
from fh_env.core.bits import count, has, highest, lowest
from fh_env.core.cards import BEATERS, JOKER, JOKER_BIT, NO_TRUMPS, SUIT_CARDS, SUITS
from fh_env.core.jit import kernel, large_kernel
from fh_env.core.knowledge import exposed_cards, unseen_cards
from fh_env.core.table import Table


@kernel
def _suit_risk(cards: int, out: int) -> float:
    """A card is safe if it has as many guards below it as the defenders have cards below it."""
    risk, guards = 0.0, 0
    while cards:
        exposure = count(lower(lowest(cards), out, NO_TRUMPS)) - guards
        risk += max(exposure, 0) * 0.3 / (1 + guards)
        cards &= cards - 1
        guards += 1
    return risk


@kernel
def misere_risk(hand: int, out: int) -> float:
    risk = 1.5 * has(hand, JOKER)
    for suit in range(SUITS):
        risk += _suit_risk(hand & SUIT_CARDS[NO_TRUMPS, suit], out)
    return risk


@large_kernel
def misere_discard(hand: int, out: int, places: int) -> int:
    """The card to be rid of first, when `places` can go."""
    if has(hand, JOKER):
        return JOKER
    chosen, most = -1, -1.0
    for suit in range(SUITS):
        cards = kept = hand & SUIT_CARDS[NO_TRUMPS, suit]
        risk = _suit_risk(cards, out)
        for gone in range(1, min(places, count(cards)) + 1):
            kept ^= 1 << highest(kept)
            relief = (risk - _suit_risk(kept, out)) / gone
            if relief > most:
                chosen, most = highest(cards), relief
    return chosen


@large_kernel
def play_misere(table: Table, legal: int) -> int:
    hand, out = table.hands[table.to_act], unseen_cards(table, table.to_act)
    if not legal & hand & ~JOKER_BIT:
        return lowest(legal)
    cards = legal & hand & ~JOKER_BIT
    if not table.trick:
        return _safest_lead(cards, out) if table.to_act == table.declarer else _attack(table, cards, out)
    follows = cards & SUIT_CARDS[NO_TRUMPS, table.led] != 0
    ducks = cards & ~BEATERS[NO_TRUMPS, table.winning_card]
    if table.to_act == table.declarer:
        if not follows:
            return misere_discard(cards, out, 1)
        return highest(ducks) if ducks else lowest(cards)
    if not follows:
        return misere_discard(cards, out | exposed_cards(table), 1)
    if table.winning_seat == table.declarer:
        return highest(ducks or cards)
    if has(still_to_play(table), table.declarer) and not has(table.voids[table.declarer], table.led):
        return highest(ducks) if ducks else lowest(cards)
    return highest(cards)


@kernel
def _safest_lead(hand: int, out: int) -> int:
    chosen, least = -1, 1000.0
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[NO_TRUMPS, suit]
        if cards:
            rest = cards
            while rest:
                card = lowest(rest)
                rest &= rest - 1
                risk = 0.1 * count(lower(card, out, NO_TRUMPS)) ** 2
                risk += _suit_risk(cards ^ 1 << card, out) - _suit_risk(cards, out)
                if risk < least:
                    chosen, least = card, risk
    return chosen


@kernel
def _attack(table: Table, hand: int, out: int) -> int:
    exposed = exposed_cards(table)
    chosen, most = -1, -1000
    for suit in range(SUITS):
        cards = hand & SUIT_CARDS[NO_TRUMPS, suit]
        if cards:
            card, theirs = lowest(cards), (exposed or out) & SUIT_CARDS[NO_TRUMPS, suit]
            if not theirs or has(table.voids[table.declarer], suit):
                merit = -100 - count(lower(card, out, NO_TRUMPS))
            elif exposed:
                merit, rest, guards = count(lower(highest(theirs), out, NO_TRUMPS)) > 0, cards, 0
                while rest and theirs and lowest(rest) > lowest(theirs):
                    rest, theirs, guards = rest & rest - 1, theirs & theirs - 1, guards + 1
                if rest and theirs:
                    card, merit = lowest(rest), 20 - guards
            else:
                merit = count(higher(card, out, NO_TRUMPS)) - 2 * count(lower(card, out, NO_TRUMPS))
            if merit > most:
                chosen, most = card, merit
    return chosen
