from fh_train.starts.house import house_mix
from tools import house_margins


def test_it_reports_every_table_and_then_the_worst(capsys):
    house_margins.main("club", "beginner", deals=10)
    *rows, verdict = capsys.readouterr().out.splitlines()
    assert len(rows) == len(house_mix("australian", 0.4))
    worst = min(rows, key=lambda row: float(row.split()[0]))
    margin, options = worst.strip().split("  ")
    assert margin in verdict
    assert verdict.endswith(options)
