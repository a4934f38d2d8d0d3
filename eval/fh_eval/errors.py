"""How a contest can end other than with its result."""

import traceback
from typing import Any

from fh_env import FhError
from fh_env.agent import AgentFault
from fh_env.notation.names import SEAT_NAMES
from fh_env.records import Record, dumps


class ArenaError(FhError, ValueError):
    """A contest that cannot be held as asked, or whose worker died."""

    result: Any = None
    """What was finished, as for `Interrupted`."""


class Fault(FhError):
    """An agent raised, or chose an illegal move. `record.replay()` stands just before that decision."""

    result: Any = None
    """What was finished, as for `Interrupted`."""

    def __init__(self, agent: str, reason: str, record: Record, trace: str) -> None:
        super().__init__(agent, reason, record, trace)
        self.agent, self.reason, self.record = agent, reason, record
        self.trace = trace
        """The agent's own traceback, if it raised."""
        self.others: list[Fault] = []
        """In a league, the faults of other agents that came later."""

    @classmethod
    def of(cls, agent: str, fault: AgentFault, record: Record) -> "Fault":
        error = fault.__cause__
        return cls(agent, fault.reason, record, "" if error is None else "".join(traceback.format_exception(error)))

    def __str__(self) -> str:
        seat = SEAT_NAMES[self.record.replay().to_act or 0]
        return (
            f"{self.agent}, as {seat}, {self.reason}\n"
            f"This record stops just before that decision. Save it to a file for `fh replay`:\n"
            f"{dumps([self.record]).rstrip()}"
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is the `Result` or `League` of what was finished, or None if nothing was."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
