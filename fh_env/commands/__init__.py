"""Subcommands of `fh`, one to a module.

In every package, a command imports what needs Numba only once its arguments are checked, so that help and refusals
come at once.
"""
