"""Single moves and seats, as people spell them."""

import re
import unicodedata

from fh_env.core.bids import FIRST_BID, MISERE, OPEN_MISERE, PASS
from fh_env.core.cards import CARDS, JOKER
from fh_env.errors import DealError, MalformedMoveError
from fh_env.notation.names import ACTION_NUMBERS, BID_NAMES, SEAT_NAMES

_LONGEST_MOVE = 80
_SYMBOLS = str.maketrans(dict(zip("♠♣♦♥♤♧♢♡🃏", [*"scdhscdh", "jk"], strict=True)))
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {
    r"no\s+bid": "pass",
    r"no\s*trumps?|nos?": "nt",
    "spades?": "s",
    "clubs?": "c",
    "diamonds?": "d",
    "hearts?": "h",
    r"(?:joker|jk)(?:\s+as)?": "jk",  # On its own, "as" is the ace of spades.
    "ace": "a",
    "king": "k",
    "queen": "q",
    "jack|knave": "j",
    "inkle": "6",
    "of|the": "",
    **{word: str(n) for n, word in enumerate(_NUMBERS, 2)},
}
_CALLS = {
    **dict.fromkeys(["p", "pass"], PASS),
    **dict.fromkeys(["m", "mis", "misere", "nullo"], FIRST_BID + MISERE),
    **dict.fromkeys(["om", "omis", "open", "openmis", "openmisere", "opennullo"], FIRST_BID + OPEN_MISERE),
}
_BID = re.compile(r"(?P<level>[0-9]+)(?P<strain>nt?|[scdh])")
_BID_STRAIN_FIRST = re.compile(r"(?P<strain>nt?|[scdh])(?P<level>[0-9]+)")


def parse_move(text: str, bidding: bool) -> int:
    """Read a move as people type it. `bidding` decides whether '10h' is a bid or a card."""
    text = text.strip()
    word = shorthand(text) if len(text) <= _LONGEST_MOVE else ""
    if word in _CALLS:
        return _CALLS[word]
    if re.fullmatch("jk[scdh]?", word):
        return ACTION_NUMBERS["JK" + f":{word[2:].upper()}" * (len(word) > 2)]
    if (bid := _BID.fullmatch(word) or _BID_STRAIN_FIRST.fullmatch(word)) and (bidding or "n" in word):
        name = bid["level"] + ("NT" if "n" in word else bid["strain"].upper())
        if name not in BID_NAMES:
            raise MalformedMoveError(f"{text[:40]!r} is not a call: bids run from 6 to 10 tricks")
        return ACTION_NUMBERS[name]
    word = word.replace("10", "t").upper()
    for name in (word, word[::-1]):
        if ACTION_NUMBERS.get(name, CARDS) < JOKER:
            return ACTION_NUMBERS[name]
    examples = "'7 hearts', '6nt', 'misere' or 'pass'" if bidding else "'10h', 'qs' or 'joker'"
    raise MalformedMoveError(f"{text[:40]!r} is not a {'call' if bidding else 'card'}: try {examples}")


def parse_seat(text: str, seats: int) -> int:
    """By number, name or initial. The third of three seats is North, but some people and files call it East."""
    if seats == 3 and text.strip().lower() in ("east", "e"):
        return 2
    for number, name in enumerate(SEAT_NAMES[:seats]):
        if text.strip().lower() in (str(number), name.lower(), name[0].lower()):
            return number
    raise DealError(f"there is no seat {text!r:.40}: give 0 to {seats - 1}, or one of {', '.join(SEAT_NAMES[:seats])}")


def shorthand(text: str) -> str:
    """In lower case and without spaces, with a letter for each word or sign: '10h' for 'Ten of ♥'."""
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    text = re.sub(r"[-_:.,\ufe0e\ufe0f\ufeff]", " ", unaccented.lower())
    for pattern, short in _WORDS.items():
        text = re.sub(rf"(?<![a-z])(?:{pattern})(?![a-z])", short, text)
    return "".join(text.translate(_SYMBOLS).split())
