"""Moves and seats, as people spell them.

    moves = ([seat [verb]] move)*
    move  = call  or  rank strain  or  strain rank  or  inkle strain  or  Joker [["as"] suit]

A move may not reach across a comma. A list is refused unless there is exactly one way to cut it into moves.
"""

import itertools
from typing import NamedTuple

from fh_env.errors import DealError, MalformedMoveError
from fh_env.notation.names import ACTION_NUMBERS, BID_NAMES, SEAT_NAMES
from fh_env.notation.tokens import Gap, Kind, Token, split_at, text_of, tokenize, trailing_punctuation

FACE_DOWN = "?"
DASH = "-"

_LONGEST_MOVE = 80  # characters
_LONGEST_ENTRY = 7  # tokens, as in "West leads JK as hearts"
_STRAINS = (Kind.SUIT, Kind.NO_TRUMPS)
_INITIALS = {name[0]: name for name in SEAT_NAMES}


class TypedMove(NamedTuple):
    """One entry in a typed list of moves."""

    text: str
    """The move, for `parse_move`. It may also be `FACE_DOWN`, or `DASH` for a dash that might stand for a pass."""
    seat: str | None = None
    """The seat that is said to make it, for `parse_seat`."""


def parse_move(text: str, bidding: bool) -> int:
    """Return the action that a person means by some text. `bidding` decides whether '10h' is a bid or a card."""
    text = text.strip()
    tokens = tokenize(text) if len(text) <= _LONGEST_MOVE else []
    name = _name_of(tokens, bidding)
    if name is not None:
        return ACTION_NUMBERS[name]

    numbers = [token for token in tokens if token.value.isdigit() or token.text.isdigit()]
    others = [token.kind for token in tokens if token not in numbers]
    if numbers and (others == [Kind.NO_TRUMPS] or (bidding and others == [Kind.SUIT])):
        raise MalformedMoveError(f"{text[:40]!r} is not a call: bids run from 6 to 10 tricks")
    if bidding:
        raise MalformedMoveError(f"{text[:40]!r} is not a call: try '7 hearts', '6nt', 'misere' or 'pass'")
    raise MalformedMoveError(f"{text[:40]!r} is not a card: try '10h', 'qs' or 'joker'")


def split_moves(text: str) -> list[TypedMove]:
    """Cut a typed list into its moves. They stay as text, since only the game can tell a bid of '10h' from a card.

    >>> [move.text for move in split_moves("p 7 no trumps open misere, joker as spades")]
    ['p', '7 no trumps', 'open misere', 'joker as spades']
    """
    entries = [entry for clause in split_at(tokenize(text), Gap.COMMA) for entry in _cut(clause)]
    separated = _separated_by_dashes(entries)
    moves = []
    for place, (move, entry) in enumerate(entries):
        is_hyphen = place > 0 and entry[0].gap is Gap.HYPHEN
        if DASH in entry[0].before and not (is_hyphen or move.seat or 0 < place < separated):
            moves.append(TypedMove(DASH))
        moves.append(move)
    if DASH in trailing_punctuation(text):
        moves.append(TypedMove(DASH))
    return moves


def parse_seat(text: str, seats: int) -> int:
    """Return the seat with a number, name or initial. The third of three is North, but some people call it East."""
    word = text.strip().lower()
    if seats == 3 and word in ("east", "e"):
        return 2
    for number, name in enumerate(SEAT_NAMES[:seats]):
        if word in (str(number), name.lower(), name[0].lower()):
            return number
    raise DealError(f"there is no seat {text!r:.40}: give 0 to {seats - 1}, or one of {', '.join(SEAT_NAMES[:seats])}")


