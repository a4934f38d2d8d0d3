import pytest

from fh_env import records
from helpers import fh
from play.rigging import SQUANDERED


@pytest.mark.parametrize("format", records.FORMATS)
def test_it_judges_the_seat_named(format, tmp_path, capsys):
    path = tmp_path / "hand"
    records.write(path, [SQUANDERED], format)
    shown = fh(capsys, "review", path, "--seat", "south")
    assert "Trick 1: the coach prefers" in shown
    assert "which let the contract be set" in shown
    assert "No clear mistakes" in fh(capsys, "review", path, "--seat", "north")
