"""Whole hands and runs of moves, as people type them."""

import re

from fh_env.errors import MalformedMoveError
from fh_env.notation.spelling import parse_move, shorthand

MAX_TYPED = 2_000
_LONGEST_PHRASE = 4  # words, as in "the ten of hearts"
_BREAK = re.compile(r"[,;/|\n]")
_JOKER = re.compile(r"\bjoker\b|(?<![♠♣♦♥])\bjk\b(?![♠♣♦♥])|🃏", re.IGNORECASE)  # ♥JK is two hearts.
_VOID = re.compile(r"(?:[♠♣♦♥]|spades|clubs|diamonds|hearts)[\s:]*(?:[-–—]|void|none)(?!\w)", re.IGNORECASE)
_SUIT, _RANKS = "(?P<suit>[SCDH])", "(?P<ranks>[2-9TJQKA]+)"


def parse_cards(text: str) -> list[str]:
    """Card by card, as in 'ah kh 10h joker', or suit by suit, as in '♥AK10 ♠5' or 'AKT hearts'.

    >>> parse_cards("joker, ♥ A K 10, 5 of spades")
    ['JK', 'HA', 'HK', 'HT', 'S5']
    """
    rest, jokers = _JOKER.subn(" ", _VOID.sub(" ", _limited(text)))
    parts = _BREAK.split(rest)
    # A suit may come before its ranks or after them, so the smallest pieces that make sense decide which it is.
    for pieces in ([piece for part in parts for piece in _pieces_of(part)], [" ".join(parts)]):
        if None not in (holdings := list(map(_holding, pieces))):
            return ["JK"] * jokers + [card for holding in holdings for card in holding or ()]
    words = rest.replace(",", " ").split()
    culprit = next((word for word in words if re.search("[^SCDH2-9TJQKA]", _letters(word))), text)
    raise MalformedMoveError(f"{culprit!r:.60} does not read as cards: try 'joker jh 10h as', or '♥J10 ♠A joker'")


def _pieces_of(part: str) -> list[str]:
    return [part] if None in map(_holding, part.split()) else part.split()


def _holding(text: str) -> list[str] | None:
    """The cards of some suits, each named before its ranks or each after."""
    letters = _letters(text)
    for group in (_SUIT + _RANKS, _RANKS + _SUIT):
        if not re.sub(group, "", letters):
            return [each["suit"] + rank for each in re.finditer(group, letters) for rank in each["ranks"]]
    return None


def _letters(text: str) -> str:
    return "".join(map(shorthand, text.split())).replace("10", "t").upper()


def split_moves(text: str) -> list[str]:
    """A phrase for each move. Only the game can tell whether '10h' is a bid or a card.

    >>> split_moves("p 7 no trumps open misere, joker as spades")
    ['p', '7 no trumps', 'open misere', 'joker as spades']
    """
    phrases = []
    for words in (part.split() for part in _BREAK.split(_limited(text))):
        while words:
            sizes = range(min(_LONGEST_PHRASE, len(words)), 1, -1)
            size = next((size for size in sizes if _is_one_move(words[:size])), 1)
            phrases.append(" ".join(words[:size]))
            words = words[size:]
    return phrases


def _is_one_move(words: list[str]) -> bool:
    try:
        parse_move(" ".join(words), bidding=False)
    except MalformedMoveError:
        return False
    return words[-1].lower() != "as"  # After the Joker, and with no suit to follow, that is the ace of spades.


def _limited(text: str) -> str:
    if len(text) > MAX_TYPED:
        raise MalformedMoveError(f"cards or moves may have at most {MAX_TYPED:,} characters")
    return text
