"""Compiling `club` on a second core. It is the largest of the kernels, and nearly every command needs it."""

import contextlib
import sys
from collections.abc import Iterator

import numpy as np

from fh_agents.bots.club.bidding import choose_call
from fh_agents.bots.club.bot import Club
from fh_agents.bots.club.following import follow
from fh_agents.bots.club.leading import lead
from fh_agents.bots.club.misere import declare_misere
from fh_agents.bots.club.misere_defence import defend_misere
from fh_agents.bots.club.throwing import throw
from fh_agents.bots.club.weights import CLUB_V1
from fh_env import Rules, Views
from fh_env.core.native.cache import is_writable
from fh_env.core.native.jit import before_compiling, compile_for_callers
from fh_env.core.table import TABLE
from fh_env.support.processes import helper_process
from fh_env.support.threads import cores


@contextlib.contextmanager
def compiling_on_a_second_core(whole: bool = False) -> Iterator[None]:
    """If the block has any kernel to compile, let another process put `club`'s parts in the cache meanwhile.

    A block that has much else to compile before `club` should ask for the `whole` of it.
    """
    with contextlib.ExitStack() as stack:

        def start_helper() -> None:
            if cores() > 1 and is_writable():
                stack.enter_context(helper_process(__name__, "whole" if whole else "parts"))

        with before_compiling(start_helper):
            yield


def _compile_parts() -> None:
    """Take the parts in the reverse of `club_move`'s order, so that two processes meet in the middle."""
    table = np.zeros(1, TABLE)[0]
    for part in (lead, follow, throw, defend_misere, declare_misere, choose_call):
        compile_for_callers(part, CLUB_V1.record, table, 0)


def _compile_whole() -> None:
    no_tables = np.zeros(0, TABLE)
    Club().take_turns(no_tables, np.arange(0))
    Club().act_batch(Views(Rules(), no_tables))


if __name__ == "__main__":
    _compile_parts()
    if sys.argv[1] == "whole":
        _compile_whole()
