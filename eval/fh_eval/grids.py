"""The one look of the tables that commands print."""

from rich import box
from rich.table import Column, Table
from rich.text import Text


def grid(*headings: str) -> Table:
    """Make a plain table, with labels on the left and figures on the right. Long names fold and are never cut."""
    columns = [Column(Text(heading), justify="right", overflow="fold") for heading in headings]
    columns[0].justify = "left"
    return Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
