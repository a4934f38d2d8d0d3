"""Why a hint makes sense, in a player's words: what the seat can see for itself, and the contract's chances."""

from collections.abc import Callable, Sequence

from fh_env import Phase, View
from fh_env.notation.names import STRAIN_NAMES, SUIT_LETTERS, SUIT_WORDS, card_names, pretty
from fh_env.support.words import NUMBERS
from fh_play.room.claims import outstanding, ranked

Chance = Callable[[Sequence[str]], float]
"""That the contract is made after some moves."""

_SUITS = dict(zip(SUIT_LETTERS, SUIT_WORDS, strict=True))
_MISERES = ("MIS", "OMIS")


def reason(view: View, moves: Sequence[str], chance: Chance) -> str:
    """`moves` are a call, a card or a whole discard."""
    if moves[0] == "PASS":
        return _for_passing(view, chance)
    if view.rules.is_inkle(moves[0]):
        seven = "7" + _strain(moves[0])
        return f"{holding(view, seven)}: the inkle shows them, and {pretty(seven)} {odds(chance([seven]))}"
    if view.phase is Phase.AUCTION:
        return f"{holding(view, moves[0])}: {pretty(moves[0])} {odds(chance(moves))}"
    fact = _for_discard(view, moves) if view.phase is Phase.DISCARD else _for_card(view, moves[0])
    return f"{fact}: {_whose(view)} {pretty(view.contract or '')} then {odds(chance(moves))}"


def odds(chance: float) -> str:
    tenths = round(10 * chance)
    words = {0: "almost never makes", 1: "makes about once in ten", 10: "almost always makes"}
    return words.get(tenths) or f"makes about {_number(tenths)} times in ten"


def holding(view: View, bid: str) -> str:
    """What the hand has to show for a bid."""
    hand = view.hand
    if bid in _MISERES:
        low = [card for card in hand if card[1] in "2345678"]
        return f"{_count(len(low), 'card')} below the nine" + ", but also the Joker" * ("JK" in hand)
    if (strain := _strain(bid)) == "NT":
        aces, kings = (sum(card[1] == rank for card in hand if card != "JK") for rank in "AK")
        tops = _listed([("JK" in hand) * "the Joker", aces and _count(aces, "ace"), kings and _count(kings, "king")])
        words = tops or "no ace or king"
    else:
        trumps = _trumps(view, strain)
        bowers = [card for card in trumps if card[1] == "J"]
        bower = "both bowers" if bowers[1:] else bowers and f"the {'right' if bowers[0][0] == strain else 'left'} bower"
        tops = _listed([("JK" in hand) * "the Joker", bower, (f"{strain}A" in hand) * "the ace"])
        words = _count(len(trumps), "trump") + f" with {tops}" * bool(tops)
    partners = [call.name for call in view.calls if _is_partner(view, call.seat) and _strain(call.name) == strain]
    return words + (f", opposite partner's {pretty(partners[-1])}" if partners else "")


def _for_passing(view: View, chance: Chance) -> str:
    if view.contract and view.is_last_raise:
        return f"the contract is yours: {pretty(view.contract)} {odds(chance(['PASS']))}"
    if view.contract and _is_partner(view, view.declarer) and not view.rules.is_inkle(view.contract):
        return f"partner holds the bid: {pretty(view.contract)} {odds(chance(['PASS']))}"
    longest = max(SUIT_LETTERS, key=lambda suit: len(_trumps(view, suit)))
    contracts = (move for move in view.legal_moves if not view.rules.is_inkle(move))
    if bid := next((move for move in contracts if _strain(move) == longest), None):
        return f"your longest suit is {_SUITS[longest]}, {holding(view, bid)}: {pretty(bid)} {odds(chance([bid]))}"
    contract = f"{_whose(view)} {pretty(view.contract or '')}"
    return f"no bid in {_SUITS[longest]}, your longest suit, is high enough: {contract} {odds(chance(['PASS']))}"


