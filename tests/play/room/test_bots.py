"""Quick agents, moving on a server's event loop."""

import collections
from unittest import mock

import pytest

from play.rigging import rigged, saved


def test_the_loop_is_given_back_after_every_turn_however_many_matches_wait(room):
    scheduled = collections.deque()
    bots = room.hall.bots
    bots.call_soon = scheduled.append
    first, gone, last = (saved(rigged(["10NT"], open_misere=False)) for _ in range(3))
    runs = [bots.wake(match) for match in (first, gone, last)]
    room.give_up(gone.id)

    calls_made = []
    while scheduled:
        assert len(scheduled) == 1
        scheduled.popleft()()
        calls_made.append(tuple(len(room.match(match.id).game.calls) - 1 for match in (first, last)))
    assert list(dict.fromkeys(calls_made))[:4] == [(1, 0), (2, 0), (3, 0), (3, 1)]
    assert not room.match(last.id).awaits_bot
    assert [run.exception(0) is None for run in runs] == [True, False, True]


def test_the_line_goes_on_when_even_reporting_a_failure_fails(room, monkeypatch):
    scheduled = collections.deque()
    bots = room.hall.bots
    bots.call_soon = scheduled.append
    gone, last = (saved(rigged(["10NT"], open_misere=False)) for _ in range(2))
    bots.wake(gone)
    bots.wake(last)
    room.give_up(gone.id)
    monkeypatch.setattr(bots, "_report", mock.Mock(side_effect=BrokenPipeError))
    with pytest.raises(BrokenPipeError):
        scheduled.popleft()()
    while scheduled:
        scheduled.popleft()()
    assert not room.match(last.id).awaits_bot
