"""Writing a study's hands, sittings and decisions to files. Participants appear only by number."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fh_env import records
from fh_env.support.files import write_atomically
from fh_play.study.design import StudyError
from fh_play.study.results import Played, Results

FILES = ("hands.jsonl", "sittings.csv", "decisions.csv")

_WHOSE = ("participant", "sitting", "arm", "match")


def export(results: Results, folder: Path, force: bool = False) -> None:
    """Write the three `FILES` into a folder. Without `force`, none is written if any of them is there already."""
    hands, sittings, decisions = (folder / name for name in FILES)
    for path in (hands, sittings, decisions):
        if path.exists() and not force:
            raise StudyError(f"{path} exists already: give another folder, or add --force")
    folder.mkdir(parents=True, exist_ok=True)
    records.write(hands, (record for played in results.sittings for record in _records(played)))
    _write_csv(sittings, [*_WHOSE, "finished", "hands", "net_points", "rating"], map(_sitting_row, results.sittings))
    _write_csv(
        decisions,
        [*_WHOSE, "hand", "move", "server_seconds", "page_seconds"],
        (row for played in results.sittings for row in _decision_rows(played)),
    )


def _label(played: Played) -> str:
    return f"participant-{played.participant.number}-sitting-{played.sitting.number}"


def _whose(played: Played) -> list[object]:
    return [played.participant.number, played.sitting.number, played.arm, _label(played)]


def _records(played: Played) -> Iterator[records.Record]:
    players = tuple(name or "person" for name in played.match.setup.players)
    for hand in played.match.finished_hands:
        yield dataclasses.replace(hand.record, players=players, match=_label(played))


def _sitting_row(played: Played) -> list[object]:
    hands = len(played.match.finished_hands)
    net_points = round(played.net_points, 3) if hands else None
    return [*_whose(played), int(played.match.is_over), hands, net_points, played.sitting.rating]


def _decision_rows(played: Played) -> Iterator[list[object]]:
    for hand, move, server_seconds, page_seconds in played.decisions:
        yield [*_whose(played), hand, move, round(server_seconds, 3), page_seconds]


def _write_csv(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([headings, *rows])
    write_atomically(path, text.getvalue().encode())
