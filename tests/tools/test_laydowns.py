import re

import pytest

from tools import laydowns


@pytest.mark.parametrize(("agent", "loses_some"), [("random", True), ("careful-random", False)])
def test_it_counts_the_tens_that_are_lost(agent, loses_some, capsys):
    laydowns.main(agent, hands=200)
    played, opened = capsys.readouterr().out.splitlines()
    assert ("loses 0 of 200" not in played) == loses_some
    assert sum(map(int, re.findall(r"with (\d+)", opened))) == 200
