"""What the `fh` command does for all of its subcommands."""

import io
import sys

from fh_env.commands.main import explaining_errors


def test_suit_symbols_survive_a_pipe_with_a_legacy_encoding(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "cp1252"))
    with explaining_errors():
        print("7♥ and misère", end="", flush=True)
    assert pipe.getvalue().decode("utf-8") == "7♥ and misère"
