"""What `fh replay` prints, and the keys that it waits for."""

from pathlib import Path

from fh_env import records
from fh_env.notation.names import SEAT_NAMES, pretty
from fh_env.notation.spelling import parse_seat
from fh_env.position import Phase
from fh_env.records import Record
from fh_env.render import to_text

_KEYS = "Enter: next move, b: back, n: next hand, q: quit > "


def walk_through(file: Path, hand: int | None, seat: str | None, waits: bool) -> None:
    """Show the hands of a file, or one of them, after each move. With a seat, show only what that seat knew."""
    for number, record in records.read_numbered(file, hand):
        viewer = None if seat is None else parse_seat(seat, record.rules.seats)
        if not _show(record, number, viewer, waits):
            return


def _show(record: Record, number: int, viewer: int | None, waits: bool) -> bool:
    """Show one hand, and return whether to go on to the next."""
    print(f"Record {number}, {record.heading}")
    moves = 0
    while moves <= len(record.moves):
        game = record.replay(moves)
        print(f"\n{_last_move(record, moves, viewer)}")
        print(to_text(game if viewer is None else game.view(viewer)))
        key = _ask() if waits else ""
        if key in ("n", "q"):
            return key == "n"
        moves = max(moves - 1, 0) if key == "b" else moves + 1
    print()
    return True


def _ask() -> str:
    try:
        return input(_KEYS).strip().lower()[:1]
    except EOFError:
        return "q"


def _last_move(record: Record, moves: int, viewer: int | None) -> str:
    if not moves:
        return "The deal"
    before = record.replay(moves - 1)
    move = pretty(record.moves[moves - 1])
    mover = int(before.table["to_act"])
    if before.phase is Phase.DISCARD:
        deed = f"discards {move}" if viewer in (None, mover) else "discards a card"
    elif before.phase is Phase.PLAY:
        deed = f"plays {move}"
    else:
        deed = "passes" if move == "pass" else f"bids {move}"
    return f"Move {moves} of {len(record.moves)}: {SEAT_NAMES[mover]} {deed}"
