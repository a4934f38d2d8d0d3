"""Fitting the weights of `club` and `counter`, for a new preset or version: `python -m tools.fit_weights`."""

from tools.fit_weights.objectives import fit_club, fit_counter

__all__ = ["fit_club", "fit_counter"]
