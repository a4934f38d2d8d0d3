"""A position as lines of text."""

from collections.abc import Iterable

from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.position import Move, Phase, Position
from fh_env.render import captions


def to_text(position: Position) -> str:
    """Return a position as lines of text, with a row for each seat."""
    rules = position.rules
    lines = [f"Hand {position.hand_number}. {captions.headline(position, pretty)}. {captions.prompt(position)}."]

    def row(label: str, text: str, mark: str = " ") -> None:
        lines.append(f"{mark} {label:<11}{text}".rstrip())

    for seat, cards in enumerate(captions.hands(position)):
        held = _cards(cards)
        roles = captions.roles(position, seat)
        if roles:
            held += f"  ({', '.join(roles)})"
        row(SEAT_NAMES[seat], held, mark=">" if seat == position.to_act else " ")
    label, pile = captions.side_pile(position)
    if pile:
        row(label, _cards(pile))
    if position.calls:
        row("Calls", _moves(position.calls))
    shown = captions.shown_trick(position)
    if shown:
        label, trick = shown
        row(label, _moves(trick.plays))
        row("Tricks", captions.by_side(rules, position.tricks_won))
    if position.phase is Phase.OVER:
        row("Points", captions.by_side(rules, [f"{points:+}" for points in position.points]))
    row("Score", captions.by_side(rules, position.scores))
    return "\n".join(lines)


def _cards(cards: captions.Cards) -> str:
    return " ".join(pretty(card) if card else "··" for card in cards) or "-"


def _moves(moves: Iterable[Move]) -> str:
    return ", ".join(f"{SEAT_NAMES[seat]} {pretty(name)}" for seat, name in moves)
