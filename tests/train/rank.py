"""One rank of the test under torchrun: `rank.py FOLDER start|resume`. At the start, rank 1 is killed midway."""

import os
import signal
import sys
from pathlib import Path

import torch

from fh_train import run as runs
from fh_train.recipes import read_recipe
from fh_train.trainer import Trainer

folder, mode, rank = Path(sys.argv[1]), sys.argv[2], os.environ["RANK"]
iterate, seen = Trainer.iterate, {}


def watched(trainer):
    if (mode, rank, trainer.iteration) == ("start", "1", 3):
        os.kill(os.getpid(), signal.SIGKILL)
    outcome = iterate(trainer)
    seen[trainer.iteration] = outcome.hands["dealt"][:, 0].tolist()
    return outcome


Trainer.iterate = watched
config = read_recipe("smoke").updated(
    {"specialists": 3, "defences": 2, "export": False, "checkpoint_seconds": 0, "evaluations": 0, "threads": 1}
)
trainer = runs.start(folder / "run", config) if mode == "start" else runs.resume(folder / "run")
torch.save({"weights": trainer.network.state_dict(), "deals": seen}, folder / f"rank{rank}.pt")
