"""The candidates: what the coach tries in a position, and which a teacher would choose of those that do as well."""

from collections.abc import Mapping, Sequence

from fh_agents.networks.tier import Tier
from fh_agents.styles import is_natural
from fh_env import Phase, View
from fh_env.notation.names import SUIT_LETTERS
from fh_play.coach.sense import (
    MISERES,
    beats,
    claiming_lead,
    equals,
    height,
    higher_out,
    is_partner,
    may_partner_call,
    setting_lead,
    strain_of,
    trumps_held,
    would_lose_the_match,
    would_win_the_match,
)

Line = tuple[str, ...]
"""A call, a card or the rest of a discard."""

FAVOURITE_CALLS = 4
LIKELY_BIDS = 3
OTHER_DISCARDS = 3  # for the first card, and again for the last
LEAST_CHANCE = 0.2
LEAST_CHANCE_OF_A_MISERE = 0.35
LIKELY = 0.5
SAFE = 0.8
LONG_SUIT = 5  # trumps


def shares_of(view: View, tier: Tier) -> dict[str, float]:
    """Return how often the network would choose each natural move, best first."""
    natural = {move: share for move, share in tier.preferences(view).items() if is_natural(view, move)}
    total = sum(natural.values())
    return {move: share / total for move, share in natural.items()}


def calls(view: View, shares: Mapping[str, float], chances: Mapping[str, float]) -> list[Line]:
    """Return the network's favourite calls, the pass, and the bids that are likely to make and worth most.

    A long shot is left out unless it might save the match. It may pay as a bluff against the imagined players, but it
    is nothing to teach, and people may well let it stand. So is a bid that hides a longer suit, which only a partner
    who shares the network's habits would understand, and one that is worth less than a ten which never fails.
    """
    is_desperate = would_lose_the_match(view)
    long_shots = [bid for bid, chance in chances.items() if chance < _least_chance(bid) and not is_desperate]
    sound = [call for call in shares if call not in long_shots and not _hides_a_longer_suit(view, call)]
    sound = _from_any_sure_ten_up(view, sound, chances)
    favourites = [call for call in sound if shares[call] > 0][:FAVOURITE_CALLS]
    bids = [bid for bid in sound if bid in chances]
    likely = [bid for bid in bids if chances[bid] >= LIKELY]
    likely.sort(key=lambda bid: outright_worth(view, bid, chances[bid]), reverse=True)
    likeliest = sorted(bids, key=lambda bid: chances[bid], reverse=True)[:1]
    return [(call,) for call in dict.fromkeys([*favourites, "PASS", *likely[:LIKELY_BIDS], *likeliest])]


def _least_chance(bid: str) -> float:
    return LEAST_CHANCE_OF_A_MISERE if bid in MISERES else LEAST_CHANCE


def _from_any_sure_ten_up(view: View, sound: Sequence[str], chances: Mapping[str, float]) -> list[str]:
    values = view.rules.bid_values
    least = min((values[bid] for bid in sound if bid.startswith("10") and chances.get(bid) == 1), default=0)
    return [call for call in sound if call == "PASS" or values[call] >= least]


def _hides_a_longer_suit(view: View, call: str) -> bool:
    """Say whether a call brings in a new strain, when the seat could bid a longer suit for as many tricks.

    A six is a message to partner, so it must name the longest. A higher bid may name a suit that is one card shorter,
    which may be worth more.
    """
    strain = strain_of(call)
    level = call.removesuffix(strain)
    our_strains = [strain_of(made.name) for made in view.calls if view.rules.side_of(made.seat) == view.side]
    if not level or strain in our_strains or would_win_the_match(view, call, view.side):
        return False

    biddable = [suit for suit in SUIT_LETTERS if level + suit in view.legal_moves]
    longest = max((len(trumps_held(view, suit)) for suit in biddable), default=0)
    is_a_message = level == "6" and may_partner_call(view)
    if strain == "NT":
        return is_a_message and longest >= LONG_SUIT and "JK" not in view.hand
    shorter_by = longest - len(trumps_held(view, strain))
    return shorter_by > (0 if is_a_message else 1)


