"""Measuring agents: the duplicate arena, leagues, diagnosis, puzzles and the speed benchmark."""

from fh_env.support.estimate import Estimate, Share
from fh_eval.arena.duplicates import duplicate, duplicate_matches
from fh_eval.arena.journal import Journal
from fh_eval.arena.results import Result
from fh_eval.diagnosis.substitution import Diagnosis, diagnose
from fh_eval.errors import ArenaError, Fault, Interrupted
from fh_eval.leagues.round_robin import league
from fh_eval.leagues.standings import League

__all__ = [
    "ArenaError",
    "Diagnosis",
    "Estimate",
    "Fault",
    "Interrupted",
    "Journal",
    "League",
    "Result",
    "Share",
    "diagnose",
    "duplicate",
    "duplicate_matches",
    "league",
]