def _for_discard(view: View, thrown: Sequence[str]) -> str:
    kept = [card for card in view.hand if card not in thrown]
    emptied = {view.suit_of(card) for card in thrown} - {view.suit_of(card) for card in kept}
    voids = _listed([word for suit, word in _SUITS.items() if suit in emptied], "or")
    if view.contract in _MISERES:
        high = sum(card[1] in "TJQKA" for card in kept)
        words = f"that leaves {_count(high, 'card')} above the nine"
    elif view.trumps:
        words = f"that keeps {_count(sum(view.suit_of(card) == view.trumps for card in kept), 'trump')}"
    else:
        words = f"that keeps {_count(sum(card[1] in 'AK' for card in kept), 'card')} of king or better"
    return words + f", and no {voids}" * bool(voids)


def _for_card(view: View, move: str) -> str:
    if len(view.legal_moves) == 1:
        return f"{pretty(move)} is the only card that you may play"
    return f"{pretty(move)} {_as_a_follow(view, move) if view.trick else _as_a_lead(view, move)}"


def _as_a_lead(view: View, move: str) -> str:
    if (suit := view.suit_of(move[:2])) is None:
        return "cannot be beaten"
    order, theirs = ranked(view, suit), outstanding(view, suit)
    name = "trump" if suit == view.trumps else _SUITS[suit][:-1]
    higher = sum(order.index(card) < order.index(move) for card in theirs)
    if not theirs:
        return f"is a {name}, which nobody can follow"
    if view.contract in _MISERES:
        return f"is below {_number(higher) if higher else 'none'} of the {_count(len(theirs), name)} still out"
    if suit == view.trumps:
        return f"draws trumps, with up to {_number(len(theirs))} still out" + ", all lower" * (not higher)
    if not higher:
        return f"beats every {name} still out"
    held = sum(view.suit_of(card) == suit for card in view.hand)
    length = f"your only {name}" if held == 1 else f"one of your {_count(held, name)}"
    return f"is {length}, with {_number(higher)} higher unseen"


def _as_a_follow(view: View, card: str) -> str:
    assert view.trick
    best = next(play.name for play in view.trick.plays if play.seat == view.trick.winner)
    winners = [move for move in view.legal_moves if _beats(view, move)]
    partners = _is_partner(view, view.trick.winner)
    target = "partner's " * partners + pretty(best[:2])
    if card in winners:
        if view.trumps and view.suit_of(card) == view.trumps != view.suit_of(best):
            return f"trumps {target}"
        is_cheapest = winners[1:] and card == max(winners, key=lambda move: (move != "JK", view.hand.index(move)))
        return f"{'is the cheapest card that beats' if is_cheapest else 'beats'} {target}"
    if view.contract in _MISERES:
        return f"{'stays under' if view.suit_of(card) == view.trick.led else 'is thrown on'} {target}"
    if partners:
        return f"leaves {target} in front"
    return f"ducks {target}" if winners else f"goes, as you cannot beat {target}"


def _beats(view: View, card: str) -> bool:
    """The hidden cards have no say in who leads a trick, so any deal will do to ask the rules."""
    game = view.sample(0, episode="hand")
    game.step(card)
    return (game.trick or game.tricks[-1]).winner == view.seat


def _trumps(view: View, suit: str) -> list[str]:
    """The cards held that would be trumps."""
    order = card_names(view.rules.cards, STRAIN_NAMES.index(suit))
    top = order[:3]  # The Joker and both bowers.
    return [card for card in order if card in view.hand and (card in top or card[0] == suit)]


def _strain(call: str) -> str:
    return call.lstrip("0123456789")


def _is_partner(view: View, seat: int | None) -> bool:
    return seat is not None and seat != view.seat and view.rules.side_of(seat) == view.side


def _whose(view: View) -> str:
    return "your" if view.declarer == view.seat else "partner's" if _is_partner(view, view.declarer) else "their"


def _number(n: int) -> str:
    return NUMBERS.get(n, str(n))


def _count(n: int, noun: str) -> str:
    return f"{_number(n)} {noun}{'s' * (n != 1)}"


def _listed(items: Sequence[object], joint: str = "and") -> str:
    """Those that are not empty."""
    *others, last = [str(item) for item in items if item] or [""]
    return f"{', '.join(others)} {joint} {last}" if others else last
