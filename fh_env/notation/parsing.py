"""Several cards, as people type them.

    cards   = suit by suit with dots, as in "A7.AJ7.J94.5.H", or else parts, with Jokers anywhere among them
    part    = (suit rank*)+  or  (rank+ suit)+  or  smaller parts

A suit may stand before its ranks or after them, and the choice may change from one part to the next. Parts end at the
widest gaps. Every reading that this allows is worked out, and the text is refused unless there is exactly one.
"""

import itertools

from fh_env.errors import MalformedMoveError
from fh_env.notation.names import pretty
from fh_env.notation.tokens import Gap, Kind, Token, split_at, text_of, tokenize

Cards = tuple[str, ...]

_EXAMPLES = "try 'joker jh 10h as', or '♥J10 ♠A joker'"
_DOTTED_SUITS = "SHDC"
_DOTTED_JOKERS = ("h", "jk", "joker")


def parse_cards(text: str) -> list[str]:
    """Read cards typed one by one, as in 'ah kh 10h joker', or suit by suit, as in '♥AK10 ♠5' or 'AKT hearts'.

    Text that could mean two different sets of cards raises `MalformedMoveError`, as does text that means none.

    >>> parse_cards("joker, ♥ A K 10, 5 of spades")
    ['JK', 'HA', 'HK', 'HT', 'S5']
    """
    tokens = tokenize(text)
    for word in split_at(tokens, Gap.SPACE):
        if any(token.kind not in (Kind.RANK, Kind.SUIT, Kind.JOKER, Kind.VOID) for token in word):
            raise MalformedMoveError(f"{text_of(word)!r:.60} does not read as cards: {_EXAMPLES}")
    if _is_dotted(text, tokens):
        return _read_dotted(text)

    jokers, tokens = _take_jokers(tokens)
    readings = sorted(_readings(tokens, _possible_voids(tokens))) if tokens else [()]
    if not readings:
        reason = "it is not clear which ranks go with which suit"
        raise MalformedMoveError(f"{text!r:.60} does not read as cards, as {reason}: {_EXAMPLES}")
    if len(readings) > 1:
        first, second = next(pair for pair in zip(*readings[:2], strict=True) if pair[0] != pair[1])
        doubt = f"could hold the {pretty(first)} or the {pretty(second)}"
        raise MalformedMoveError(f"{text!r:.60} {doubt}: write every suit before its ranks, or every one after")
    return ["JK"] * jokers + list(readings[0])


def _is_dotted(text: str, tokens: list[Token]) -> bool:
    """Whether dots may be parting the suits, rather than serving as punctuation."""
    if text.count(".") < len(_DOTTED_SUITS) - 1:
        return False
    names_no_suit = all(token.kind is not Kind.SUIT for token in tokens)
    has_dotted_ranks = any(
        left.kind is Kind.RANK and "." in right.before and (right.kind is Kind.RANK or ".." in right.before)
        for left, right in itertools.pairwise(tokens)
    )
    return names_no_suit or has_dotted_ranks


def _read_dotted(text: str) -> list[str]:
    """Read Trickster's way of writing a hand, in which a fifth group holds the Joker."""
    groups = [tokenize(group) for group in text.split(".")]
    holdings = groups[: len(_DOTTED_SUITS)]
    extras = [text_of(group).lower() for group in groups[len(_DOTTED_SUITS) :] if group]
    names_a_suit = any(token.kind is Kind.SUIT for holding in holdings for token in holding)
    if names_a_suit or any(extra not in _DOTTED_JOKERS for extra in extras):
        layout = "spades.hearts.diamonds.clubs, and then .H for the Joker"
        raise MalformedMoveError(f"{text!r:.60} does not read as cards: with dots, write {layout}")
    cards = ["JK"] * len(extras)
    for suit, holding in zip(_DOTTED_SUITS, holdings, strict=True):
        cards += ["JK" for token in holding if token.kind is Kind.JOKER]
        cards += _cards(suit, holding)
    return cards


def _take_jokers(tokens: list[Token]) -> tuple[int, list[Token]]:
    """Return how many Jokers there are, and the other tokens. "JK" alone is the Joker, but "♥JK" is two hearts."""
    jokers = 0
    rest: list[Token] = []
    vacated = ""  # The punctuation around the Jokers that have just been passed.
    for word in split_at(tokens, Gap.HYPHEN):
        is_jk = text_of(word).lower() == "jk"
        if is_jk and _ends_in_a_label(rest) and word[0].gap < Gap.COMMA:
            doubt = f"'JK' after {rest[-1].text!r} could be the Joker, or the jack and king"
            raise MalformedMoveError(f"{doubt}: write 'joker' or 'K J'")
        for token in [word[0]._replace(kind=Kind.JOKER)] if is_jk else word:
            if token.kind is Kind.JOKER:
                jokers += 1
                vacated += token.before + " "
            else:
                rest.append(token._replace(before=vacated + token.before))
                vacated = ""
    return jokers, rest


