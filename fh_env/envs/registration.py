"""The environments' ids. Importing `fh_env` registers them, with each library as soon as that is imported too."""

from typing import Any

from fh_env.support.lazy import once_imported


def register() -> None:
    """Tell Gymnasium and PettingZoo how to make each environment from its id. This imports neither."""
    once_imported("gymnasium", _tell_gymnasium)
    once_imported("pettingzoo", _tell_pettingzoo)


def _tell_gymnasium(gymnasium: Any) -> None:
    gymnasium.register(
        "FiveHundred-v0",
        "fh_env.envs.single:FiveHundredEnv",
        vector_entry_point="fh_env.envs.vector:FiveHundredVectorEnv",
    )


def _tell_pettingzoo(pettingzoo: Any) -> None:
    if hasattr(pettingzoo, "register"):  # From 1.27.
        pettingzoo.register("aec", "fh_env/five_hundred-v0", "fh_env.envs.aec:env")
        pettingzoo.register("parallel", "fh_env/five_hundred-v0", "fh_env.envs.parallel:parallel_env")
