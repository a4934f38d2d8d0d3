"""The `fh` command. Each subcommand is a typed function, found through the `fh_env.commands` entry points."""

import ast
import contextlib
import gc
import importlib.util
import io
import os
import sys
import warnings
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import Annotated, Any

import typer

from fh_env import __version__
from fh_env.errors import AgentWarning, FhError, RecordWarning

# At Python's usual threshold, a tenth of a short command goes on searching freshly imported modules for garbage.
_GARBAGE_THRESHOLD = 20_000


@contextlib.contextmanager
def _plain_notices() -> Iterator[None]:
    """Show each notice of an agent or a record once, without Python's file name and line of source."""
    usual = warnings.showwarning
    shown = set[str]()

    def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
        if category not in (AgentWarning, RecordWarning):
            usual(message, category, *rest, **named)
        elif str(message) not in shown:
            shown.add(str(message))
            print(f"fh: {message}", file=sys.stderr)

    warnings.showwarning = show
    try:
        yield
    finally:
        warnings.showwarning = usual


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"fh-env {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Five Hundred: train an agent, measure it against scripted bots, and play against it."""


def _app(arguments: list[str]) -> typer.Typer:
    shows_help = not arguments or "--help" in arguments
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich" if shows_help else None,  # To draw a box round a refusal takes a third as long again.
    )
    commands = {command.name: command for command in entry_points(group="fh_env.commands")}
    asked_for = next((argument for argument in arguments if not argument.startswith("-")), None)
    if asked_for in commands and "--help" not in arguments[: arguments.index(asked_for)]:
        app.command(asked_for)(commands[asked_for].load())
        return app
    for name, command in commands.items():  # They are only to be listed, so none is imported.
        app.command(name, help=_docstring_of(command))(lambda: None)
    return app


def _docstring_of(command: EntryPoint) -> str | None:
    """Read a command's docstring from its source. Only a command that is defined elsewhere must be imported."""
    spec: Any = importlib.util.find_spec(command.module)
    source = spec.loader.get_source(command.module) or ""
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.FunctionDef) and statement.name == command.attr:
            return ast.get_docstring(statement)
    return command.load().__doc__


@contextlib.contextmanager
def explaining_errors() -> Iterator[None]:
    """Run a command so that bad input ends it with a line that says why, and no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # Text is UTF-8, whatever the locale.
    try:
        with _plain_notices():
            yield
    except FhError as error:
        sys.exit(f"fh: {error}")
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"fh: {where}{error.strerror or error}")


def main(arguments: list[str] | None = None) -> None:
    """Run the `fh` command, by default with the process's own arguments."""
    arguments = sys.argv[1:] if arguments is None else arguments
    gc.set_threshold(_GARBAGE_THRESHOLD)
    with explaining_errors():
        _app(arguments)(arguments, prog_name="fh")
