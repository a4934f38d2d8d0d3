"""An agent made from any function from text to text, such as a language model."""

import collections
import contextlib
import re
from collections.abc import Callable
from typing import Any

from fh_env import ACTIONS, MalformedMoveError, Phase, View, Views
from fh_env.agent import check_turn
from fh_env.core.bids import FIRST_BID, PASS
from fh_env.notation.refusals import why_illegal
from fh_env.render import to_prompt

MAX_REPLY = 4000  # Characters. Only the end of a longer reply is read.
_LONGEST_NAME = 4  # Words, as in "the jack of hearts".
# The label begins a line or a sentence, or is a key in JSON: "their bid: 7H" is no verdict.
_VERDICT = re.compile(
    r"""(?:^|[.!?{]|,(?=\s*["']))[^\w\n]{0,8}(?:(?:my|final) ){0,2}(?:action|answer|move|bid|call|card|play|discard)"""
    r"""\W{0,3}:\s*["']?([^"\n]+)""",
    re.IGNORECASE | re.MULTILINE,
)
_TOKEN = re.compile(r"[\w♠♣♦♥]+(?:['’]\w+)?|[,;.!?\n]")
_PROSE = re.compile(r"[Aa][dhs]|[Hh]a|[A-Za-z]|open", re.ASCII)  # "as" and "ah" are words before they are aces.


class TextAgent:
    """`ask` is given the prompt, and again with the reason if its reply is no legal move, up to `retries` times.

    After that the agent passes, or plays the first of `legal_moves`. A forced move is made without asking.
    """

    def __init__(self, ask: Callable[[str], str], retries: int = 2, name: str = "TextAgent") -> None:
        if retries < 0:
            raise ValueError(f"retries must be 0 or more, not {retries}")
        self.ask, self.retries, self.name = ask, retries, name
        self.counts = collections.Counter({"asked": 0, "asked again": 0, "fell back": 0})
        """Decisions, of each kind. The arena reports them."""

    def act(self, view: View) -> int:
        check_turn(self.name, Views.of(view).tables)
        if len(legal := view.legal_actions) == 1:
            return legal[0]
        prompt, complaint = to_prompt(view), ""
        for attempt in range(1 + self.retries):
            if attempt < 2:
                self.counts["asked again" if attempt else "asked"] += 1
            reply = self.ask(prompt + complaint)
            try:
                if (action := read_reply(reply, view)) in legal:
                    return action
                reason = f"{ACTIONS[action]} is not legal: {why_illegal(view, action)}"
            except MalformedMoveError as error:
                reason = str(error)
            complaint = f"\n\nYour last reply was refused, as {reason}. Reply with one of: {' '.join(view.legal_moves)}"
        self.counts["fell back"] += 1
        return PASS if view.phase is Phase.AUCTION else legal[0]

    def __getstate__(self) -> dict[str, Any]:
        """The counts are no part of how it plays, so the arena may cut its blocks short."""
        return vars(self) | {"counts": collections.Counter(dict.fromkeys(self.counts, 0))}


def read_reply(reply: str, view: View) -> int:
    """The one move that a reply names. Its last `Action:` line, or else all from its bold text on, counts first."""
    if not isinstance(reply, str):
        raise TypeError(f"a text agent's function must return text, not {type(reply).__name__}")
    reply = reply[-MAX_REPLY:].rpartition("</think>")[2]
    for part in (*_VERDICT.findall(reply)[-1:], reply[max(reply.find("**"), 0) :], reply):
        if len(named := _moves_in(part, view)) == 1:
            return named[0]
        if named:
            raise MalformedMoveError(f"it names several moves: {' '.join(ACTIONS[action] for action in named)}")
    raise MalformedMoveError("it names no move")


def _moves_in(text: str, view: View) -> list[int]:
    """Calls during the auction, and otherwise cards. The longest name wins: "open misère" is not also "misère"."""
    words, named, at = [word for word in _TOKEN.findall(text) if word.lower() != "in"], dict[int, None](), 0
    is_bare = sum(word[0].isalnum() or word[0] in "♠♣♦♥" for word in words) == 1
    while at < len(words):
        for size in range(min(_LONGEST_NAME, len(words) - at), 0, -1):
            phrase = " ".join(some := words[at : at + size])
            is_prose = re.search("[,;.!?\n]", phrase) or (not is_bare and all(map(_PROSE.fullmatch, some)))
            with contextlib.suppress(MalformedMoveError):
                if not is_prose and ((action := view.parse(phrase)) >= FIRST_BID) == (view.phase is Phase.AUCTION):
                    named[action] = None
                    break
        at += size
    return list(named)
