"""Why the card room turns a request down."""

from fh_env import FhError


class BadRequest(FhError):
    """The request makes no sense, whatever the state of play."""


class Forbidden(FhError):
    """The table was set up without what the request asks for, such as hints."""


class NotFound(FhError):
    """There is no such match, hand or table. Another visitor's match is as good as absent."""


class Conflict(FhError):
    """The request is sound, but comes at the wrong time: from a stale page, out of turn, or past a limit."""


class Busy(FhError):
    """The request is sound, but the table has no time for it now, or nobody is waiting for it any more."""


class Full(FhError):
    """The server holds as many visitors, or as many bytes, as it may."""


class StorageError(FhError):
    """The database could not be read or written, so nothing has changed."""
