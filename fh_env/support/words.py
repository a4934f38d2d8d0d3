"""Counts, lists and file names as they are written in a sentence."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterable

NUMBERS = dict(enumerate(["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]))


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as "no tricks", "1 trick" or "2,000 deals"."""
    if count == 0:
        return f"no {noun}s"
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def in_a_list(items: Iterable[object], conjunction: str = "and") -> str:
    """Return some items as a sentence lists them, such as "spades, clubs and hearts"."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def printable(text: object) -> str:
    """Return a user's text with its control characters spelled out, so that they cannot command a terminal."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in str(text))


def quoted(word: str | os.PathLike[str]) -> str:
    """Return a word or a path as it must be typed in a command on this system."""
    return subprocess.list2cmdline([word]) if sys.platform == "win32" else shlex.quote(os.fspath(word))
