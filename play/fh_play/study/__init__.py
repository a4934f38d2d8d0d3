"""Measuring agents against people: the design of a study, its participants, and its results."""
