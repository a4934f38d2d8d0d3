"""Saying which extra a command needs, before it would fail to import it."""

import importlib.util

from fh_env import FhError


def need(command: str, *modules: str, extra: str = "train") -> None:
    """Raise `FhError`, with the command that installs them, unless these modules are installed."""
    missing = [module for module in modules if importlib.util.find_spec(module) is None]
    if missing:
        raise FhError(
            f"`fh {command}` needs {', '.join(missing)}, from the {extra} extra."
            f' In a checkout of fh-env, run: pip install ".[{extra}]"'
        )
