"""The environments' ids. Importing `fh_env` registers them."""

import gymnasium
import pettingzoo


def register() -> None:
    """Tell Gymnasium and PettingZoo how to make each environment from its id."""
    gymnasium.register(
        "FiveHundred-v0",
        "fh_env.envs.single:FiveHundredEnv",
        vector_entry_point="fh_env.envs.vector:FiveHundredVectorEnv",
    )
    if hasattr(pettingzoo, "register"):  # From 1.27.
        pettingzoo.register("aec", "fh_env/five_hundred-v0", "fh_env.envs.aec:env")
        pettingzoo.register("parallel", "fh_env/five_hundred-v0", "fh_env.envs.parallel:parallel_env")