def _name_of(tokens: list[Token], bidding: bool) -> str | None:
    """Return the name in `ACTIONS` of the one move that the tokens spell, if they spell one."""
    if [token.value for token in tokens[:2]] == ["J", "K"] and tokens[1].gap is Gap.NONE:
        tokens = [tokens[0]._replace(kind=Kind.JOKER), *tokens[2:]]
    if len(tokens) == 4 and text_of(tokens[1:3]).lower() == "as" and tokens[0].kind is Kind.JOKER:
        tokens = [tokens[0], tokens[3]]  # Anywhere else, "as" is the ace of spades.
    if any(token.text.lower() == "i" and (token.after or token is tokens[-1]) for token in tokens):
        return None  # "I" is an inkle only where it runs on into a strain.
    if len(tokens) == 2 and tokens[0].kind in _STRAINS and tokens[1].kind in (Kind.RANK, Kind.INKLE):
        tokens = tokens[::-1]

    match [token.kind for token in tokens]:
        case [Kind.CALL]:
            return tokens[0].value
        case [Kind.JOKER]:
            return "JK"
        case [Kind.JOKER, Kind.SUIT]:
            return f"JK:{tokens[1].value}"
        case [Kind.RANK | Kind.INKLE, Kind.SUIT | Kind.NO_TRUMPS]:
            rank, strain = tokens
            if rank.kind is Kind.INKLE or strain.kind is Kind.NO_TRUMPS or (bidding and rank.value.isdigit()):
                bid = rank.value + strain.value
                return bid if bid in BID_NAMES else None
            return strain.value + rank.value.replace("10", "T")
    return None


_Entry = tuple[TypedMove, list[Token]]


def _cut(clause: list[Token]) -> list[_Entry]:
    """Cut a run of tokens into moves, in the only way that there is."""
    cuts: dict[int, list[list[_Entry]]] = {0: [[]]}  # By place, up to two ways to cut all that comes before it.
    for start in range(len(clause)):
        for stop in range(start + 1, min(start + _LONGEST_ENTRY, len(clause)) + 1):
            move = _move_between(clause, start, stop) if start in cuts else None
            if move is not None:
                ways = cuts.get(stop, []) + [[*earlier, (move, clause[start:stop])] for earlier in cuts[start]]
                cuts[stop] = ways[:2]

    if len(clause) not in cuts:
        rest = clause[max(cuts) :]
        examples = "try 'pass, 7 hearts, misere', or '10h qs joker'"
        raise MalformedMoveError(f"the moves cannot be read from {text_of(rest)[:40]!r} on: {examples}")
    if len(cuts[len(clause)]) > 1:
        raise MalformedMoveError(f"{text_of(clause)[:40]!r} can be read in two ways: put commas between the moves")
    return cuts[len(clause)][0]


def _move_between(clause: list[Token], start: int, stop: int) -> TypedMove | None:
    """Return the move that `clause[start:stop]` spells, with its seat if it names one."""
    tokens = clause[start:stop]
    is_cut_from_a_word = stop < len(clause) and clause[stop].gap <= Gap.NONE
    if is_cut_from_a_word and (clause[stop].gap is Gap.OF or any(token.gap > Gap.NONE for token in tokens[1:])):
        return None
    if _is_move(tokens):
        return TypedMove(text_of(tokens))

    first, *rest = tokens
    # "S" and "N" are strains too, so an initial must stand apart, and either open the clause or have a colon.
    is_initial = first.text.upper() in _INITIALS and bool(first.after) and (start == 0 or ":" in first.after)
    if not rest or not (first.kind is Kind.SEAT or is_initial):
        return None
    seat = _INITIALS[first.text[0].upper()]
    if rest[0].kind is Kind.VERB:
        verb, *rest = rest
        if verb.value:
            return None if rest else TypedMove(verb.value, seat)
    return TypedMove(text_of(rest), seat) if _is_move(rest) else None


def _is_move(tokens: list[Token]) -> bool:
    return [token.kind for token in tokens] == [Kind.FACE_DOWN] or _name_of(tokens, bidding=False) is not None


def _separated_by_dashes(entries: list[_Entry]) -> int:
    """Return how many of the first moves have dashes between them that cannot be passes, as in "6s - pass - 7h"."""
    run = entries[:1] + list(itertools.takewhile(lambda entry: entry[1][0].before.count(DASH) == 1, entries[1:]))
    spells_a_pass = any(tokens[-1].value == "PASS" for _, tokens in run)
    return len(run) if spells_a_pass else 0
