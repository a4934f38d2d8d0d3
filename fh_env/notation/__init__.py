"""Names for cards, bids and seats, reading what people type, and saying why a move is refused."""

from fh_env.notation.names import pretty
from fh_env.notation.parsing import parse_cards

__all__ = ["parse_cards", "pretty"]