def outright_worth(view: View, bid: str, chance: float) -> float:
    """Return the points that a bid is expected to score if it is the contract, leaving out the defenders' tricks."""
    return (2 * chance - 1) * view.rules.bid_values[bid]


def cards(view: View, shares: Mapping[str, float]) -> list[Line]:
    """Return one of each run of equal cards. The first is provably best if any is, and otherwise the network's."""
    proven = proven_lead(view)
    moves = [proven] if proven else []
    moves += [_usual_equal(view, move) for move in shares if not proven or move not in equals(view, proven)]
    return [(move,) for move in dict.fromkeys(moves)]


def proven_lead(view: View) -> str | None:
    """Return a lead that is sure to take all the tricks, or to set an open misère at once. Otherwise return None."""
    return claiming_lead(view) or setting_lead(view)


def discards(view: View, tier: Tier) -> list[Line]:
    """Return the rest of the network's own discard, and then some that begin or end with its next choices."""
    firsts = _discards_liked(view, tier)
    found = _discards_from(view, tier, firsts[0])
    found += [_discards_from(view, tier, first)[0] for first in firsts[1:]]
    in_the_hands_order = [tuple(card for card in view.hand if card in discard) for discard in found]
    return list(dict.fromkeys(in_the_hands_order))


def _discards_from(view: View, tier: Tier, first: str) -> list[list[str]]:
    """Return the discards that begin with a card and go on as the network would, but for a choice of the last."""
    cards_left = view.rules.kitty_size - len(view.discards)
    if cards_left == 1:
        return [[first]]
    game = view.sample(0)  # Only the seat's own cards matter, so any deal will do.
    thrown = [first]
    game.step(first)
    while len(thrown) < cards_left - 1:
        thrown.append(_discards_liked(game.view(), tier)[0])
        game.step(thrown[-1])
    return [[*thrown, last] for last in _discards_liked(game.view(), tier)]


def _discards_liked(view: View, tier: Tier) -> list[str]:
    liked = dict.fromkeys(_usual_equal(view, card) for card in tier.preferences(view))
    return list(liked)[: 1 + OTHER_DISCARDS]


def _usual_equal(view: View, card: str) -> str:
    """Return the one of a card's equals that a player would pick. The network always picks the lowest."""
    run = equals(view, card)
    is_leading = view.phase is Phase.PLAY and view.trick is None
    if view.contract not in MISERES:
        wants_the_top = is_leading and not higher_out(view, card)
    elif view.seat == view.declarer:
        wants_the_top = not is_leading
    else:
        wants_the_top = view.trick is not None and view.suit_of(card[:2]) != view.trick.led
    return run[0] if wants_the_top else run[-1]


def teachers_choice(view: View, best: Line, as_good: Sequence[Line], chances: Mapping[str, float]) -> Line:
    """Choose among the lines that do as well as the best, which is one of them."""
    if view.phase is Phase.AUCTION:
        return _teachers_call(view, best, as_good, chances)
    is_misere = view.contract in MISERES
    if view.phase is Phase.DISCARD:
        pick = max if is_misere else min
        return pick([best, *as_good], key=lambda discard: sum(height(view, card) for card in discard))
    if view.trick is None:
        proven = (proven_lead(view),)
        return next((line for line in as_good if line == proven), best)

    if is_misere:
        if view.seat != view.declarer:
            return best
        safe = [line for line in [best, *as_good] if not beats(view, line[0])]
        return max(safe, key=lambda line: height(view, line[0]), default=best)
    if not is_partner(view, view.trick.winner):
        as_good = [line for line in as_good if beats(view, line[0]) == beats(view, best[0])]
    return min([best, *as_good], key=lambda line: height(view, line[0]))


def _teachers_call(view: View, best: Line, as_good: Sequence[Line], chances: Mapping[str, float]) -> Line:
    """Bid a safe contract that is worth more at once, rather than count on getting another turn."""
    [call] = best
    if call == "PASS":
        return best
    values = view.rules.bid_values
    higher = [bid for (bid,) in as_good if chances.get(bid, 0) >= SAFE and values[bid] > values[call]]
    worths = {bid: outright_worth(view, bid, chances[bid]) for bid in [call, *higher] if bid in chances}
    return (max(worths, key=lambda bid: worths[bid], default=call),)
