"""Card sense: what a seat can prove or see at a glance, from its own view and with no deal imagined."""

from fh_agents.styles import may_claim
from fh_env import View
from fh_env.notation.names import RANK_LETTERS, STRAIN_NAMES, card_names
from fh_play.counting import outstanding, ranked

MISERES = ("MIS", "OMIS")


def is_partner(view: View, seat: int | None) -> bool:
    """Say whether a seat is this one's partner."""
    return seat is not None and seat != view.seat and view.rules.side_of(seat) == view.side


def may_partner_call(view: View) -> bool:
    """Say whether the seat has a partner who is still in the auction."""
    partners_calls = [call.name for call in view.calls if is_partner(view, call.seat)]
    has_partner = view.rules.sides < view.rules.seats
    is_out = bool(partners_calls) if view.rules.one_round else "PASS" in partners_calls
    return has_partner and not is_out


def strain_of(call: str) -> str:
    """Return a bid's strain, such as "H" or "NT". Any other call stands for itself."""
    return call.lstrip("0123456789")


def trumps_held(view: View, suit: str) -> list[str]:
    """Return, from the top, the seat's cards that would be trumps if this suit were."""
    order = card_names(view.rules.cards, STRAIN_NAMES.index(suit))
    joker_and_bowers = order[:3]
    return [card for card in order if card in view.hand and (card in joker_and_bowers or card[0] == suit)]


def would_win_the_match(view: View, bid: str, side: int) -> bool:
    """Say whether a side would reach the target by making a bid."""
    return view.scores[side] + view.rules.bid_values[bid] >= view.rules.target


def would_lose_the_match(view: View) -> bool:
    """Say whether the standing bid is an opponent's, and would win the match if it were made."""
    if view.contract is None or view.declarer is None:
        return False
    bidders = view.rules.side_of(view.declarer)
    return bidders != view.side and would_win_the_match(view, view.contract, bidders)


def beats(view: View, card: str) -> bool:
    """Say whether a card would be winning the trick. Hidden cards have no say in that, so any deal will do to ask."""
    game = view.sample(0, episode="hand")
    game.step(card)
    trick = game.trick or game.tricks[-1]
    return trick.winner == view.seat


def is_an_opponent_to_come(view: View) -> bool:
    """Say whether an opponent has yet to play to this trick."""
    played = [play.seat for play in view.trick.plays] if view.trick else []
    waiting = set(range(view.rules.seats)) - {*played, view.sitting_out}
    return any(view.rules.side_of(seat) != view.side for seat in waiting)


def higher_out(view: View, card: str) -> list[str]:
    """Return the higher cards of a card's suit that another seat may yet play. The Joker has none."""
    suit = view.suit_of(card[:2])
    if suit is None:
        return []
    order = ranked(view, suit)
    return [other for other in outstanding(view, suit) if order.index(other) < order.index(card)]


def height(view: View, card: str) -> int:
    """Return a number that is greater for a card that a player would sooner keep for taking tricks."""
    suit = view.suit_of(card[:2])
    if suit is None:
        return 3 * len(RANK_LETTERS)
    if suit == view.trumps:
        return 3 * len(RANK_LETTERS) - ranked(view, suit).index(card)
    return RANK_LETTERS.index(card[1])


def equals(view: View, card: str) -> list[str]:
    """Return, from the top, a card and those held that are next to it once the cards that are gone are set aside."""
    suit = view.suit_of(card[:2])
    if suit is None:
        return [card]
    in_this_trick = [play.name for play in view.trick.plays] if view.trick else []
    in_play = {*view.hand, *view.unseen, *view.exposed, *in_this_trick}
    run: list[str] = []
    for other in ranked(view, suit):
        if other in view.hand:
            run.append(other)
        elif other in in_play:
            if card in run:
                break
            run = []
    return run


def claiming_lead(view: View) -> str | None:
    """Return the top card of a hand that could be claimed, a trump if it has one. Otherwise return None."""
    if not may_claim(view):
        return None
    # A loose Joker goes last, when any rules let it be led.
    return min(view.legal_moves, key=lambda move: (move.startswith("JK:"), view.hand.index(move[:2])))


def setting_lead(view: View) -> str | None:
    """Return a defender's lead that sets an open misère at this trick however the cards lie, or None."""
    if view.trick or not view.exposed or view.seat == view.declarer:
        return None
    [ally] = set(range(view.rules.seats)) - {view.seat, view.declarer, view.sitting_out}
    if "JK" in view.unseen and view.rules.joker_forced_in_misere:
        return None  # The other defender may have to win with it.
    for card in reversed(view.hand):
        suit = view.suit_of(card)
        if suit is None:
            continue
        order = ranked(view, suit)
        declarers = [other for other in order if other in view.exposed]
        if not declarers:
            continue
        above_the_lowest = order[: order.index(declarers[-1])]
        may_be_overtaken = suit not in view.voids[ally] and any(other in view.unseen for other in above_the_lowest)
        if card not in above_the_lowest and not may_be_overtaken:
            return card
    return None
