"""The kernel cache, tried on a package of three tiny modules so that nothing large is compiled."""

import importlib.machinery
import os
import subprocess
import sys
import types
from collections import namedtuple

import numba
import numpy as np
import pytest

from fh_env.core.native.fingerprint import function_fingerprint, signature_fingerprint, toolchain_fingerprint
from fh_env.core.native.jit import kernel, large_kernel

MODULES = {
    "__init__.py": "",
    "values.py": "TRICK = 10\n",
    "callee.py": "from fh_env.core.native.jit import kernel\nfrom fh_toy.values import TRICK\n"
    "@kernel\ndef worth(tricks):\n    return tricks * TRICK\n",
    "caller.py": "from fh_env.core.native.jit import kernel\nfrom fh_toy.callee import (\n    worth,\n)\n"
    "@kernel\ndef sweep():\n    return worth(10)\n",
}


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "site" / "fh_toy"
    folder.mkdir(parents=True)
    for name, source in MODULES.items():
        (folder / name).write_text(source)
    yield folder
    folder.chmod(0o755)


def run(package, cache, **variables):
    """The kernel's result in a new process, and what that said."""
    done = subprocess.run(
        [sys.executable, "-B", "-c", "from fh_toy.caller import sweep; print(sweep())"],
        cwd=package.parent,
        env=os.environ | {"FH_CACHE_DIR": str(cache), **variables},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return int(done.stdout), done.stderr


def test_a_read_only_install_compiles_once_and_says_so(package, tmp_path):
    package.chmod(0o555)
    result, said = run(package, tmp_path / "cache")
    assert (result, said.count("compiling")) == (100, 1)
    assert run(package, tmp_path / "cache") == (100, "")
    assert {path.name for path in package.iterdir()} == set(MODULES)  # Root could have written here.


def test_an_edit_in_another_file_is_noticed(package, tmp_path):
    assert run(package, tmp_path / "cache")[0] == 100
    (package / "callee.py").write_text(MODULES["callee.py"].replace("*", "+"))
    assert run(package, tmp_path / "cache")[0] == 20
    (package / "values.py").write_text("TRICK = 20\n")
    assert run(package, tmp_path / "cache")[0] == 30


def test_callees_that_other_processes_compiled_are_not_taken_for_each_other(package, tmp_path):
    """To Numba, `count` and `lowest` are closures of one name, which it tells apart only by their numbers."""
    (package / "callee.py").write_text(
        "from fh_env.core.bits import count, lowest\nfrom fh_env.core.native.jit import large_kernel\n"
        "@large_kernel\ndef size(cards):\n    return count(cards)\n"
        "@large_kernel\ndef bottom(cards):\n    return lowest(cards)\n"
    )
    for expression, expected in ("size(224)", 3), ("bottom(224)", 5), ("10 * size(224) + bottom(224)", 35):
        (package / "caller.py").write_text(
            "from fh_env.core.native.jit import kernel\nfrom fh_toy.callee import bottom, size\n"
            f"@kernel\ndef sweep():\n    return {expression}\n"
        )
        assert run(package, tmp_path / "cache")[0] == expected


def test_an_edit_to_ordinary_python_beside_a_kernel_compiles_nothing(package, tmp_path):
    run(package, tmp_path / "cache")
    (package / "values.py").write_text("TRICK = 10\nSLAM = 250\n")
    (package / "callee.py").write_text("def grammar():\n    pass\n" + MODULES["callee.py"])
    assert run(package, tmp_path / "cache") == (100, "")


def fingerprint_of(source, **names):
    """The fingerprint of the kernel `sweep`, which some source defines among other names."""
    namespace = {"__name__": "toy", "kernel": kernel, "large_kernel": large_kernel, **names}
    exec(source, namespace)
    return function_fingerprint(namespace["sweep"].py_func)


def module_with(**names):
    module = types.ModuleType("values")
    vars(module).update(names)
    return module


@pytest.mark.parametrize(
    ("expression", "before", "after"),
    [
        ("value[1000]", np.zeros(2000), np.eye(1, 2000, 1000)[0]),
        ("value[1][0]", (1, (2,)), (1, (3,))),
        ("value.TRICK", module_with(TRICK=10), module_with(TRICK=20)),
        ("[value for _ in range(3)]", 1, 1.0),
        ("value(1, 2).low", namedtuple("Pair", "low high"), namedtuple("Pair", "high low")),
    ],
)
def test_every_kind_of_constant_is_in_the_fingerprint(expression, before, after):
    source = f"@kernel\ndef sweep():\n    return {expression}"
    assert fingerprint_of(source, value=before) == fingerprint_of(source, value=before)
    assert fingerprint_of(source, value=before) != fingerprint_of(source, value=after)


def test_a_callees_defaults_and_options_are_in_the_fingerprint_but_not_its_docstring():
    source = '@kernel\ndef worth(n=1):\n    "Points."\n    return worth(n)\n@kernel\ndef sweep():\n    return worth()'
    assert fingerprint_of(source) == fingerprint_of(source.replace("Points.", "Other words."))
    assert fingerprint_of(source) != fingerprint_of(source.replace("n=1", "n=2"))
    assert fingerprint_of(source) != fingerprint_of(source.replace("@kernel", "@large_kernel", 1))


def test_an_argument_whose_fields_have_moved_has_another_entry():
    before = numba.typeof(namedtuple("Pair", "low high")(1, 2))
    after = numba.typeof(namedtuple("Pair", "high low")(1, 2))
    assert signature_fingerprint((before,)) != signature_fingerprint((after,))


def test_a_free_threaded_python_has_its_own_entries(monkeypatch):
    monkeypatch.setattr(importlib.machinery, "EXTENSION_SUFFIXES", [".cpython-314-x86_64-linux-gnu.so", ".so"])
    with_the_gil = toolchain_fingerprint()
    monkeypatch.setattr(importlib.machinery, "EXTENSION_SUFFIXES", [".cpython-314t-x86_64-linux-gnu.so", ".so"])
    assert toolchain_fingerprint() != with_the_gil


def test_a_setting_that_changes_the_code_has_its_own_entries_and_one_that_does_not_shares(package, tmp_path):
    cache = tmp_path / "cache"
    run(package, cache)
    assert "compiling" in run(package, cache, NUMBA_BOUNDSCHECK="1")[1]
    assert "compiling" in run(package, cache, NUMBA_OPT="0")[1]
    assert run(package, cache, NUMBA_NUM_THREADS="7") == (100, "")


def test_an_unwritable_cache_compiles_anyway_and_names_the_remedy(package, tmp_path):
    (tmp_path / "a file").touch()
    result, said = run(package, tmp_path / "a file" / "cache")
    assert (result, "set FH_CACHE_DIR" in said) == (100, True)
    assert {path.name for path in package.iterdir()} == set(MODULES)


def entries(cache):
    return sorted(path for path in cache.rglob("*") if path.is_file())


def test_a_damaged_entry_is_a_miss_and_is_mended(package, tmp_path):
    cache = tmp_path / "cache"
    run(package, cache)
    emptied, overwritten = entries(cache)
    emptied.write_bytes(b"")
    overwritten.write_bytes(overwritten.read_bytes()[:-900] + bytes(900))
    assert run(package, cache)[0] == 100
    assert run(package, cache) == (100, "")


def test_a_write_that_fails_fails_nothing(package, tmp_path):
    cache = tmp_path / "cache"
    run(package, cache)
    for path in entries(cache):
        path.unlink()
        path.mkdir()
    assert run(package, cache)[0] == 100


def test_another_processor_has_its_own_entries_and_unused_ones_are_cleared_out(package, tmp_path):
    cache = tmp_path / "cache"
    run(package, cache)
    unused, recent = entries(cache)
    os.utime(unused.parent, (0, 0))
    assert "compiling" in run(package, cache, NUMBA_CPU_NAME="generic")[1]
    assert (unused.exists(), recent.exists(), len(entries(cache))) == (False, True, 3)


def test_switching_the_compiler_off_is_refused_in_words():
    command = [sys.executable, "-m", "fh_env", "eval", "club", "club"]
    variables = {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "unset NUMBA_DISABLE_JIT" in done.stderr
