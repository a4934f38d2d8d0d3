"""What the seat to act can read from the table. None of it depends on a hidden card."""

from fh_env.core.bits import count, has, lowest
from fh_env.core.cards import ABOVE, SUIT_CARDS, SUIT_OF
from fh_env.core.native.jit import kernel
from fh_env.core.play import next_player, trick_size
from fh_env.core.ranking import top_card
from fh_env.core.table import MAX_SEATS, NOBODY, Table, side_of

DECLARER, PARTNER, DEFENDER = range(3)
ROLES = 3

EVERYONE = -1  # As a set of seats.


@kernel
def has_partners(table: Table) -> bool:
    """Say whether the game is played in partnerships."""
    return bool(table.rules.sides < table.rules.seats)


@kernel
def partner_of(table: Table, seat: int) -> int:
    """Return the seat opposite, or `NOBODY` in a game without partners."""
    return seat ^ 2 if has_partners(table) else NOBODY


@kernel
def are_allies(table: Table, seat: int, other: int) -> bool:
    """Say whether two seats are partners or, with three seats, the two defenders."""
    if has_partners(table):
        return side_of(table, seat) == side_of(table, other)
    return (seat == table.declarer) == (other == table.declarer)


@kernel
def all_seats(table: Table) -> int:
    """Return the set of all the seats at the table."""
    seats: int = (1 << table.rules.seats) - 1
    return seats


@kernel
def allies(table: Table) -> int:
    """Return the set of other seats that play with the seat to act."""
    seat: int = table.to_act
    if has_partners(table):
        return 1 << (seat ^ 2)
    if seat == table.declarer:
        return 0
    return all_seats(table) & ~(1 << seat) & ~(1 << table.declarer)


@kernel
def enemies(table: Table) -> int:
    """Return the set of seats that play against the seat to act."""
    return all_seats(table) & ~allies(table) & ~(1 << table.to_act)


@kernel
def other_defender(table: Table) -> int:
    """Return the seat that defends with the seat to act."""
    return lowest(allies(table))


@kernel
def role_of(table: Table) -> int:
    """Return whether the seat to act is the `DECLARER`, the declarer's `PARTNER` or a `DEFENDER`."""
    if table.to_act == table.declarer:
        return DECLARER
    return PARTNER if partner_of(table, table.to_act) == table.declarer else DEFENDER


@kernel
def still_to_play(table: Table) -> int:
    """Return the set of seats that play to this trick after the seat to act."""
    seats = 0
    seat = table.to_act
    for _ in range(trick_size(table) - 1 - count(table.trick)):
        seat = next_player(table, seat)
        seats |= 1 << seat
    return seats


@kernel
def shown_out(table: Table, suit: int) -> int:
    """Return the set of seats that are known to lack a suit."""
    seats = 0
    for seat in range(MAX_SEATS):
        seats |= int(has(table.voids[seat], suit)) << seat
    return seats


@kernel
def played_by(table: Table, seats: int) -> int:
    """Return the cards that a set of seats has played."""
    cards = 0
    for seat in range(MAX_SEATS):
        if has(seats, seat):
            cards |= table.played[seat]
    return cards


@kernel
def bids_by(table: Table, seats: int) -> int:
    """Return the bids that a set of seats has made."""
    bids = 0
    for seat in range(MAX_SEATS):
        if has(seats, seat):
            bids |= table.bids[seat]
    return bids


@kernel
def higher(card: int, cards: int, trumps: int) -> int:
    """Return those of `cards` that outrank `card` in its suit."""
    return cards & ABOVE[trumps, card]


@kernel
def lower(card: int, cards: int, trumps: int) -> int:
    """Return those of `cards` that `card` outranks in its suit."""
    suit = SUIT_CARDS[trumps, SUIT_OF[trumps, card]]
    return cards & suit & ~ABOVE[trumps, card] & ~(1 << card)


@kernel
def is_sequence(top: int, cards: int, out: int, trumps: int) -> bool:
    """Say whether the next of `cards` below `top` is as good as it is."""
    rest = cards ^ (1 << top)
    return rest != 0 and higher(top_card(rest, trumps), out, trumps) == higher(top, out, trumps)
