"""Training networks to play, and exporting them as tiers. This is the only package that needs torch."""

from typing import TYPE_CHECKING

from fh_env.support.lazy import import_on_demand

if TYPE_CHECKING:
    from fh_train.algorithms.base import Algorithm, Losses, Schedule, clipped_objective
    from fh_train.config import Config
    from fh_train.export.tiers import export_policy
    from fh_train.models.features import SuitFeatures, unpack
    from fh_train.models.learner import Evaluation, Learner
    from fh_train.recipes import read_recipe
    from fh_train.rollouts.iteration import Iteration
    from fh_train.rollouts.trajectories import Trajectories, collect_trajectories
    from fh_train.settings import Settings, StageSettings

__all__ = [
    "Algorithm",
    "Config",
    "Evaluation",
    "Iteration",
    "Learner",
    "Losses",
    "Schedule",
    "Settings",
    "StageSettings",
    "SuitFeatures",
    "Trajectories",
    "clipped_objective",
    "collect_trajectories",
    "export_policy",
    "read_recipe",
    "unpack",
]

import_on_demand(
    __name__,
    {
        "fh_train.algorithms.base": ["Algorithm", "Losses", "Schedule", "clipped_objective"],
        "fh_train.config": ["Config"],
        "fh_train.export.tiers": ["export_policy"],
        "fh_train.models.features": ["SuitFeatures", "unpack"],
        "fh_train.models.learner": ["Evaluation", "Learner"],
        "fh_train.recipes": ["read_recipe"],
        "fh_train.rollouts.iteration": ["Iteration"],
        "fh_train.rollouts.trajectories": ["Trajectories", "collect_trajectories"],
        "fh_train.settings": ["Settings", "StageSettings"],
    },
)
