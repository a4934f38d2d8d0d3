"""Why a move is illegal, in words. The kernels decide that it is; this only explains."""

from fh_env.core.bids import FIRST_BID
from fh_env.core.bits import lowest, members
from fh_env.core.cards import JOKER, JOKER_LEAD, NO_TRUMPS, RANKS, SUIT_CARDS
from fh_env.core.play import ALL_SUITS
from fh_env.notation.names import ACTIONS, SUIT_WORDS, pretty
from fh_env.position import Phase, Position


def why_illegal(position: Position, action: int) -> str:
    """Return the reason why an action is illegal in a position. It draws only on what the seat to act knows."""
    if position.phase is Phase.OVER:
        return "the match is over" if position.winner is not None else "the hand is over"
    if position.phase is Phase.AUCTION:
        return _why_not_call(position, action)
    if action >= FIRST_BID:
        verb = "discard" if position.phase is Phase.DISCARD else "play"
        return f"the auction is over: {verb} a card"

    table = position.table
    card = min(action, JOKER)
    if not table["hands"][position.to_act] >> card & 1:
        if position.to_act == position.declarer and table["discards"] >> card & 1:
            return f"you have already discarded the {pretty(card)}"
        return f"you do not hold the {pretty(card)}"
    leading_without_trumps = position.phase is Phase.PLAY and not table["trick"] and position.trumps is None
    if leading_without_trumps:
        return _why_not_lead_joker(position, action)
    if action >= JOKER_LEAD:
        return "the Joker names a suit only when it is led without trumps"
    return _why_not_follow(position, card)


def _why_not_call(position: Position, action: int) -> str:
    bid = ACTIONS[action]
    standing = position.contract
    rules = position.rules
    ladder = list(rules.bid_values)
    if action < FIRST_BID:
        return "the auction is still open: bid or pass"
    if bid not in ladder:
        return f"these rules have no {pretty(bid)}"
    if standing and position.is_last_raise:
        return f"you have won the auction with {pretty(standing)}: raise it to more tricks in that strain, or pass"
    if standing and ladder.index(bid) <= ladder.index(standing):
        return f"{pretty(bid)} does not outrank {pretty(standing)}"
    if bid == "MIS":
        allowed = "seven or 8♠" if rules.misere_by_value else "seven"
        return f"misère may be bid only over a bid of {allowed}"
    if bid == "OMIS":
        return f"open misère may be bid only over a bid of {rules.open_misere_over} tricks or more"
    return "a bid of six is an inkle, which only the first two callers may make"


def _why_not_lead_joker(position: Position, action: int) -> str:
    table = position.table
    suit = action - JOKER_LEAD
    is_last_trick = position.hand_sizes[table["to_act"]] == 1
    if position.rules.joker_leads_new_suit and table["suits_led"] == ALL_SUITS and not is_last_trick:
        return "every suit has been led, so the Joker may be led only to the last trick"
    if action == JOKER:
        return "name the suit that the Joker leads, as in 'JK:H'"
    if table["voids"][position.to_act] >> suit & 1:
        return f"you have shown out of {SUIT_WORDS[suit]}, so the Joker cannot lead them"
    return f"{SUIT_WORDS[suit]} have been led, and the Joker must name a suit that has not"


def _why_not_follow(position: Position, card: int) -> str:
    trumps = int(position.table["trumps"])
    led = int(position.table["led"])
    following = int(position.table["hands"][position.to_act] & SUIT_CARDS[trumps, led])
    if not following:
        return f"you have no {SUIT_WORDS[led]}, so in misère you must play the Joker"
    must = f"you must follow {'trumps' if led == trumps else SUIT_WORDS[led]}"
    if trumps == NO_TRUMPS:
        return f"{must}: the Joker may be played only when you are void" if card == JOKER else must
    # Point out a card whose face misleads: the one offered, or the only kind that can follow.
    if card // RANKS == led:
        suspect = card
    elif all(held // RANKS != led for held in members(following)):
        suspect = lowest(following)
    else:
        return must
    return f"{must}: the {pretty(suspect)} is a {SUIT_WORDS[trumps][:-1]} here"
