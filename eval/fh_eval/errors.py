"""How a contest can end other than with its result."""

import traceback
from typing import TYPE_CHECKING, Any

from fh_env import FhError
from fh_env.notation.names import SEAT_NAMES
from fh_env.support.words import printable

if TYPE_CHECKING:
    from fh_env.agent import AgentFault
    from fh_env.records import Record


class ArenaError(FhError, ValueError):
    """A contest cannot be held as asked, or one of its workers died."""

    result: Any = None
    """What was finished, such as a `Result` or a `League`, or None if nothing was."""


class Fault(FhError):
    """An agent raised an exception, or chose an illegal move.

    `record.replay()` stands just before that decision, or at the end of the hand if it raised in `end_hand`. `trace` is
    the agent's own traceback, if it raised. In a league, `others` holds the faults that other agents committed later.
    """

    result: Any = None
    """What was finished, such as a `Result` or a `League`, or None if nothing was."""

    def __init__(self, agent: str, reason: str, record: "Record", trace: str, seat: int | None = None) -> None:
        super().__init__(agent, reason, record, trace, seat)
        self.seat = record.replay().view(seat).seat
        self.agent = agent
        self.reason = reason
        self.record = record
        self.trace = trace
        self.others: list[Fault] = []

    @classmethod
    def of(cls, agent: str, fault: "AgentFault", record: "Record") -> "Fault":
        """Lay a fault from the playout loop on the agent with this name."""
        error = fault.__cause__
        trace = "" if error is None else "".join(traceback.format_exception(error))
        # The message of an exception may quote anything, such as a language model's reply.
        printable_trace = "\n".join(printable(line) for line in trace.split("\n"))
        return cls(agent, printable(fault.reason), record, printable_trace, fault.seat)

    def __str__(self) -> str:
        from fh_env.records import dumps  # It imports Numba, which a refusal of arguments should not wait for.

        extent = "is of that hand" if self.record.replay().is_over else "stops just before that decision"
        return (
            f"{self.agent}, as {SEAT_NAMES[self.seat]}, {self.reason}\n"
            f"This record {extent}. Save it to a file for `fh replay`:\n"
            f"{dumps([self.record]).rstrip()}"
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the work. `result` is what was finished, such as a `Result` or a `League`, or None."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def attach_result(error: BaseException, result: object) -> None:
    """Let an error of any class carry what was finished before it, as its `result`."""
    vars(error)["result"] = result
