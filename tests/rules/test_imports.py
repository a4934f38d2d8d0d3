"""Imports go one way, and only the trainer needs torch."""

import ast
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


def test_modules_with_kernels_import_in_the_form_that_the_cache_follows():
    with_kernels = [module for module, source in SOURCES.items() if "kernel\ndef " in source]
    assert "fh_env.core.play" in with_kernels
    for module in with_kernels:
        ours = [node for node, name in imports(SOURCES[module]) if name.startswith("fh_")]
        assert all(isinstance(node, ast.ImportFrom) for node in ours), module


def test_every_module_outside_the_trainer_and_every_command_loads_without_torch():
    modules = [module for module in SOURCES if not module.startswith("fh_train") and not module.endswith("__main__")]
    script = f"import sys; sys.modules['torch'] = None; import {', '.join(modules)}; fh_env.cli.main(['--help'])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(command in done.stdout for command in ("train", "export", "eval", "play"))
