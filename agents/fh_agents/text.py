"""An agent made from any function from text to text, such as a language model."""

import collections
import re
from collections.abc import Callable
from typing import Any

from fh_env import ACTIONS, MalformedMoveError, Phase, View, Views
from fh_env.agent import check_turn
from fh_env.core.bids import FIRST_BID, PASS
from fh_env.notation.refusals import why_illegal
from fh_env.render import to_prompt

__all__ = ["TextAgent"]

MAX_REPLY = 4000  # Characters. Only the end of a longer reply is read.
_LONGEST_NAME = 4  # Words, as in "the jack of hearts".
# The label begins a line or a sentence, or is a key in JSON: "their bid: 7H" is no verdict.
_VERDICT = re.compile(
    r"""(?:^|[.!?{]|,(?=\s*["']))[^\w\n]{0,8}(?:(?:my|final) ){0,2}(?:action|answer|move|bid|call|card|play|discard)"""
    r"""\W{0,3}:\s*["']?([^"\n]+)""",
    re.IGNORECASE | re.MULTILINE,
)
_PUNCTUATION = frozenset(",;.!?\n")
_TOKEN = re.compile(r"[\w♠♣♦♥]+(?:['’]\w+)?|[,;.!?\n]")
_PROSE = re.compile(r"[Aa][dhs]|[Hh]a|[A-Za-z]|open", re.ASCII)  # "as" and "ah" are words before they are aces.


class TextAgent:
    """An agent that gives `ask` a prompt for each decision, and reads a move from its reply.

    If the reply is no legal move, it asks again with the reason, up to `retries` times. After that it passes, or plays
    the first of `legal_moves`. A forced move is made without asking. `counts` holds how many decisions were "asked",
    "asked again" and "fell back", which the arena reports.
    """

    def __init__(self, ask: Callable[[str], str], retries: int = 2, name: str = "TextAgent") -> None:
        if retries < 0:
            raise ValueError(f"retries must be 0 or more, not {retries}")
        self.ask = ask
        self.retries = retries
        self.name = name
        self.counts = collections.Counter({"asked": 0, "asked again": 0, "fell back": 0})

    def __getstate__(self) -> dict[str, Any]:
        """The counts are no part of how it plays, so the arena may cut its blocks short."""
        return vars(self) | {"counts": collections.Counter(dict.fromkeys(self.counts, 0))}

    def act(self, view: View) -> int:
        """Return the move that `ask` names, or the fallback."""
        check_turn(self.name, Views.of(view).tables)
        legal = view.legal_actions
        if len(legal) == 1:
            return legal[0]

        prompt = to_prompt(view)
        complaint = ""
        self.counts["asked"] += 1
        for attempt in range(1 + self.retries):
            if attempt == 1:
                self.counts["asked again"] += 1
            reply = self.ask(prompt + complaint)
            try:
                action = read_reply(reply, view)
            except MalformedMoveError as error:
                reason = str(error)
            else:
                if action in legal:
                    return action
                reason = f"{ACTIONS[action]} is not legal: {why_illegal(view, action)}"
            complaint = f"\n\nYour last reply was refused, as {reason}. Reply with one of: {' '.join(view.legal_moves)}"

        self.counts["fell back"] += 1
        return PASS if view.phase is Phase.AUCTION else legal[0]


def read_reply(reply: str, view: View) -> int:
    """Return the one move that a reply names, or raise `MalformedMoveError`.

    Its last `Action:` line counts first, then all from its bold text on, and then the whole of it.
    """
    if not isinstance(reply, str):
        raise TypeError(f"a text agent's function must return text, not {type(reply).__name__}")
    reply = reply[-MAX_REPLY:].rpartition("</think>")[2]
    parts = _VERDICT.findall(reply)[-1:]
    if "**" in reply:
        parts.append(reply[reply.index("**") :])
    parts.append(reply)

    for part in parts:
        named = _moves_in(part, view)
        if len(named) == 1:
            return named[0]
        if named:
            raise MalformedMoveError(f"it names several moves: {' '.join(ACTIONS[action] for action in named)}")
    raise MalformedMoveError("it names no move")


def _moves_in(text: str, view: View) -> list[int]:
    """List the different moves that a text names. The longest name wins: "open misère" is not also "misère"."""
    words = [word for word in _TOKEN.findall(text) if word.lower() != "in"]
    is_one_word = sum(word not in _PUNCTUATION for word in words) == 1
    named = []
    start = 0
    while start < len(words):
        longest = min(_LONGEST_NAME, len(words) - start)
        for size in range(longest, 0, -1):
            action = _move_named(words[start : start + size], view, is_one_word)
            if action is not None:
                named.append(action)
                break
        start += size
    return list(dict.fromkeys(named))


def _move_named(words: list[str], view: View, is_whole_text: bool) -> int | None:
    """Return the move that these words name: a call during the auction, and otherwise a card."""
    if any(word in _PUNCTUATION for word in words):
        return None
    if not is_whole_text and all(_PROSE.fullmatch(word) for word in words):
        return None
    try:
        action = view.parse(" ".join(words))
    except MalformedMoveError:
        return None
    is_call = action >= FIRST_BID
    return action if is_call == (view.phase is Phase.AUCTION) else None
