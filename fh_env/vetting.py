"""Hearing what an agent has to say about the rules, before any card is dealt."""

import warnings

from fh_env.agent import Agent
from fh_env.rules import Rules


class AgentWarning(UserWarning):
    """An agent will play under rules that it was not made for."""


def vet(agent: Agent, rules: Rules) -> None:
    """Pass on the agent's `notice(rules)`, if it has one. It may refuse instead, with an `AgentError`."""
    if callable(notice := getattr(agent, "notice", None)) and (words := notice(rules)):
        warnings.warn(words, AgentWarning, stacklevel=2)
