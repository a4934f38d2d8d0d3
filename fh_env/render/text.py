"""A position as lines of text."""

from collections.abc import Iterable

from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.position import Move, Phase, Position
from fh_env.render import captions


def to_text(position: Position) -> str:
    rules = position.rules
    lines = [f"Hand {position.hand_number}. {captions.headline(position, pretty)}. {captions.prompt(position)}."]

    def row(label: str, text: str, mark: str = " ") -> None:
        lines.append(f"{mark} {label:<11}{text}".rstrip())

    def by_side(values: Iterable[object]) -> str:
        return ", ".join(f"{captions.side_name(rules, side)} {value}" for side, value in enumerate(values))

    for seat, cards in enumerate(captions.hands(position)):
        roles = ", ".join(captions.roles(position, seat))
        row(SEAT_NAMES[seat], f"{_cards(cards)}{f'  ({roles})' * bool(roles)}", ">" if seat == position.to_act else " ")
    label, pile = captions.side_pile(position)
    if pile:
        row(label, _cards(pile))
    if position.calls:
        row("Calls", _moves(position.calls))
    if shown := captions.shown_trick(position):
        row(shown[0], _moves(shown[1].plays))
        row("Tricks", by_side(position.tricks_won))
    if position.phase is Phase.OVER:
        row("Points", by_side(f"{points:+}" for points in position.points))
    row("Score", by_side(position.scores))
    return "\n".join(lines)


def _cards(cards: captions.Cards) -> str:
    return " ".join(pretty(card) if card else "··" for card in cards) or "-"


def _moves(moves: Iterable[Move]) -> str:
    return ", ".join(f"{SEAT_NAMES[seat]} {pretty(name)}" for seat, name in moves)
