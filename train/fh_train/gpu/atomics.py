"""What threads do to a word that they share. A GPU has an instruction for each; a processor runs them one by one."""

from fh_env.core.many import Indices
from fh_env.core.native.jit import kernel


@kernel
def exchange(words: Indices, at: int, word: int) -> int:
    """Returns the word that was there."""
    before: int = words[at]
    words[at] = word
    return before


@kernel
def fetch_add(words: Indices, at: int, more: int) -> int:
    return exchange(words, at, words[at] + more)
