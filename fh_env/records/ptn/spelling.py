"""Seats, cards, hands and calls, as Trickster spells them."""

import itertools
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
CALLS_TO_A_LINE = 4

_SUITS_OF_A_HAND = "SHDC"
_LETTERS = str.maketrans(SUIT_SYMBOLS, SUIT_LETTERS, "\ufe0e\ufe0f")
_MISERES = {"MIS": "Misere", "OMIS": "OpenMisere"}
# Wider than the cards and calls that exist, so that a mistyped one is refused rather than taken for a signature.
_LIKE_A_MOVE = re.compile(r"-|PASS|(\d\d?|I)([SCDH]|NT)|[SCDH](\d\d?|[TJQKA])|J[HKL](:.)?")


def seat_name(seat: int, rules: Rules) -> str:
    """Name a seat as Trickster does, which calls the third of three East."""
    return SEAT_TAGS[SEATS[rules.seats][seat]]


def is_like_a_move(word: str) -> bool:
    """Whether a word is meant as a card, a call or the dash that stands for neither."""
    return bool(_LIKE_A_MOVE.fullmatch(word.upper().translate(_LETTERS))) or _misere_in(word) is not None


def has_moves(words: Iterable[str]) -> bool:
    """Whether two moves stand side by side among these words, as they do in a row but not in a sentence."""
    return any(first and second for first, second in itertools.pairwise(map(is_like_a_move, words)))


def read_seat(text: str, seats: int) -> int:
    """Read a seat's letter, at a table of so many seats."""
    letters = list(SEATS[seats])
    letter = text.strip().upper()
    if letter not in letters:
        raise RecordError(f"{text!r:.40} is not a seat: they are {' '.join(letters)}")
    return letters.index(letter)


def read_by_seat(value: str, what: str) -> list[str]:
    """Read a value like "E:a b c d", whose words run clockwise from the seat named, in order from South."""
    first, _, rest = value.partition(":")
    words = rest.split()
    if len(words) not in SEATS:
        raise RecordError(f"we need a seat, a colon and the {what} of three or four players, not {value!r:.60}")
    south = -read_seat(first, len(words))
    return words[south:] + words[:south]


def read_number(word: str) -> int:
    """Read a whole number of up to ten digits."""
    if not re.fullmatch("[-+]?[0-9]{1,10}", word):
        raise RecordError(f"{word!r:.40} is not a whole number")
    return int(word)


def read_card(word: str) -> str:
    """Read a card. A led Joker may name its suit, as `JH:S`, which is our own spelling."""
    name = word.upper()
    if re.fullmatch(f"{JOKER}(:[{SUIT_LETTERS}])?", name):
        return name.replace(JOKER, "JK")
    if name == "JL":
        raise RecordError("we lack a second Joker")
    if name == "JK" or name not in CARD_NAMES:
        raise RecordError(f"{word!r:.40} is not a card")
    return name


def read_cards(text: str) -> list[str]:
    """Read cards that are run together, such as "C5HKH5"."""
    letters = "".join(text.split())
    return [read_card(letters[start : start + 2]) for start in range(0, len(letters), 2)]


def read_hand(text: str) -> list[str]:
    """Read a hand such as "8.A976.Q.T96.H"."""
    groups = text.upper().split(".")
    if len(groups) not in (4, 5):
        raise RecordError(f"a hand is spades.hearts.diamonds.clubs, and then .H for the Joker, not {text!r:.40}")
    cards = []
    for suit, ranks in zip(_SUITS_OF_A_HAND + "J", groups, strict=False):
        cards += [read_card(suit + rank) for rank in ranks]
    return cards


def read_call(word: str, rules: Rules) -> str:
    """Read a pass, a bid, an inkle, or any plain word for a misère."""
    name = word.upper().translate(_LETTERS)
    if re.fullmatch("I([SCDH]|NT)", name):
        if not rules.inkles:
            raise RecordError(f"{word!r} is an inkle, which the Australian auction does not have")
        return "6" + name[1:]
    if re.fullmatch("PASS|([6-9]|10)([SCDH]|NT)", name):
        return name
    misere = _misere_in(word)
    if misere is None:
        raise RecordError(f"{word!r:.40} is not a call that we know")
    return misere


def _misere_in(word: str) -> str | None:
    if not word.lower().startswith(("m", "o", "n", "c")):  # The parser is slow, and a signature may be long.
        return None
    try:
        name = ACTIONS[parse_move(word, bidding=True)]
    except MalformedMoveError:
        return None
    return name if name in _MISERES else None


def spell_cards(names: Iterable[str]) -> str:
    """Spell some cards, run together."""
    return "".join(name.replace("JK", JOKER) for name in names)


def spell_hand(names: Sequence[str]) -> str:
    """Spell a hand by its suits, with a fifth group if it holds the Joker."""
    groups = ["".join(name[1] for name in names if name[0] == suit) for suit in _SUITS_OF_A_HAND]
    if "JK" in names:
        groups.append("H")
    return ".".join(groups)


def spell_call(name: str, rules: Rules) -> str:
    """Spell a call. Where there are inkles, a six is one."""
    if name == "PASS":
        return "Pass"
    if name in _MISERES:
        return _MISERES[name]
    return pretty(name).replace("6", "i") if rules.inkles else pretty(name)
