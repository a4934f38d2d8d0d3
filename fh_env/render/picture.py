"""Where everything lies in the picture of a position. South is always at the bottom."""

from collections.abc import Iterator

from fh_env.notation.names import NORTH, SEAT_NAMES, SUIT_LETTERS, SUIT_WORDS, pretty
from fh_env.position import Phase, Position
from fh_env.render import captions
from fh_env.render.shapes import Box, Label, Pip, Point, Shape

# Multiples of 16, as video encoders prefer.
WIDTH = 960
HEIGHT = 592

_FELT = "#1f6146"
_PANEL = "#184d38"
_CHALK = "#f4f1e6"
_FAINT = "#a9cbb9"
_GOLD = "#ffd166"
_FACE = "#fffdf7"
_SPENT = "#cfdcd3"
_EDGE = "#56615b"
_BACK = "#2c4a85"
_PATTERN = "#5472ad"
_INK = {"S": "#1c1c22", "C": "#1c1c22", "D": "#c4262e", "H": "#c4262e", "J": "#6a3aa8"}

_CARD_WIDTH = 56
_CARD_HEIGHT = 80
_FAN_STEP = 28
_FAN_WIDTH = 312
_CENTRE = WIDTH / 2, HEIGHT / 2
_HANDS = (480, 496), (172, 296), (480, 96), (788, 296)  # By seat.
_PLAYS = (480, 342), (414, 296), (480, 250), (546, 296)
_CALLS_SHOWN = 10


def shapes(position: Position) -> Iterator[Shape]:
    """Yield the shapes of a position's picture, in the order that they must be drawn."""
    yield Box(0, 0, WIDTH, HEIGHT, 0, _FELT)
    yield Box(_CENTRE[0] - 134, _CENTRE[1] - 128, 268, 256, 28, _PANEL)
    yield from _headlines(position)
    yield from _scores(position)
    for seat, cards in enumerate(captions.hands(position)):
        yield from _seat(position, seat, cards)
    label, pile = captions.side_pile(position)
    if pile:
        yield from _fan(pile, (96, 496))
        yield Label(96, 562, label, 16, _FAINT)
    if position.plays:
        yield from _trick(position)
    else:
        yield from _auction(position)


def _spell(call: str) -> str:
    if not call[0].isdigit():
        return pretty(call)
    return f"{call[:-2]} no-trumps" if call.endswith("NT") else f"{call[:-1]} {_suit_word(call[-1])}"


def _suit_word(letter: str) -> str:
    return SUIT_WORDS[SUIT_LETTERS.index(letter)]


def _headlines(position: Position) -> Iterator[Shape]:
    yield Label(24, 36, f"Hand {position.hand_number}", 15, _FAINT, "start")
    yield Label(24, 62, captions.headline(position, _spell), 19, _CHALK, "start")
    yield Label(24, 88, captions.prompt(position), 17, _GOLD, "start")


def _scores(position: Position) -> Iterator[Shape]:
    rules = position.rules
    yield Box(WIDTH - 262, 16, 246, 36 + 24 * rules.sides, 10, _PANEL)
    rows = [("", "Tricks", "Score")]
    for side in range(rules.sides):
        rows.append((captions.side_name(rules, side), str(position.tricks_won[side]), str(position.scores[side])))
    for n, (name, tricks, score) in enumerate(rows):
        y = 38 + 24 * n
        size = 16 if n else 14
        fill = _CHALK if n else _FAINT
        yield Label(WIDTH - 248, y, name, size, fill, "start")
        yield Label(WIDTH - 96, y, tricks, size, fill, "end")
        yield Label(WIDTH - 30, y, score, size, fill, "end")


def _seat(position: Position, seat: int, cards: captions.Cards) -> Iterator[Shape]:
    x, y = _HANDS[seat]
    yield from _fan(cards, (x, y), _SPENT if seat == position.sitting_out else _FACE)
    name = ", ".join([SEAT_NAMES[seat], *captions.roles(position, seat)])
    yield Label(x, y - 54 if seat == NORTH else y + 66, name, 17, _GOLD if seat == position.to_act else _CHALK)


def _auction(position: Position) -> Iterator[Shape]:
    x, y = _CENTRE
    calls = position.calls
    yield Label(x, y - 102, "Auction" if len(calls) <= _CALLS_SHOWN else f"Last {_CALLS_SHOWN} calls", 14, _FAINT)
    for n, (seat, call) in enumerate(calls[-_CALLS_SHOWN:]):
        fill = _GOLD if call == position.contract else _CHALK
        yield Label(x - 26, y - 76 + 21 * n, SEAT_NAMES[seat], 15, _FAINT, "end")
        yield Label(x - 14, y - 76 + 21 * n, _spell(call), 15, fill, "start")


def _trick(position: Position) -> Iterator[Shape]:
    shown = captions.shown_trick(position)
    if shown is None:
        return
    (x, y) = _CENTRE
    (label, trick) = shown
    in_progress = position.phase is Phase.PLAY and position.trick is not None
    yield Label(x, y - 102, f"{label}: {_suit_word(trick.led)} led", 14, _FAINT)
    for seat, card in trick.plays:
        left = _PLAYS[seat][0] - _CARD_WIDTH / 2
        top = _PLAYS[seat][1] - _CARD_HEIGHT / 2
        if seat == trick.winner:
            yield Box(left - 3, top - 3, _CARD_WIDTH + 6, _CARD_HEIGHT + 6, 8, _GOLD)
        yield from _card(card, left, top, _FACE if in_progress else _SPENT)
    yield Label(x, y + 112, f"{SEAT_NAMES[trick.winner]} {'is winning' if in_progress else 'took it'}", 14, _FAINT)


def _fan(cards: captions.Cards, centre: Point, face: str = _FACE) -> Iterator[Shape]:
    gaps = max(len(cards) - 1, 1)
    step = min(_FAN_STEP, (_FAN_WIDTH - _CARD_WIDTH) / gaps)
    left = centre[0] - (_CARD_WIDTH + step * (len(cards) - 1)) / 2
    for n, card in enumerate(cards):
        yield from _card(card, left + step * n, centre[1] - _CARD_HEIGHT / 2, face)


def _card(card: str | None, x: float, y: float, face: str) -> Iterator[Shape]:
    yield Box(x, y, _CARD_WIDTH, _CARD_HEIGHT, 6, face, _EDGE)
    if card is None:
        yield Box(x + 4, y + 4, _CARD_WIDTH - 8, _CARD_HEIGHT - 8, 3, _BACK)
        yield Pip(x + _CARD_WIDTH / 2, y + _CARD_HEIGHT / 2, "D", 36, _PATTERN)
        return
    is_joker = card.startswith("JK")
    kind = "star" if is_joker else card[0]
    rank = "Jk" if is_joker else card[1].replace("T", "10")
    yield Label(x + 12, y + 20, rank, 17, _INK[card[0]])
    yield Pip(x + 12, y + 32, kind, 14, _INK[card[0]])
    yield Pip(x + 41, y + 61, kind, 22, _INK[card[0]])
