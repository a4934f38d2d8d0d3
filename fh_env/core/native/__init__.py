"""All that relies on Numba's private API, and all hand-written LLVM.

tests/env/core/test_native.py names what we rely on: run it first when Numba is upgraded.
"""
