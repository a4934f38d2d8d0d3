"""The rules, once: Numba kernels over one small record, with sets of cards as bitboards.

Kernels trust their arguments. `Game`, `Batch` and the environments check moves before they call.
"""
