"""Fitters, calibration and probes for maintainers. Run one from a checkout, as `python -m tools.NAME`."""
