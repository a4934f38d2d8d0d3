"""The reason for a call. Odds are told only where they speak for it: otherwise the points do."""

from collections.abc import Mapping, Sequence

from fh_env import Phase, View
from fh_env.notation.names import pretty
from fh_env.support.words import in_a_list
from fh_play.coach.advice import Option
from fh_play.coach.reasons.figures import beside, counted, makes, tenths
from fh_play.coach.sense import (
    MISERES,
    is_partner,
    may_partner_call,
    strain_of,
    trumps_held,
    would_lose_the_match,
    would_win_the_match,
)

# In tenths.
LIKELY = 6
UNLIKELY = 4


def reason(view: View, options: Sequence[Option], chances: Mapping[str, float]) -> str:
    """Argue for the first of some calls, among which is the pass."""
    advised = options[0]
    [passing] = [option for option in options if option.moves == ("PASS",)]
    if advised is passing:
        return _for_passing(view, passing, best_bid=options[1] if len(options) > 1 else None)

    [bid] = advised.moves
    if view.rules.is_inkle(bid):
        inkle = f"{pretty(bid)} is an inkle, which shows them and cannot be the contract"
        return f"{holding(view, bid)}: {inkle}, and it {beside(advised, passing, 'passing')}"
    if tenths(advised.chance) >= LIKELY:
        return f"{holding(view, bid)}: {_for_a_likely_bid(view, options, chances)}"
    return _for_a_doubtful_bid(view, advised, passing)


def _for_a_likely_bid(view: View, options: Sequence[Option], chances: Mapping[str, float]) -> str:
    advised = options[0]
    [bid] = advised.moves
    words = f"{pretty(bid)} {makes(advised.chance)}"
    if would_win_the_match(view, bid, view.side):
        return _for_a_winning_bid(view, options, words)

    values = view.rules.bid_values
    for option in options[1:]:
        [other] = option.moves
        if other in chances and values[other] > values[bid] and tenths(option.chance) >= LIKELY:
            return f"{words}, and {beside(advised, option, pretty(other))}"
    higher = [other for other in chances if strain_of(other) == strain_of(bid) and values[other] > values[bid]]
    if higher and tenths(chances[higher[0]]) < LIKELY:
        return f"{words}, while {pretty(higher[0])} {makes(chances[higher[0]], 'only')}"
    return words


def _for_a_winning_bid(view: View, options: Sequence[Option], words: str) -> str:
    """If a lower and likelier bid would win the match too, a player will ask why it is not the advice."""
    advised = options[0]
    values = view.rules.bid_values
    for option in options[1:]:
        [other] = option.moves
        if other == "PASS" or option.chance is None or not would_win_the_match(view, other, view.side):
            continue
        if values[other] < values[advised.moves[0]] and tenths(option.chance) > tenths(advised.chance):
            comparison = beside(advised, option, pretty(other))
            return f"{words}, and making it wins the match: allowing for further bids, it {comparison}"
    return f"{words}, and making it wins the match"


def _for_a_doubtful_bid(view: View, advised: Option, passing: Option) -> str:
    [bid] = advised.moves
    comparison = beside(advised, passing, "passing")
    if passing.chance is not None and _is_theirs(view):
        if tenths(advised.chance) <= UNLIKELY < tenths(passing.chance):
            return f"{_their_threat(view, passing)}, so {pretty(bid)} is a sacrifice that {comparison}"
        return f"{holding(view, bid)}: {pretty(bid)} competes with {_standing(view)}, and {comparison}"
    if bid not in MISERES and bid.startswith("6") and may_partner_call(view):
        return f"{holding(view, bid)}: {pretty(bid)} shows them to partner cheaply, and {comparison}"
    return f"{holding(view, bid)}: {pretty(bid)} is a risk, but one that {comparison}"


def _for_passing(view: View, passing: Option, best_bid: Option | None) -> str:
    if passing.chance is not None:
        if _is_theirs(view) and tenths(passing.chance) <= UNLIKELY:
            return f"{_standing(view)} {makes(passing.chance, 'only')}, so defend"
        if not _is_theirs(view) and tenths(passing.chance) >= LIKELY:
            words = f"{_standing(view)} {makes(passing.chance)}, so leave it"
            return f"{words}: {_against_bidding(view, passing, best_bid)}" if best_bid else words
    words = _against_bidding(view, passing, best_bid)
    return f"{words}, so throw the hand in" if _phase_after(view, "PASS") is Phase.OVER else words


def _against_bidding(view: View, passing: Option, best_bid: Option | None) -> str:
    if best_bid is None:
        return "no bid that your cards support has a fair chance"
    [bid] = best_bid.moves
    if best_bid.chance is None or tenths(best_bid.chance) > UNLIKELY:
        words = f"passing {beside(passing, best_bid, f'your best bid, {pretty(bid)}')}"
        is_likely = best_bid.chance is not None and tenths(best_bid.chance) >= LIKELY
        may_be_outbid = _phase_after(view, bid) is Phase.AUCTION
        return f"allowing for further bids, {words}" if is_likely and may_be_outbid else words
    words = f"your best bid, {pretty(bid)}, {makes(best_bid.chance, 'only')}"
    if passing.chance is not None and _is_theirs(view):
        return f"{words}, and defending {beside(passing, best_bid, 'that sacrifice')}"
    return words


def _their_threat(view: View, passing: Option) -> str:
    words = f"{_standing(view)} {makes(passing.chance)}"
    return f"{words} and would win the match" if would_lose_the_match(view) else words


def holding(view: View, bid: str) -> str:
    """Say what the seat's hand has to show for a bid, such as "five trumps with both bowers"."""
    if bid in MISERES:
        low_cards = [card for card in view.hand if card != "JK" and card[1] in "2345678"]
        return f"{counted(len(low_cards), 'card')} below the nine"
    strain = strain_of(bid)
    words = _holding_for_no_trumps(view.hand) if strain == "NT" else _holding_for_suit(view, strain)
    partners_bids = [call.name for call in view.calls if is_partner(view, call.seat) and strain_of(call.name) == strain]
    if partners_bids:
        words += f", opposite partner's {pretty(partners_bids[-1])}"
    return words


def _holding_for_no_trumps(hand: Sequence[str]) -> str:
    tops = ["the Joker"] if "JK" in hand else []
    for rank, name in (("A", "ace"), ("K", "king")):
        held = [card for card in hand if card != "JK" and card[1] == rank]
        if held:
            tops.append(counted(len(held), name))
    return in_a_list(tops) if tops else "no ace or king"


def _holding_for_suit(view: View, suit: str) -> str:
    trumps = trumps_held(view, suit)
    bowers = [card for card in trumps if card[1] == "J"]
    tops = ["the Joker"] if "JK" in trumps else []
    if len(bowers) == 2:
        tops.append("both bowers")
    elif bowers:
        tops.append("the right bower" if bowers[0] == f"{suit}J" else "the left bower")
    if f"{suit}A" in trumps:
        tops.append("the ace")
    length = counted(len(trumps), "trump")
    return f"{length} with {in_a_list(tops)}" if tops else length


def _is_theirs(view: View) -> bool:
    return view.declarer is not None and view.rules.side_of(view.declarer) != view.side


def _standing(view: View) -> str:
    """Name the standing bid with its owner: "their 7♠"."""
    assert view.contract is not None
    if _is_theirs(view):
        return f"their {pretty(view.contract)}"
    owner = "your" if view.declarer == view.seat else "partner's"
    return f"{owner} {pretty(view.contract)}"


def _phase_after(view: View, call: str) -> Phase:
    game = view.sample(0, episode="hand")
    game.step(call)
    return game.phase