def _ends_in_a_label(tokens: list[Token]) -> bool:
    """Whether the last token is a suit that still waits for its ranks."""
    if not tokens or tokens[-1].kind is not Kind.SUIT:
        return False
    clause = split_at(tokens, Gap.COMMA)[-1]
    is_tied_to_a_rank = len(clause) > 1 and clause[-1].gap <= Gap.NONE
    return clause[0].kind is Kind.SUIT and not is_tied_to_a_rank


def _possible_voids(tokens: list[Token]) -> set[str]:
    """Return the suits that are named only once, and with no rank straight after them as in "hearts - K"."""
    named = [token.value for token in tokens if token.kind is Kind.SUIT]
    suits = {suit for suit in named if named.count(suit) == 1}
    for token, following in itertools.pairwise(tokens):
        if following.kind is Kind.RANK and following.gap < Gap.COMMA:
            suits.discard(token.value)
    return suits


def _readings(tokens: list[Token], possible_voids: set[str]) -> set[Cards]:
    """Return the ways to read a run of ranks and suits. Where there are several, it may return only two."""
    whole = (_suits_first(tokens, possible_voids), _ranks_first(tokens))
    readings = {cards for cards in whole if cards is not None}
    widest = max((token.gap for token in tokens[1:]), default=Gap.NONE)
    if widest <= Gap.NONE:
        return readings
    by_part = [_readings(part, possible_voids) for part in split_at(tokens, widest)]
    if all(by_part):
        for choose in (min, max):
            readings.add(tuple(card for each in by_part for card in choose(each)))
    return readings


def _ranks_first(tokens: list[Token]) -> Cards | None:
    cards: list[str] = []
    ranks: list[Token] = []
    for token in tokens:
        if token.kind is not Kind.SUIT:
            ranks.append(token)
            continue
        leans_right = token is not tokens[-1] and not token.after and token.gap > Gap.NONE
        if leans_right or not _are_ranks(ranks):
            return None
        cards += _cards(token.value, ranks)
        ranks = []
    return None if ranks else tuple(cards)


def _suits_first(tokens: list[Token], possible_voids: set[str]) -> Cards | None:
    if tokens[0].kind is not Kind.SUIT:
        return None
    holdings: list[list[Token]] = []  # Each is a suit and its ranks.
    for token in tokens:
        if token.kind is Kind.SUIT:
            holdings.append([])
        holdings[-1].append(token)

    cards: list[str] = []
    for place, (suit, *ranks) in enumerate(holdings):
        if ranks:
            leans_left = place > 0 and suit.gap <= Gap.NONE and suit.gap < ranks[0].gap
            if leans_left or not _are_ranks(ranks):
                return None
        elif suit.value not in possible_voids or not _is_void(holdings, place):
            return None
        cards += _cards(suit.value, ranks)
    return tuple(cards)


def _is_void(holdings: list[list[Token]], place: int) -> bool:
    """Whether a suit with no ranks after it is plainly a void, and not the suit of a rank before it."""
    suit = holdings[place][0]
    is_marked = "-" in suit.after or ":" in suit.after
    if place == 0:
        return is_marked or len(holdings) > 1

    # It must stand at least as far off as the ranks before it do from each other and from their own suit.
    gaps = [rank.gap for rank in holdings[place - 1][1:]]
    spread = max(gaps, default=Gap.NONE)
    if is_marked:
        return suit.gap >= min(spread, Gap.HYPHEN)
    if suit.gap != spread:
        return suit.gap > spread
    # Just as far off, as in "♥ A K 5 ♣", it could take a rank, unless the layout is regular and shows otherwise.
    suits = [holding[0] for holding in holdings]
    is_regular = len({each.after for each in suits[:-1]}) == 1 and len({each.value for each in suits}) == len(suits)
    if not is_regular or any(token.kind is Kind.VOID for holding in holdings for token in holding):
        return False
    has_a_rank_to_spare = any(gap > Gap.NONE for gap in gaps[1:])
    if suit is not suits[-1] and not has_a_rank_to_spare:
        return True
    opens_with_a_dash = "-" in suits[0].before  # That could be a void that stands before its suit.
    return len(suits) == len(_DOTTED_SUITS) and not opens_with_a_dash


def _are_ranks(tokens: list[Token]) -> bool:
    """Whether some tokens can be all that one suit holds: one or more ranks, or else a word for a void."""
    return len(tokens) == 1 or {token.kind for token in tokens} == {Kind.RANK}


def _cards(suit: str, ranks: list[Token]) -> list[str]:
    return [suit + rank.value.replace("10", "T") for rank in ranks if rank.kind is Kind.RANK]
