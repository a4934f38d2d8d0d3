"""The rules, written once, as Numba kernels over one small record.

That record is called a table (see `table.py`), and the word means nothing else in this package. Sets of cards, bids and
seats are bitboards. Kernels trust their arguments: `Game`, `Batch` and the environments check moves before they call.
"""
