"""Running the kernels behind the trainer, for `fh compile`."""

import importlib.util

from fh_train.algorithms.registry import BUILT_IN_SETTINGS
from fh_train.config import Config

_BRIEFLY = {"iterations": 4, "tables": 32, "imitation": 0.25, "coaching": 0.25, "house_share": 0.5, "forced": 0.5}


def warm_up() -> None:
    """Train the default network for a moment by each algorithm, and keep nothing. Without torch it does nothing."""
    if importlib.util.find_spec("torch") is None:
        return
    from fh_train.cluster.group import Group
    from fh_train.init import first_network
    from fh_train.trainer import Trainer

    for algorithm in BUILT_IN_SETTINGS:
        config, network = first_network(Config().updated(_BRIEFLY | {"algorithm": algorithm}))
        trainer = Trainer(config, network, Group())
        while not trainer.is_finished:
            trainer.iterate()
