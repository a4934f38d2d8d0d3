"""The people at a table of friends: who sits where, who is still to come, and for whom an agent plays."""

import dataclasses
import secrets
from collections.abc import Iterable, Mapping

from fh_env.notation.names import SOUTH

STAND_IN = "sociable-club"
"""The agent that plays for a person who is away. It knows every preset and house option."""


@dataclasses.dataclass(frozen=True)
class Chair:
    """A seat that is a person's. One who has left for good leaves it with no visitor and no invitation."""

    visitor: str | None = None
    name: str | None = None
    invitation: str | None = None
    """The secret that lets someone take the seat, until they have."""
    has_stand_in: bool = False
    is_ready: bool = False
    """Whether the person has asked for the next hand."""
    stood_in: tuple[int, ...] = ()
    """The numbers of the hands in which the stand-in has moved for this seat."""


@dataclasses.dataclass(frozen=True)
class Company:
    """The people's chairs, by seat, and the help that their table allows. The host sits South."""

    chairs: Mapping[int, Chair]
    hints: bool = False
    take_backs: bool = False

    @classmethod
    def invited_by(cls, host: str, name: str, seats: Iterable[int], *, hints: bool, take_backs: bool) -> "Company":
        """Seat a visitor South under a name, and make an invitation for each of some other seats."""
        chairs = {seat: Chair(invitation=secrets.token_hex(16)) for seat in seats}
        return cls({SOUTH: Chair(host, name), **chairs}, hints, take_backs)

    @property
    def playing(self) -> list[int]:
        """The seats that no agent stands in for."""
        return [seat for seat, chair in self.chairs.items() if not chair.has_stand_in]

    @property
    def awaited(self) -> list[int]:
        """The seats that are still empty. Play begins once there are none."""
        return [seat for seat in self.playing if self.chairs[seat].visitor is None]

    @property
    def unready(self) -> list[int]:
        """The seats whose people have yet to ask for the next hand."""
        return [seat for seat in self.playing if not self.chairs[seat].is_ready]

    def seat_invited(self, invitation: str) -> int | None:
        """Return the seat that an invitation is for, or None if it is for none or has been used."""
        for seat, chair in self.chairs.items():
            if chair.invitation and secrets.compare_digest(chair.invitation, invitation):
                return seat
        return None

    def seating(self, seat: int, chair: Chair) -> "Company":
        """Return the company with one chair replaced."""
        return dataclasses.replace(self, chairs={**self.chairs, seat: chair})

    def changing(self, seat: int, **fields: bool) -> "Company":
        """Return the company with some of one chair's flags changed."""
        return self.seating(seat, dataclasses.replace(self.chairs[seat], **fields))  # type: ignore[arg-type]

    def noting_turn_of(self, seat: int, hand: int) -> "Company":
        """Return the company after an agent has moved for a seat in the hand of that number."""
        chair = self.chairs.get(seat)
        if chair is None or hand in chair.stood_in:
            return self
        return self.seating(seat, dataclasses.replace(chair, stood_in=(*chair.stood_in, hand)))

    def after_the_deal(self) -> "Company":
        """Return the company with nobody ready for a next hand."""
        chairs = {seat: dataclasses.replace(chair, is_ready=False) for seat, chair in self.chairs.items()}
        return dataclasses.replace(self, chairs=chairs)

    def turned(self, seat: int, seats: int) -> "Company":
        """Return the company with one seat as South. Only the host is left knowing the invitations."""
        chairs = {}
        for place, chair in self.chairs.items():
            invitation = chair.invitation if seat == SOUTH else None
            chairs[(place - seat) % seats] = dataclasses.replace(chair, invitation=invitation)
        return dataclasses.replace(self, chairs=chairs)
