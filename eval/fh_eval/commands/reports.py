"""Choosing and claiming the file for a command's HTML report."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from fh_env import FhError
from fh_env.support.files import claim_output, write_atomically
from fh_eval.commands import shared

WriteReport = Callable[[bytes, bool], None]
"""A function that is given a page, and whether the work that it reports is whole."""


@contextlib.contextmanager
def claimed_report(stem: str, out: Path | None, terms: object, force: bool, resume: bool) -> Iterator[WriteReport]:
    """Claim `out`, or else the first of STEM.html, STEM-2.html and so on that is free, and give a way to write it.

    An unfinished report ends with a mark of its `terms`, by which `--resume` knows that it may be replaced.
    """
    digest = hashlib.sha256(repr(terms).encode()).hexdigest()
    mark = f"<!-- Unfinished {stem} {digest} -->\n".encode()

    def may_replace(path: Path) -> bool:
        return force or (resume and path.is_file() and path.read_bytes().endswith(mark))

    def write(page: bytes, is_whole: bool) -> None:
        write_atomically(path, page if is_whole else page + mark)
        shared.tell(f"the report is in {path}")

    with contextlib.ExitStack() as claims:
        if out is not None:
            path = out
            claims.enter_context(claim_output(path, may_replace(path)))
        else:
            for number in itertools.count(1):
                path = Path(f"{stem}.html" if number == 1 else f"{stem}-{number}.html")
                with contextlib.suppress(FhError):  # It exists, or another command is about to write it.
                    claims.enter_context(claim_output(path, may_replace(path)))
                    break
        yield write
