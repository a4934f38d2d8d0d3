"""Odds, points and counts, as a player would say them."""

from fh_env.support.words import NUMBERS, plural
from fh_play.coach.advice import Option

LEAST_LEAD = 2
"""The fewest points by which one option is said to be better than another."""

_TIMES = {0: "almost never", 1: "once in ten", 2: "twice in ten", 10: "almost always"}


def tenths(chance: float | None) -> int:
    """Round a contract's chance to the tenths in which it is told."""
    assert chance is not None
    return round(10 * chance)


def how_often(chance: float | None) -> str:
    """Put a chance in words, such as "seven times in ten" or "almost never"."""
    return _TIMES.get(tenths(chance)) or f"{NUMBERS[tenths(chance)]} times in ten"


def makes(chance: float | None, adverb: str = "about") -> str:
    """Say how often a contract makes, such as "makes about seven times in ten" or "almost never makes"."""
    if tenths(chance) in (0, 10):
        return f"{how_often(chance)} makes"
    return f"makes {adverb} {how_often(chance)}"


def is_ahead(option: Option, other: Option) -> bool:
    """Say whether one option is worth enough more than another to speak of."""
    return option.points - other.points >= LEAST_LEAD


def beside(option: Option, other: Option, others_name: str) -> str:
    """Compare an option with one that is no better, such as "is worth about 30 points more than passing"."""
    if not is_ahead(option, other):
        return f"does as well as {others_name}"
    return f"is worth about {option.points - other.points:.0f} points more than {others_name}"


def number(count: int) -> str:
    """Spell out a small number."""
    return NUMBERS.get(count, str(count))


def counted(count: int, noun: str) -> str:
    """Return a count with its noun as `plural` does, but with a small number spelled out: "five trumps"."""
    return plural(count, noun).replace(str(count), number(count))
