"""Measuring agents: the duplicate arena, leagues, cross-play, diagnosis, puzzles and the speed benchmark."""

from typing import TYPE_CHECKING

from fh_env.support.lazy import import_on_demand

if TYPE_CHECKING:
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

import_on_demand(
    __name__,
    {
        "fh_env.support.estimate": ["Estimate", "Share"],
        "fh_eval.arena.duplicates": ["duplicate", "duplicate_matches", "duplicate_sittings"],
        "fh_eval.arena.journal": ["Journal"],
        "fh_eval.arena.results": ["Result"],
        "fh_eval.diagnosis.substitution": ["Diagnosis", "diagnose"],
        "fh_eval.errors": ["ArenaError", "Fault", "Interrupted"],
        "fh_eval.groups": ["Comparison", "compare"],
        "fh_eval.leagues.round_robin": ["league"],
        "fh_eval.leagues.standings": ["League"],
        "fh_eval.partnerships.matrix": ["CrossPlay", "crossplay"],
    },
)
