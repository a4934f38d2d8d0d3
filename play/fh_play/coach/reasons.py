"""Why a hint makes sense, in a player's words: what the seat can see for itself, and the contract's chances."""

from collections.abc import Callable, Sequence

from fh_env import Phase, Trick, View
from fh_env.notation.names import STRAIN_NAMES, SUIT_LETTERS, SUIT_WORDS, card_names, pretty
from fh_env.support.words import NUMBERS, in_a_list, plural
from fh_play.counting import outstanding, ranked

Chance = Callable[[Sequence[str]], float]
"""A function that gives the chance that the contract is made after some moves."""

_SUIT_WORDS = dict(zip(SUIT_LETTERS, SUIT_WORDS, strict=True))
_MISERES = ("MIS", "OMIS")


def reason(view: View, moves: Sequence[str], chance: Chance) -> str:
    """Explain a call, a card or a whole discard: a fact about the position, a colon, and the contract's odds."""
    move = moves[0]
    if move == "PASS":
        return _for_passing(view, chance)
    if view.rules.is_inkle(move):
        seven = f"7{_strain(move)}"
        return f"{holding(view, seven)}: the inkle shows them, and {pretty(seven)} {odds(chance([seven]))}"
    if view.phase is Phase.AUCTION:
        return f"{holding(view, move)}: {pretty(move)} {odds(chance(moves))}"
    fact = _for_discard(view, moves) if view.phase is Phase.DISCARD else _for_card(view, move)
    return f"{fact}: {_whose_contract(view)} then {odds(chance(moves))}"


def odds(chance: float) -> str:
    """Put a contract's chance in words, to the nearest tenth, such as "makes about seven times in ten"."""
    tenths = round(10 * chance)
    if tenths == 0:
        return "almost never makes"
    if tenths == 1:
        return "makes about once in ten"
    if tenths == 10:
        return "almost always makes"
    return f"makes about {NUMBERS[tenths]} times in ten"


def holding(view: View, bid: str) -> str:
    """Say what the seat's hand has to show for a bid, such as "five trumps with both bowers"."""
    if bid in _MISERES:
        return _holding_for_misere(view.hand)
    strain = _strain(bid)
    words = _holding_for_no_trumps(view.hand) if strain == "NT" else _holding_for_suit(view, strain)
    partners_bids = [call.name for call in view.calls if _is_partner(view, call.seat) and _strain(call.name) == strain]
    if partners_bids:
        words += f", opposite partner's {pretty(partners_bids[-1])}"
    return words


def _holding_for_misere(hand: Sequence[str]) -> str:
    words = f"{_counted(_held_of_ranks(hand, '2345678'), 'card')} below the nine"
    return f"{words}, but also the Joker" if "JK" in hand else words


def _holding_for_no_trumps(hand: Sequence[str]) -> str:
    tops = ["the Joker"] if "JK" in hand else []
    for rank, name in (("A", "ace"), ("K", "king")):
        held = _held_of_ranks(hand, rank)
        if held:
            tops.append(_counted(held, name))
    return in_a_list(tops) if tops else "no ace or king"


def _holding_for_suit(view: View, suit: str) -> str:
    trumps = _would_be_trumps(view, suit)
    bowers = [card for card in trumps if card[1] == "J"]
    tops = ["the Joker"] if "JK" in trumps else []
    if len(bowers) == 2:
        tops.append("both bowers")
    elif bowers:
        tops.append("the right bower" if bowers[0] == f"{suit}J" else "the left bower")
    if f"{suit}A" in trumps:
        tops.append("the ace")
    length = _counted(len(trumps), "trump")
    return f"{length} with {in_a_list(tops)}" if tops else length


def _for_passing(view: View, chance: Chance) -> str:
    if view.contract and view.is_last_raise:
        return f"the contract is yours: {pretty(view.contract)} {odds(chance(['PASS']))}"
    if view.contract and _is_partner(view, view.declarer) and not view.rules.is_inkle(view.contract):
        return f"partner holds the bid: {pretty(view.contract)} {odds(chance(['PASS']))}"

    longest = max(SUIT_LETTERS, key=lambda suit: len(_would_be_trumps(view, suit)))
    suit_word = _SUIT_WORDS[longest]
    bids = [move for move in view.legal_moves if _strain(move) == longest and not view.rules.is_inkle(move)]
    if bids:
        lowest = bids[0]
        return f"your longest suit is {suit_word}, {holding(view, lowest)}: {pretty(lowest)} {odds(chance([lowest]))}"
    return f"no bid in {suit_word}, your longest suit, is high enough: {_whose_contract(view)} {odds(chance(['PASS']))}"


