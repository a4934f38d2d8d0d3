"""Measuring agents: the duplicate arena, leagues, puzzles and the speed benchmark."""
