"""Seats, cards, hands and calls, as Trickster spells them."""

import contextlib
import re
from collections.abc import Iterable, Sequence

from fh_env.errors import MalformedMoveError
from fh_env.notation.names import ACTIONS, CARD_NAMES, SUIT_LETTERS, SUIT_SYMBOLS, pretty
from fh_env.notation.spelling import parse_move
from fh_env.records.record import RecordError
from fh_env.rules import Rules

NOTHING = "-"
JOKER = "JH"  # The jack of hearts is HJ.
SEATS = {3: "SWE", 4: "SWNE"}
SEAT_TAGS = {"S": "South", "W": "West", "N": "North", "E": "East"}

_GROUPS = "SHDC"
_LETTERS = str.maketrans(SUIT_SYMBOLS, SUIT_LETTERS, "\ufe0e\ufe0f")
_MISERES = {"MIS": "Misere", "OMIS": "OpenMisere"}


def read_seat(text: str, seats: int) -> int:
    if text.strip().upper() not in list(SEATS[seats]):
        raise RecordError(f"{text!r:.40} is not a seat: they are {' '.join(SEATS[seats])}")
    return SEATS[seats].index(text.strip().upper())


def read_card(word: str) -> str:
    """A led Joker may name its suit, as `JH:S`, which is our own spelling."""
    if re.fullmatch(f"{JOKER}(:[{SUIT_LETTERS}])?", name := word.upper()):
        return "JK" + name[2:]
    if name not in CARD_NAMES[:-1]:
        raise RecordError("we lack a second Joker" if name == "JL" else f"{word!r:.40} is not a card")
    return name


def read_cards(text: str) -> list[str]:
    return [read_card(word) for word in re.findall("..?", "".join(text.split()))]


def read_hand(text: str) -> list[str]:
    groups = text.upper().split(".")
    if len(groups) not in (4, 5):
        raise RecordError(f"a hand is spades.hearts.diamonds.clubs, and then .H for the Joker, not {text!r:.40}")
    return [read_card(suit + rank) for suit, ranks in zip(_GROUPS + "J", groups, strict=False) for rank in ranks]


def read_call(word: str, rules: Rules) -> str:
    name = word.upper().translate(_LETTERS)
    if re.fullmatch("I([SCDH]|NT)", name):
        if not rules.inkles:
            raise RecordError(f"{word!r} is an inkle, which the Australian auction does not have")
        return "6" + name[1:]
    if re.fullmatch("PASS|([6-9]|10)([SCDH]|NT)", name):
        return name
    with contextlib.suppress(MalformedMoveError):
        if (name := ACTIONS[parse_move(word, bidding=True)]) in _MISERES:
            return name
    raise RecordError(f"{word!r:.40} is not a call that we know")


def spell_cards(names: Iterable[str]) -> str:
    return "".join(names).replace("JK", JOKER)


def spell_hand(names: Sequence[str]) -> str:
    groups = ["".join(name[1] for name in names if name[0] == suit) for suit in _GROUPS]
    return ".".join(groups + ["H"] * ("JK" in names))


def spell_call(name: str, rules: Rules) -> str:
    spelt = (_MISERES | {"PASS": "Pass"}).get(name) or pretty(name)
    return spelt.replace("6", "i") if rules.inkles else spelt