def _for_discard(view: View, thrown: Sequence[str]) -> str:
    kept = [card for card in view.hand if card not in thrown]
    if view.contract in _MISERES:
        high_cards = _held_of_ranks(kept, "TJQKA") + kept.count("JK")
        words = f"that leaves {_counted(high_cards, 'card')} above the nine"
    elif view.trumps:
        trumps = sum(view.suit_of(card) == view.trumps for card in kept)
        words = f"that keeps {_counted(trumps, 'trump')}"
    else:
        high_cards = _held_of_ranks(kept, "KA") + kept.count("JK")
        words = f"that keeps {_counted(high_cards, 'card')} of king or better"

    emptied = {view.suit_of(card) for card in thrown} - {view.suit_of(card) for card in kept}
    voids = [word for suit, word in _SUIT_WORDS.items() if suit in emptied]
    return f"{words}, and no {in_a_list(voids, 'or')}" if voids else words


def _for_card(view: View, move: str) -> str:
    if len(view.legal_moves) == 1:
        return f"{pretty(move)} is the only card that you may play"
    if view.trick:
        return f"{pretty(move)} {_as_a_follow(view, view.trick, move)}"
    return f"{pretty(move)} {_as_a_lead(view, move)}"


def _as_a_lead(view: View, move: str) -> str:
    suit = view.suit_of(move[:2])
    if suit is None:  # The Joker, without trumps.
        return "cannot be beaten"
    noun = "trump" if suit == view.trumps else _SUIT_WORDS[suit].removesuffix("s")
    theirs = outstanding(view, suit)
    if not theirs:
        return f"is a {noun}, which nobody can follow"

    order = ranked(view, suit)
    higher = sum(order.index(card) < order.index(move) for card in theirs)
    if view.contract in _MISERES:
        how_many = _number(higher) if higher else "none"
        return f"is below {how_many} of the {_counted(len(theirs), noun)} still out"
    if suit == view.trumps:
        words = f"draws trumps, with up to {_number(len(theirs))} still out"
        return words if higher else f"{words}, all lower"
    if not higher:
        return f"beats every {noun} still out"
    held = sum(view.suit_of(card) == suit for card in view.hand)
    length = f"your only {noun}" if held == 1 else f"one of your {_counted(held, noun)}"
    return f"is {length}, with {_number(higher)} higher unseen"


def _as_a_follow(view: View, trick: Trick, card: str) -> str:
    best = next(play.name for play in trick.plays if play.seat == trick.winner)
    partner_is_winning = _is_partner(view, trick.winner)
    target = pretty(best[:2])  # Without the suit that a Joker was led as.
    if partner_is_winning:
        target = f"partner's {target}"

    winners = [move for move in view.legal_moves if _beats(view, move)]
    if card in winners:
        if view.trumps and view.suit_of(card) == view.trumps and view.suit_of(best) != view.trumps:
            return f"trumps {target}"
        # A hand lists each suit from the top, and the Joker is never the cheaper of two.
        cheapest = max(winners, key=lambda move: (move != "JK", view.hand.index(move)))
        if len(winners) > 1 and card == cheapest:
            return f"is the cheapest card that beats {target}"
        return f"beats {target}"
    if view.contract in _MISERES:
        return f"stays under {target}" if view.suit_of(card) == trick.led else f"is thrown on {target}"
    if partner_is_winning:
        return f"leaves {target} in front"
    return f"ducks {target}" if winners else f"goes, as you cannot beat {target}"


def _beats(view: View, card: str) -> bool:
    """Say whether a card would be winning the trick. Hidden cards have no say in that, so any deal will do to ask."""
    game = view.sample(0, episode="hand")
    game.step(card)
    trick = game.trick or game.tricks[-1]
    return trick.winner == view.seat


def _would_be_trumps(view: View, suit: str) -> list[str]:
    """Return the cards held that would be trumps in a contract in that suit, from the top."""
    order = card_names(view.rules.cards, STRAIN_NAMES.index(suit))
    joker_and_bowers = order[:3]
    return [card for card in order if card in view.hand and (card in joker_and_bowers or card[0] == suit)]


def _held_of_ranks(cards: Sequence[str], ranks: str) -> int:
    """Count the cards of some ranks. The Joker has none."""
    return sum(card != "JK" and card[1] in ranks for card in cards)


def _strain(call: str) -> str:
    return call.lstrip("0123456789")


def _is_partner(view: View, seat: int | None) -> bool:
    return seat is not None and seat != view.seat and view.rules.side_of(seat) == view.side


def _whose_contract(view: View) -> str:
    """Name the contract, or the standing bid, with its owner: "their 7♠"."""
    assert view.contract is not None
    if view.declarer == view.seat:
        return f"your {pretty(view.contract)}"
    if _is_partner(view, view.declarer):
        return f"partner's {pretty(view.contract)}"
    return f"their {pretty(view.contract)}"


def _number(number: int) -> str:
    return NUMBERS.get(number, str(number))


def _counted(count: int, noun: str) -> str:
    """Return a count with its noun as `plural` does, but with a small number spelled out: "five trumps"."""
    return plural(count, noun).replace(str(count), _number(count))
