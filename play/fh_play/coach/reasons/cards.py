"""The reason for a card or a discard. The contract is never named, as "7♥" would read like another card."""

from collections.abc import Sequence

from fh_env import Phase, Trick, View
from fh_env.notation.names import SUIT_LETTERS, SUIT_WORDS, pretty
from fh_env.rules import HAND_SIZE
from fh_env.support.words import in_a_list
from fh_play.coach.advice import Option
from fh_play.coach.reasons.figures import beside, counted, how_often, is_ahead, makes, number, tenths
from fh_play.coach.sense import (
    MISERES,
    beats,
    claiming_lead,
    equals,
    height,
    higher_out,
    is_an_opponent_to_come,
    is_partner,
    setting_lead,
)
from fh_play.counting import outstanding

_SUIT_WORDS = dict(zip(SUIT_LETTERS, SUIT_WORDS, strict=True))
_MOST_TO_DRIVE_OUT = 2
_LEAST_GAP_IN_CHANCES = 0.05  # Two that are nearer may still round to different tenths.


def reason(view: View, options: Sequence[Option]) -> str:
    """Argue for the first of some cards or discards: a fact about the position, a colon, and the comparison."""
    moves = options[0].moves
    if view.phase is Phase.DISCARD:
        return f"{_name(view, moves)} {_as_a_discard(view, moves)}: {_comparison(view, options)}"

    [card] = moves
    name = _name(view, moves)
    if len(view.legal_moves) == 1:
        return f"{name} is the only card that you may play: {_prospects(view, options[0])}"
    if card == claiming_lead(view):
        return f"the rest of the tricks are yours however the cards lie, if you lead from the top: start with {name}"
    if card == setting_lead(view):
        return f"{name} sets the misère at once: the declarer must go over it, and nobody can go higher"
    fact = _as_a_follow(view, view.trick, card) if view.trick else _as_a_lead(view, card)
    return f"{name} {fact}: {_comparison(view, options)}"


def _name(view: View, moves: Sequence[str]) -> str:
    cards = in_a_list(pretty(move) for move in moves)
    return f"throwing the {cards}" if view.phase is Phase.DISCARD else f"the {cards}"


def _comparison(view: View, options: Sequence[Option]) -> str:
    """Set the advice beside the best option that is clearly worse: by the odds if they differ, or else by points."""
    advised = options[0]
    worse = [option for option in options if is_ahead(advised, option)]
    rival = next((option for option in worse if advised.points - option.points > option.error), None)
    if rival is None:
        return f"nothing does better, and {_prospects(view, advised)}"

    assert advised.chance is not None
    assert rival.chance is not None
    rivals_name = _name(view, rival.moves)
    more_often = tenths(advised.chance) - tenths(rival.chance)
    by_points = f"that {beside(advised, rival, rivals_name)}"
    if more_often == 0:
        return f"{by_points}, and either way {_prospects(view, advised)}"
    if (more_often > 0) != _is_ours(view) or abs(advised.chance - rival.chance) < _LEAST_GAP_IN_CHANCES:
        return by_points
    return f"{_whose(view)} then {makes(advised.chance)}, against {how_often(rival.chance)} after {rivals_name}"


def _prospects(view: View, advised: Option) -> str:
    if view.tricks_needed is not None:
        assert view.declarer is not None
        taken = view.tricks_won[view.rules.side_of(view.declarer)]
        if taken >= view.tricks_needed:
            return f"{_whose(view)} is already made"
        if taken + HAND_SIZE - len(view.tricks) < view.tricks_needed:
            return f"{_whose(view)} is already set"
    return f"{_whose(view)} {makes(advised.chance)}"


def _is_ours(view: View) -> bool:
    return view.declarer == view.seat or is_partner(view, view.declarer)


def _whose(view: View) -> str:
    if view.declarer == view.seat:
        return "your contract"
    return "partner's contract" if _is_ours(view) else "their contract"


def _as_a_discard(view: View, thrown: Sequence[str]) -> str:
    kept = [card for card in view.hand if card not in thrown]
    if view.contract in MISERES:
        high_cards = [card for card in kept if card == "JK" or card[1] in "TJQKA"]
        words = f"leaves {counted(len(high_cards), 'card')} above the nine"
    elif view.trumps:
        trumps = [card for card in kept if view.suit_of(card) == view.trumps]
        words = f"keeps {counted(len(trumps), 'trump')}"
    else:
        high_cards = [card for card in kept if card == "JK" or card[1] in "KA"]
        words = f"keeps {counted(len(high_cards), 'card')} of king or better"

    emptied = {view.suit_of(card) for card in thrown} - {view.suit_of(card) for card in kept}
    voids = [word for suit, word in _SUIT_WORDS.items() if suit in emptied]
    is_a_void_welcome = view.trumps is not None or view.contract in MISERES
    return f"{words}, and makes you void in {in_a_list(voids)}" if voids and is_a_void_welcome else words


