"""Subcommands of `fh`, one to a module."""
