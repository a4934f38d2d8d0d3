"""Setting tables: shuffled from a seed, or from a deal that the user wrote."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from fh_env.core.bids import TRICK_POINTS
from fh_env.core.cards import HAND_SIZE
from fh_env.core.deal import begin_hand, start_matches
from fh_env.core.table import TABLE, Rng, Table, Tables
from fh_env.errors import DealError
from fh_env.notation.names import SEAT_NAMES, card_names
from fh_env.piles import own_hand, pile_of, sized
from fh_env.rules import MAX_TARGET, Rules


class Deal(TypedDict):
    """A hand before its first call."""

    hands: list[list[str]]
    kitty: list[str]
    dealer: int
    scores: list[int]


def new_tables(rules: Rules, rngs: Rng) -> Tables:
    """Return a table for each random state, at the first call of a match."""
    tables = np.zeros(len(rngs), TABLE)
    tables["rules"] = rules.record
    tables["rng"][:, 0] = rngs
    start_matches(tables)
    return tables


def read_deal(table: Table, rules: Rules) -> Deal:
    """Return a table's hand as it was dealt, with the scores before it."""
    return {
        "hands": [list(card_names(hand)) for hand in table["dealt"][: rules.seats]],
        "kitty": list(card_names(table["kitty"])),
        "dealer": int(table["dealer"]),
        "scores": (table["scores"] - table["points"])[: rules.sides].tolist(),
    }


def lay_deal(table: Table, rules: Rules, deal: Mapping[str, Any]) -> None:
    """Replace the hand on `table`. `scores` may be left out. A faulty deal changes nothing."""
    if not isinstance(deal, Mapping):
        raise DealError(f"a deal is a mapping of hands, kitty, dealer and scores, not a {type(deal).__name__}")
    unknown = [key for key in deal if key not in Deal.__annotations__]
    if unknown:
        raise DealError(f"a deal has hands, kitty, dealer and scores, but no {unknown[0]!r:.40}")
    missing = [key for key in ("dealer", "hands", "kitty") if key not in deal]
    if missing:
        raise DealError(f"the deal lacks its {missing[0]}")

    hands: list[int] = []
    for seat, hand in enumerate(sized(deal["hands"], rules.seats, "hands")):
        names = sized(hand, HAND_SIZE, f"cards in hand {seat} ({SEAT_NAMES[seat]}'s)")
        hands.append(pile_of(names, rules, elsewhere=sum(hands)))
    names = sized(deal["kitty"], rules.kitty_size, "cards in the kitty")
    kitty = pile_of(names, rules, elsewhere=sum(hands))
    _lay(table, rules, hands, kitty, deal["dealer"], deal.get("scores", [0] * rules.sides))


def lay_own_hand(rules: Rules, seat: int, hand: Iterable[str], dealer: int, scores: Sequence[int] | None) -> Table:
    """Return a table at its first call, on which every other hand and the kitty are empty."""
    table = new_tables(rules, np.zeros(1, np.uint64))[0]
    hands = [0] * rules.seats
    hands[_seat(seat, rules, "player")] = own_hand(hand, rules)
    _lay(table, rules, hands, 0, dealer, [0] * rules.sides if scores is None else scores)
    return table


def _lay(table: Table, rules: Rules, hands: list[int], kitty: int, dealer: Any, scores: Any) -> None:
    dealer = _seat(dealer, rules, "dealer")
    scores = [_score(each, rules) for each in sized(scores, rules.sides, "scores")]
    table["dealt"][: rules.seats] = hands
    table["kitty"] = kitty
    table["dealer"] = dealer
    table["scores"][: rules.sides] = scores
    begin_hand(table)


def _seat(seat: Any, rules: Rules, who: str) -> int:
    if not _is_whole(seat) or not 0 <= seat < rules.seats:
        raise DealError(f"the {who} must be a seat from 0 to {rules.seats - 1}, not {seat!r:.40}")
    return int(seat)


def _is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _score(score: Any, rules: Rules) -> int:
    if not _is_whole(score) or score % TRICK_POINTS:
        raise DealError(f"a score must be a multiple of 10, not {score!r:.40}")
    # Without the stop, defenders may pass the target and still have to bid.
    ceiling = 3 * MAX_TARGET if rules.must_bid_to_win and not rules.stop else rules.target
    if not -rules.target < score < ceiling:
        raise DealError(
            f"a score must lie between {-rules.target} and {ceiling}, without reaching either, which {score} does not"
        )
    return int(score)
