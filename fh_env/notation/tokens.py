"""The words and signs that people type cards and calls in, and the gaps between them.

Punctuation is never a token. It only says how closely two tokens are tied, which `parsing` and `spelling` use to
decide what belongs together.
"""

import enum
import itertools
import re
import unicodedata
from typing import NamedTuple

from fh_env.errors import MalformedMoveError
from fh_env.notation.names import SEAT_NAMES

MAX_TYPED = 2_000


class Kind(enum.Enum):
    """What a token stands for."""

    RANK = enum.auto()  # Its value is a capital letter, or a number in digits, which may also be a bid's level.
    SUIT = enum.auto()
    NO_TRUMPS = enum.auto()
    JOKER = enum.auto()
    VOID = enum.auto()
    CALL = enum.auto()  # A call that names no strain.
    INKLE = enum.auto()
    FACE_DOWN = enum.auto()
    SEAT = enum.auto()
    VERB = enum.auto()  # What a seat does. One that is a whole move has that move as its value.
    UNKNOWN = enum.auto()


class Gap(enum.IntEnum):
    """How far apart two tokens stand, from the closest."""

    OF = enum.auto()  # "ten of hearts"
    NONE = enum.auto()  # "10h"
    HYPHEN = enum.auto()  # "10-h", "h:10"
    SPACE = enum.auto()
    LINK = enum.auto()  # "and", or a dash that stands free
    COMMA = enum.auto()
    BREAK = enum.auto()  # a semicolon, a stroke or a new line


class Token(NamedTuple):
    """A word or a sign, with the punctuation on either side of it."""

    kind: Kind
    value: str
    text: str
    before: str = ""
    after: str = ""

    @property
    def gap(self) -> Gap:
        """How far this token stands from the one before it."""
        return next(gap for gap, pattern in _GAPS.items() if pattern.search(self.before))


# The first that matches decides.
_GAPS = {
    Gap.BREAK: re.compile(r"[;/|\n]"),
    Gap.COMMA: re.compile(","),
    Gap.OF: re.compile("of", re.IGNORECASE),
    Gap.LINK: re.compile(r"and|then|[&+]|.-|-.", re.IGNORECASE),
    Gap.SPACE: re.compile(r"\s"),
    Gap.HYPHEN: re.compile("."),
    Gap.NONE: re.compile(""),
}
_PUNCTUATION = {*",;/|&+-_:.()[]{}'\"`‘’“”•", "of", "the", "and", "then"}

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLINGS = {
    (Kind.SUIT, "S"): "s spade spades ♠ ♤",
    (Kind.SUIT, "C"): "c club clubs ♣ ♧",
    (Kind.SUIT, "D"): "d diamond diamonds ♦ ♢",
    (Kind.SUIT, "H"): "h heart hearts ♥ ♡",
    (Kind.NO_TRUMPS, "NT"): "n nt no nos notrump notrumps",
    **{(Kind.RANK, str(number)): f"{number} {word}" for number, word in enumerate(_NUMBERS, 2)},
    (Kind.RANK, "T"): "t",
    (Kind.RANK, "J"): "j jack knave",
    (Kind.RANK, "Q"): "q queen",
    (Kind.RANK, "K"): "k king",
    (Kind.RANK, "A"): "a ace",
    (Kind.JOKER, "JK"): "joker jkr bird 🃏",
    (Kind.VOID, ""): "void none",
    (Kind.CALL, "PASS"): "p pass nobid",
    (Kind.CALL, "MIS"): "m mis misere nullo closedmis closedmisere closednullo",
    (Kind.CALL, "OMIS"): "om omis open openmis openmisere opennullo",
    (Kind.INKLE, "6"): "i inkle",
    (Kind.FACE_DOWN, "?"): "?",
    **{(Kind.SEAT, name): name.lower() for name in SEAT_NAMES},
    (Kind.VERB, ""): "bids calls discards leads plays",
    (Kind.VERB, "PASS"): "passes",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}

_TWO_WORDS = r"no[ \t_-]+(?:trumps?|bid)|(?:open|closed)[ \t_-]+(?:misere|mis|nullo)"
_PIECE = re.compile(rf"(?:{_TWO_WORDS})(?![a-z])|[a-z]+|10|.", re.IGNORECASE | re.DOTALL)
# Letters may run together, as in "akqh". An inkle is written "iS", since "is", "id" and "in" are also English.
_LETTERS = re.compile(r"(?i:[scdhtjqka]+|i(?:nt|c|h))|i[SDN]")
_PLAIN_SIGNS = str.maketrans("‐‒–—―−", "------", "\ufe0e\ufe0f\ufeff\u200b")


def tokenize(text: str) -> list[Token]:
    """Split typed text into tokens. A word that means nothing here is one of kind `UNKNOWN`."""
    if len(text) > MAX_TYPED:
        raise MalformedMoveError(f"cards or moves may have at most {MAX_TYPED:,} characters")
    tokens: list[Token] = []
    gaps = [""]
    for piece in _pieces(text):
        if _is_punctuation(piece):
            gaps[-1] += piece
        else:
            kind, value = _MEANINGS.get(_key(piece), (Kind.UNKNOWN, ""))
            tokens.append(Token(kind, value, piece))
            gaps.append("")
    return [token._replace(before=gaps[n], after=gaps[n + 1]) for n, token in enumerate(tokens)]


def trailing_punctuation(text: str) -> str:
    """Return what follows the last token of some text, or all of it if it has none."""
    trailing = list(itertools.takewhile(_is_punctuation, reversed(_pieces(text))))
    return "".join(reversed(trailing))


def split_at(tokens: list[Token], gap: Gap) -> list[list[Token]]:
    """Cut a run of tokens wherever two stand at least `gap` apart."""
    parts: list[list[Token]] = []
    for token in tokens:
        if not parts or token.gap >= gap:
            parts.append([])
        parts[-1].append(token)
    return parts


def text_of(tokens: list[Token]) -> str:
    """Return a run of one or more tokens as it was typed."""
    return tokens[0].text + "".join(token.before + token.text for token in tokens[1:])


def _pieces(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text).translate(_PLAIN_SIGNS)
    unaccented = "".join(char for char in decomposed if not unicodedata.combining(char))
    pieces = []
    for piece in _PIECE.findall(unaccented):
        if _key(piece) not in _MEANINGS and _LETTERS.fullmatch(piece):
            pieces += re.findall("(?i)nt|.", piece)
        else:
            pieces.append(piece)
    return pieces


def _is_punctuation(piece: str) -> bool:
    return piece.isspace() or piece.lower() in _PUNCTUATION


def _key(piece: str) -> str:
    return re.sub(r"[ \t_-]", "", piece.lower())
