"""Measuring agents: the duplicate arena, leagues, cross-play, diagnosis, puzzles and the speed benchmark."""

from fh_env.support.estimate import Estimate, Share
from fh_eval.arena.duplicates import duplicate, duplicate_matches, duplicate_sittings
from fh_eval.arena.journal import Journal
from fh_eval.arena.results import Result
from fh_eval.diagnosis.substitution import Diagnosis, diagnose
from fh_eval.errors import ArenaError, Fault, Interrupted
from fh_eval.groups import Comparison, compare
from fh_eval.leagues.round_robin import league
from fh_eval.leagues.standings import League
from fh_eval.partnerships.matrix import CrossPlay, crossplay

__all__ = [
    "ArenaError",
    "Comparison",
    "CrossPlay",
    "Diagnosis",
    "Estimate",
    "Fault",
    "Interrupted",
    "Journal",
    "League",
    "Result",
    "Share",
    "compare",
    "crossplay",
    "diagnose",
    "duplicate",
    "duplicate_matches",
    "duplicate_sittings",
    "league",
]
