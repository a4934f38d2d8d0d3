"""The tables of measured figures in the README and the docs."""

import pytest

from fh_agents import results
from fh_env import FhError
from tools.write_tables import TABLES, pages, tables_in, with_current_tables


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_the_tables_are_current(page):
    text = page.read_text("utf-8")
    assert text == with_current_tables(text), "run: python -m tools.write_tables"


def test_every_table_of_the_docs_stands_exactly_once():
    asked_for = [name for page in pages() if page.name != "README.md" for name in tables_in(page.read_text("utf-8"))]
    assert sorted(asked_for) == sorted(TABLES.keys() - {"headline"})


def test_a_stale_table_is_replaced_with_its_sign_and_the_rest_of_the_page_stays():
    page = with_current_tables("Before\n<!-- table: headline -->\n| stale |\n<!-- end of table -->\nAfter\n")
    beginner = results.headline("beginner-v1")
    assert page.startswith("Before\n<!-- table: headline -->\n| Agent |")
    assert page.endswith("<!-- end of table -->\nAfter\n")
    assert "stale" not in page
    assert f"| `club` | −{-beginner.margin:.1f} ± {beginner.error:.1f} |" in page


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("<!-- table: odds -->\n<!-- end of table -->\n", "no table called 'odds'"),
        ("<!-- table: equity -->\n", "end of"),
    ],
)
def test_a_page_that_asks_wrongly_is_refused(page, complaint):
    with pytest.raises(FhError, match=complaint):
        with_current_tables(page)
