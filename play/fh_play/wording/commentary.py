"""A hand and its score in words, for the browser and the terminal. The kernels do the scoring; this only explains."""

from collections.abc import Iterable

from fh_env import Move, Phase, Rules
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.position import Position
from fh_env.rules import HAND_SIZE, SLAM_POINTS, TRICK_POINTS
from fh_env.support.words import plural

AS_SOUTH = ("You", *SEAT_NAMES[1:])
"""The seats' names, as they are spoken to the person who sits South."""


def side_names(rules: Rules) -> tuple[str, ...]:
    """Return the name of each side. With three seats, each seat is a side."""
    return SEAT_NAMES[:3] if rules.seats == 3 else ("North–South", "East–West")


def listed(moves: Iterable[str]) -> str:
    """Write some cards or calls in a row, such as "Joker J♥ 10♠"."""
    return " ".join(pretty(move) for move in moves)


def told(moves: Iterable[Move], names: tuple[str, ...]) -> str:
    """Write some moves with their makers, such as "West 6♠, North pass". `names` are the seats'."""
    return ", ".join(f"{names[seat]} {pretty(move)}" for seat, move in moves)


def story(hand: Position, names: tuple[str, ...] = SEAT_NAMES) -> dict[str, str]:
    """Tell a hand so far, under a heading for each stage that has anything to show. `names` are the seats'."""
    stages = {"Auction": told(hand.calls, names), "Kitty": listed(hand.kitty), "Discard": listed(hand.discards)}
    for number, trick in enumerate([*hand.tricks, hand.trick], 1):
        if trick is not None:
            stages[f"Trick {number}"] = told(trick.plays, names)
    return {stage: words for stage, words in stages.items() if words}


def headline(hand: Position, names: tuple[str, ...] = SEAT_NAMES) -> str:
    """Say how a hand ended, such as "West went down in 8♣", or that it has not. `names` are the seats'."""
    if hand.phase is Phase.AUCTION:
        return "The record stops here"
    if hand.declarer is None or hand.contract is None:
        was_inkled = any(call.name != "PASS" for call in hand.calls)
        cause = "Nobody bid over the inkle" if was_inkled else "Everyone passed"
        return f"{cause}: the hand is thrown in"
    if hand.to_act is not None:
        return f"The record stops here, in {pretty(hand.contract)}"
    outcome = "made" if hand.made else "went down in"
    return f"{names[hand.declarer]} {outcome} {pretty(hand.contract)}"


def reasons(hand: Position) -> list[str]:
    """Say why each side scored what it did on a finished hand."""
    sides = range(hand.rules.sides)
    if hand.declarer is None or hand.contract is None:
        return ["Nobody scores, and the deal moves on." for _ in sides]
    bidders = hand.rules.side_of(hand.declarer)
    value = hand.rules.bid_values[hand.contract]
    return [_for_bidders(hand, side, value) if side == bidders else _for_defenders(hand, side) for side in sides]


def _for_bidders(hand: Position, side: int, value: int) -> str:
    needed = hand.tricks_needed
    if needed is None:
        if hand.made:
            return f"Lost every trick, which earns the bid's {value}."
        return f"Took trick {len(hand.tricks)}, which ends the hand and costs the bid's {value}."

    taken = hand.tricks_won[side]
    count = f"Took {plural(taken, 'trick')}, needing {needed}"
    if hand.rules.discard_credit:
        count += f" (the discards count for {hand.rules.discard_credit})"
    if not hand.made:
        return f"{count}. Falling short costs the bid's {value}."
    if hand.points[side] > value:
        return f"A slam! Taking all ten tricks lifts the bid's {value} to {hand.points[side]}."
    if taken == HAND_SIZE and hand.rules.slam:
        return f"A slam! It would lift a bid to {SLAM_POINTS}, but this one already earns {value}."
    if taken > needed:
        return f"{count}. The bid earns {value}, and extra tricks earn nothing."
    return f"{count}. The bid earns {value}."


def _for_defenders(hand: Position, side: int) -> str:
    if hand.tricks_needed is None and not hand.rules.misere_defenders_score:
        return "Defenders score nothing against a misère."
    taken = hand.tricks_won[side]
    if taken == 0:
        return "Took no tricks."
    count = f"1 trick at {TRICK_POINTS}" if taken == 1 else f"{taken} tricks at {TRICK_POINTS} each"
    if hand.points[side] < taken * TRICK_POINTS:
        return f"{count}, but defenders stop at {hand.scores[side]}: only a bid can win."
    return f"{count}."


def ending(hand: Position, names: tuple[str, ...]) -> str:
    """Say why a hand was the last of its match. `names` are the sides'."""
    if hand.winner is None:
        return f"Nobody has won after {hand.hand_number} hands, so the match is drawn."
    target = hand.rules.target
    lowest = min(hand.scores)
    if lowest <= -target:
        return f"{names[hand.scores.index(lowest)]} went out the back door, at −{target} or below."
    if hand.rules.must_bid_to_win:
        return f"{names[hand.winner]} reached {target} by making a bid."
    return f"{names[hand.winner]} reached {target}."
