"""Why the card room turns a request down."""

from fh_env import FhError


class BadRequest(FhError):
    """The request makes no sense, whatever the state of play."""


class NotFound(FhError):
    """There is no such match, hand or table."""


class Conflict(FhError):
    """The request is sound, but comes at the wrong time: from a stale page, out of turn, or past a limit."""


class Busy(FhError):
    """The request is sound, but the table has no time for it now, or nobody is waiting for it any more."""
