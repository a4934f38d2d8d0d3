"""A finished hand's score in words, for both tables. The kernels do the scoring; this only explains it."""

from collections.abc import Iterable

from fh_env import Move, Phase, Rules
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.position import Position
from fh_env.rules import HAND_SIZE, SLAM_POINTS, TRICK_POINTS
from fh_env.support.words import plural

AS_SOUTH = ("You", *SEAT_NAMES[1:])


def side_names(rules: Rules) -> tuple[str, ...]:
    return SEAT_NAMES[:3] if rules.seats == 3 else ("North–South", "East–West")


def listed(moves: Iterable[str]) -> str:
    return " ".join(map(pretty, moves))


def story(hand: Position, names: tuple[str, ...] = SEAT_NAMES) -> dict[str, str]:
    """The hand so far, by stage."""

    def told(moves: Iterable[Move]) -> str:
        return ", ".join(f"{names[seat]} {pretty(move)}" for seat, move in moves)

    stages = {"Auction": told(hand.calls), "Kitty": listed(hand.kitty), "Discard": listed(hand.discards)}
    tricks = filter(None, (*hand.tricks, hand.trick))
    stages |= {f"Trick {number}": told(trick.plays) for number, trick in enumerate(tricks, 1)}
    return {stage: words for stage, words in stages.items() if words}


def headline(hand: Position, names: tuple[str, ...] = SEAT_NAMES) -> str:
    if hand.to_act is not None:
        contract = "" if hand.phase is Phase.AUCTION else f", in {pretty(hand.contract or '')}"
        return f"The record stops here{contract}"
    if hand.declarer is None or hand.contract is None:
        was_inkled = any(call.name != "PASS" for call in hand.calls)
        return f"{'Nobody bid over the inkle' if was_inkled else 'Everyone passed'}: the hand is thrown in"
    return f"{names[hand.declarer]} {'made' if hand.made else 'went down in'} {pretty(hand.contract)}"


def reasons(hand: Position) -> list[str]:
    """By side, why it scored what it did."""
    if hand.declarer is None:
        return ["Nobody scores, and the deal moves on."] * hand.rules.sides
    bidders = hand.rules.side_of(hand.declarer)
    return [_bidders(hand, side) if side == bidders else _defenders(hand, side) for side in range(hand.rules.sides)]


def _bidders(hand: Position, side: int) -> str:
    value, taken, needed = hand.rules.bid_values[hand.contract or ""], hand.tricks_won[side], hand.tricks_needed
    if needed is None:
        if hand.made:
            return f"Lost every trick, which earns the bid's {value}."
        return f"Took trick {len(hand.tricks)}, which ends the hand and costs the bid's {value}."
    credit = hand.rules.discard_credit
    count = f"Took {plural(taken, 'trick')}, needing {needed}" + f" (the discards count for {credit})" * (credit > 0)
    if not hand.made:
        return f"{count}. Falling short costs the bid's {value}."
    if hand.points[side] > value:
        return f"A slam! Taking all ten tricks lifts the bid's {value} to {hand.points[side]}."
    if taken == HAND_SIZE and hand.rules.slam:
        return f"A slam! It would lift a bid to {SLAM_POINTS}, but this one already earns {value}."
    return f"{count}. The bid earns {value}{', and extra tricks earn nothing' * (taken > needed)}."


def _defenders(hand: Position, side: int) -> str:
    if hand.tricks_needed is None and not hand.rules.misere_defenders_score:
        return "Defenders score nothing against a misère."
    taken = hand.tricks_won[side]
    if not taken:
        return "Took no tricks."
    count = f"{plural(taken, 'trick')} at {TRICK_POINTS}{' each' * (taken > 1)}"
    if hand.points[side] < taken * TRICK_POINTS:
        return f"{count}, but defenders stop at {hand.scores[side]}: only a bid can win."
    return f"{count}."


def ending(hand: Position, names: tuple[str, ...]) -> str:
    """Why this hand was the last of its match. `names` are the sides'."""
    if hand.winner is None:
        return f"Nobody has won after {hand.hand_number} hands, so the match is drawn."
    target = hand.rules.target
    if (lowest := min(hand.scores)) <= -target:
        return f"{names[hand.scores.index(lowest)]} went out the back door, at −{target} or below."
    return f"{names[hand.winner]} reached {target}{' by making a bid' * hand.rules.must_bid_to_win}."
