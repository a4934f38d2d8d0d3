"""Imports go one way, and only the trainer needs torch."""

import ast
import graphlib
import re
import subprocess
import sys

import pytest

from helpers import SOURCES

MAY_IMPORT = {
    "fh_env": {"fh_env"},
    "fh_agents": {"fh_env", "fh_agents"},
    "fh_eval": {"fh_env", "fh_agents", "fh_eval"},
    "fh_play": {"fh_env", "fh_agents", "fh_eval", "fh_play"},
}
NEED_TORCH = {"torch", "torchrl", "tensordict", "stable_baselines3", "sb3_contrib"}


def imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((node, alias.name.split(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node, node.module.split(".")[0]


@pytest.mark.parametrize("package", [*MAY_IMPORT, "fh_train"])
def test_imports_go_one_way(package):
    forbidden = {*MAY_IMPORT, "fh_train", *NEED_TORCH} - MAY_IMPORT[package] if package in MAY_IMPORT else {"fh_play"}
    modules = {module: source for module, source in SOURCES.items() if module.startswith(package)}
    assert modules
    assert [(module, name) for module in modules for _, name in imports(modules[module]) if name in forbidden] == []


def imported_modules(module):
    """Ours, wherever in the module the import stands."""
    for node in ast.walk(ast.parse(SOURCES[module])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in SOURCES)
        elif isinstance(node, ast.ImportFrom) and node.module in SOURCES:
            yield from (
                name if (name := f"{node.module}.{each.name}") in SOURCES else node.module for each in node.names
            )


def test_there_is_no_import_circle():
    graph = {module: set(imported_modules(module)) for module in SOURCES}
    assert "fh_env.render" in graph["fh_env.game"]
    graphlib.TopologicalSorter(graph).prepare()


def test_no_module_imports_across_packages_by_name():
    assert [module for module, source in SOURCES.items() if re.search(r"import_module\(\s*f?[\"']fh_", source)] == []


def test_the_table_uses_only_public_names_and_no_raw_record():
    ours = {module: source for module, source in SOURCES.items() if module.startswith("fh_play")}
    assert [name for module in ours for name in imported_modules(module) if name.startswith("fh_env.core")] == []
    assert [
        module for module, source in ours.items() if re.search(r"(?<!setup)(?<!self)\.tables?\b(?!\s*import)", source)
    ] == []


def test_private_numba_and_llvm_stay_in_one_folder():
    users = [
        module for module, source in SOURCES.items() if {"numba", "llvmlite"} & {name for _, name in imports(source)}
    ]
    assert users
    assert [module for module in users if not module.startswith("fh_env.core.native")] == []


def test_every_module_outside_the_trainer_and_every_command_loads_without_torch():
    modules = [module for module in SOURCES if not module.startswith("fh_train") and not module.endswith("__main__")]
    script = f"import sys; sys.modules['torch'] = None; import {', '.join(modules)}"
    script += "; fh_env.commands.main.main(['--help'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(command in done.stdout for command in ("train", "export", "eval", "play"))


def test_one_module_handles_signals():
    assert [module for module, source in SOURCES.items() if "signal" in {name for _, name in imports(source)}] == [
        "fh_env.support.signals"
    ]
