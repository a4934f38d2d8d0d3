"""The declarer's discard, one card at a time."""

from fh_env.core.native.jit import kernel
from fh_env.core.table import PLAY, Table


@kernel
def legal_discards(table: Table) -> int:
    """Return the set of cards that the declarer may discard, which is all that it holds."""
    return table.hands[table.declarer]


@kernel
def discard(table: Table, card: int) -> None:
    """Put one of the declarer's cards face down. Play begins after the last."""
    table.hands[table.declarer] ^= 1 << card
    table.discards |= 1 << card
    table.discard_count += 1
    if table.discard_count == table.rules.kitty_size:
        table.phase = PLAY
