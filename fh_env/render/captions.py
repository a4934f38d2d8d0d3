"""What there is to show of a position, for the text and the picture alike."""

from collections.abc import Callable, Iterable

from fh_env.notation.names import SEAT_NAMES
from fh_env.position import Phase, Position, Trick
from fh_env.rules import Rules

Cards = tuple[str | None, ...]
"""Card names, with None for a card that is face down."""


def hands(position: Position) -> list[Cards]:
    """Return each seat's cards, face down where the position does not show them."""
    shown: list[Cards] = []
    for cards, size in zip(position.visible_hands, position.hand_sizes, strict=True):
        shown.append(cards or (None,) * size)
    return shown


def side_pile(position: Position) -> tuple[str, Cards]:
    """Return the label and the cards of the kitty until it is taken, and then those of the discards."""
    if position.phase is Phase.AUCTION or position.contract is None:
        return "Kitty", position.kitty or (None,) * position.rules.kitty_size
    return "Discards", position.discards or (None,) * int(position.table["discard_count"])


def shown_trick(position: Position) -> tuple[str, Trick] | None:
    """Return a label and the trick in progress or, between tricks, the one just taken. Before the lead it is None."""
    trick = position.trick
    if trick:
        return "Trick", trick
    tricks = position.tricks
    if tricks:
        return "Last trick", tricks[-1]
    return None


def side_name(rules: Rules, side: int) -> str:
    """Return a side's name, such as "South-North"."""
    return "-".join(SEAT_NAMES[side : rules.seats : rules.sides])


def by_side(rules: Rules, values: Iterable[object]) -> str:
    """Return a value for each side, each after its side's name."""
    return ", ".join(f"{side_name(rules, side)} {value}" for side, value in enumerate(values))


def roles(position: Position, seat: int) -> list[str]:
    """Return those of "dealer", "declarer" and "sits out" that are true of a seat."""
    declarer = None if position.phase is Phase.AUCTION else position.declarer
    holders = {"dealer": position.dealer, "declarer": declarer, "sits out": position.sitting_out}
    return [role for role, holder in holders.items() if holder == seat]


def headline(position: Position, spell: Callable[[str], str]) -> str:
    """Return the contract and how it stands. `spell` writes a bid."""
    if position.contract is None or position.declarer is None:
        return "Thrown in" if position.phase is Phase.OVER else "No bid yet"
    bid = spell(position.contract)
    contract = f"{bid[0].upper()}{bid[1:]} by {SEAT_NAMES[position.declarer]}"
    if position.phase is Phase.OVER:
        return f"{contract}, {'made' if position.made else 'lost'}"
    return f"{contract} so far" if position.phase is Phase.AUCTION else contract


def prompt(position: Position) -> str:
    """Return who is to do what, or how the hand ended."""
    if position.to_act is not None:
        verbs = {Phase.AUCTION: "raise or pass" if position.is_last_raise else "call", Phase.DISCARD: "discard"}
        verb = verbs.get(position.phase, "play" if position.trick else "lead")
        return f"{SEAT_NAMES[position.to_act]} to {verb}"
    if position.winner is None:
        return "The hand is over"
    return f"Match to {side_name(position.rules, position.winner)}"
