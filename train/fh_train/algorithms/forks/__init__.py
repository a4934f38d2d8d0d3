"""Forked hands, the default algorithm."""
