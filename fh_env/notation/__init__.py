"""Names for cards, bids and seats, reading what people type, and saying why a move is refused."""

from fh_env.notation.names import pretty

__all__ = ["pretty"]
