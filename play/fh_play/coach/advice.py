"""What the coach says about a position: its choice, the reason, and what each option is worth."""

from typing import Any, NamedTuple


class Option(NamedTuple):
    """An option is one thing that the seat might do, with what it is worth."""

    moves: tuple[str, ...]
    """A call, a card or the rest of a discard."""
    share: float | None
    """How often the bare network would choose it, which has no say in the order. This is None for a discard."""
    points: float
    """What the hand is then worth to the side, in net points that allow for the score of the match.

    An option that did better than the advice, but by no more than luck would explain, is put level with it.
    """
    error: float
    """The 95% margin of error of its difference from the advice."""
    chance: float | None
    """The chance that the contract is then made, or None if there is none.

    In the auction this is for the bid then standing, supposing that everybody lets it stand.
    """


class Advice(NamedTuple):
    """Advice is all that the coach has to say about a position."""

    choice: tuple[str, ...]
    """The advised call, card or rest of a discard. It is always the first option's."""
    reason: str
    """Why, in a player's words, with no capital or full stop."""
    options: list[Option]
    """Everything that was tried, with the most points first."""
    chances: dict[str, float]
    """In the auction, the chance of making each legal bid that could be the contract, if it wins the auction."""

    @property
    def contract_chance(self) -> float | None:
        """This is the chance that the contract is made after the advised choice, or None where there is none."""
        return self.options[0].chance

    def to_dict(self) -> dict[str, Any]:
        """Return the advice as plain data, for JSON."""
        options = [option._asdict() for option in self.options]
        return {**self._asdict(), "options": options, "contract_chance": self.contract_chance}
