"""Dropping the coach's slow work once nobody is waiting for it."""

import threading

from fh_play.errors import Busy


def stop_if_abandoned(abandoned: threading.Event) -> None:
    """Raise `Busy` if nobody is waiting for the work any more."""
    if abandoned.is_set():
        raise Busy("nobody is waiting for this review")
