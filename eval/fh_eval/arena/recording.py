"""Writing a contest's hands to a file as they are played."""

import contextlib
import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fh_env import Game, Rules, records
from fh_env.support.files import claim_output


def format_for(path: str | os.PathLike[str], rules: Rules) -> str:
    """Return the format that a file's name asks for. Raise `RecordError` if it cannot express these rules."""
    record_format = records.format_of(path)
    records.dumps([records.Record.of(Game(rules, seed=0))], record_format)
    return record_format


@dataclasses.dataclass(frozen=True)
class RecordFile:
    """A record file says where and in which format the hands are to be kept, and whether an old file may go."""

    path: Path
    format: str
    may_replace: bool

    @contextlib.contextmanager
    def writing(self, resumed: Iterable[bytes]) -> Iterator[Callable[[bytes], None]]:
        """Claim the file, and give a function that adds to it. The file is unchanged until that is first called.

        `resumed` is the text that will be written first, if the contest is being resumed. A file that holds only the
        start of it is from the earlier attempt, and may always be replaced, since nothing is lost.
        """
        with claim_output(self.path, force=self.may_replace or self._is_the_start_of(resumed)):
            is_new = not self.path.exists()
            is_begun = False
            file = self.path.open("ab")

            def write(text: bytes) -> None:
                nonlocal is_begun
                try:
                    if not is_begun and self.path.is_file():
                        file.truncate(0)
                    is_begun = True
                    file.write(text)
                    file.flush()
                except OSError as error:
                    error.filename = str(self.path)
                    raise

            try:
                yield write
            finally:
                with contextlib.suppress(OSError):  # Closing tries again whatever `write` has already failed at.
                    file.close()
                if is_new and not is_begun:
                    self.path.unlink(missing_ok=True)

    def _is_the_start_of(self, texts: Iterable[bytes]) -> bool:
        if not self.path.is_file():
            return False
        with self.path.open("rb") as file:
            for text in texts:
                if not text.startswith(file.read(len(text))):
                    return False
            return not file.read(1)