def _as_a_lead(view: View, card: str) -> str:
    suit = view.suit_of(card[:2])
    if suit is None:  # The Joker, without trumps.
        return "cannot be beaten"
    noun = "trump" if suit == view.trumps else _SUIT_WORDS[suit].removesuffix("s")
    opponents = [seat for seat in range(view.rules.seats) if view.rules.side_of(seat) != view.side]
    theirs = outstanding(view, suit)
    higher = len(higher_out(view, card))
    if not theirs or all(suit in view.voids[seat] for seat in opponents if seat != view.sitting_out):
        return f"leads {noun}s, which no opponent can follow"
    if not higher and suit != view.trumps:
        return f"beats every {noun} still out"
    if view.contract in MISERES:
        if higher == len(theirs):
            return f"is below every {noun} still out"
        return f"is below {number(higher)} of the {counted(len(theirs), noun)} still out"
    if suit == view.trumps:
        words = f"draws trumps, with at most {number(len(theirs))} still out"
        return words if higher else f"{words}, and none higher"

    held = [other for other in view.hand if view.suit_of(other) == suit]
    has_trumps = any(view.suit_of(other) == view.trumps for other in view.hand)
    if len(held) == 1 and view.trumps and has_trumps:
        return f"is your only {noun}, so you could trump the next round"
    if card == held[-1] and held[0] not in equals(view, card):
        lowest = "lower" if len(held) == 2 else "lowest"
        return f"is the {lowest} of your {counted(len(held), noun)}, and keeps the {pretty(held[0])} back"
    if len(held) > 1 and higher <= _MOST_TO_DRIVE_OUT:
        return f"has only {counted(higher, f'higher {noun}')} to drive out"
    return f"is a lead from your {counted(len(held), noun)}" if len(held) > 1 else f"is your only {noun}"


def _as_a_follow(view: View, trick: Trick, card: str) -> str:
    best = next(play.name for play in trick.plays if play.seat == trick.winner)[:2]  # Less a led Joker's suit.
    partner_is_winning = is_partner(view, trick.winner)
    target = f"partner's {pretty(best)}" if partner_is_winning else f"the {pretty(best)}"
    winners = [move for move in view.legal_moves if beats(view, move)]
    if view.contract in MISERES:
        return _as_a_follow_in_misere(view, trick, card, target, winners)

    if card in winners:
        if partner_is_winning and winners == view.legal_moves:
            return f"has to overtake {target}"
        if partner_is_winning and is_an_opponent_to_come(view):
            target += ", with an opponent still to play"
        if view.trumps and view.suit_of(card) == view.trumps and trick.led != view.trumps:
            return f"overtrumps {target}" if view.suit_of(best) == view.trumps else f"trumps {target}"
        if partner_is_winning:
            return f"overtakes {target}"
        if len(winners) > 1 and card == min(winners, key=lambda move: height(view, move)):
            return f"is the cheapest card that beats {target}"
        return f"beats {target}"
    if partner_is_winning:
        return f"leaves {target} in front"
    if winners:
        cheapest = min(winners, key=lambda move: height(view, move))
        return f"saves your {pretty(cheapest)} for a later trick"
    if view.suit_of(card) != trick.led:
        return "is the card to spare, as you can neither follow suit nor win the trick"
    return f"is the card to spare, as you cannot beat {target}"


def _as_a_follow_in_misere(view: View, trick: Trick, card: str, target: str, winners: Sequence[str]) -> str:
    """The declarer wants to lose the trick, and the defenders want it to stay with the declarer."""
    losers = [move for move in view.legal_moves if move not in winners]
    is_thrown = card in losers and view.suit_of(card) != trick.led
    if view.seat == view.declarer:
        if is_thrown:
            return "can be thrown safely, as you have none of the suit led"
        if card in winners:
            return f"goes over {target}, in the hope of being overtaken" if losers else f"has to go over {target}"
        is_highest = len(losers) > 1 and card == max(losers, key=lambda move: height(view, move))
        return f"is your highest card that stays under {target}" if is_highest else f"stays under {target}"

    if trick.winner == view.declarer:
        if card in losers:
            return f"leaves the declarer winning with {target}"
        return f"goes over {target}" if losers else f"has to go over {target}"
    if any(play.seat == view.declarer for play in trick.plays):
        return "can be spared, as the declarer has already lost this trick"
    if is_thrown:
        return "can be spared, as you have none of the suit led"
    return f"stays under {target}, which the declarer has yet to duck" if card in losers else f"overtakes {target}"
