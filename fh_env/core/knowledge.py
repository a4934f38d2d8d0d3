"""What a seat knows, and the blanking of all else."""

from fh_env.core.bids import OPEN_MISERE
from fh_env.core.bits import count, has
from fh_env.core.cards import HAND_SIZE, JOKER_BIT, SUIT_CARDS, SUITS
from fh_env.core.native.jit import kernel
from fh_env.core.table import (
    AUCTION,
    HIDDEN,
    MAX_SEATS,
    PLAY,
    Table,
    copy_into,
    is_misere,
    played_cards,
)


@kernel
def is_exposed(table: Table) -> bool:
    """Whether the declarer's hand lies face up."""
    shown = table.tricks_played > 0 or not table.rules.late_exposure
    return table.contract == OPEN_MISERE and table.phase >= PLAY and shown


@kernel
def exposed_cards(table: Table) -> int:
    """Return the set of cards that lie face up in an open misère."""
    return table.hands[table.declarer] if is_exposed(table) else 0


@kernel
def took_kitty(table: Table, seat: int) -> bool:
    """Whether a seat has picked up the kitty, and so knows it and the discards."""
    return table.phase != AUCTION and seat == table.declarer


@kernel
def unseen_cards(table: Table, seat: int) -> int:
    """Return the set of cards in the pack that a seat has not seen."""
    discards = table.discards if took_kitty(table, seat) else 0
    return table.rules.cards & ~(table.hands[seat] | discards | played_cards(table) | exposed_cards(table))


@kernel
def hand_size(table: Table, seat: int) -> int:
    """Return how many cards a seat holds. Everybody knows this, so any view will do for `table`."""
    extra = table.rules.kitty_size - table.discard_count if took_kitty(table, seat) else 0
    return HAND_SIZE + extra - count(table.played[seat])


@kernel
def ruled_out(table: Table, seat: int) -> int:
    """Return the set of cards that a seat has shown it cannot hold."""
    cards = 0
    for suit in range(SUITS):
        if has(table.voids[seat], suit):
            cards |= SUIT_CARDS[table.trumps, suit]
    if cards and table.rules.joker_forced_in_misere and is_misere(table):
        cards |= JOKER_BIT
    return cards


@kernel
def conceal(table: Table, seat: int, view: Table) -> None:
    """Make `view` a copy of `table` that holds only what `seat` may know."""
    copy_into(table, view)
    view.viewer = seat
    view.rng[0] = 0
    for other in range(MAX_SEATS):
        if other != seat:
            view.dealt[other] = 0
            if other != table.declarer or not is_exposed(table):
                view.hands[other] = 0
    if not took_kitty(table, seat):
        view.kitty = view.discards = 0
        for n in range(table.discard_count):
            view.moves[table.call_count + n] = HIDDEN
