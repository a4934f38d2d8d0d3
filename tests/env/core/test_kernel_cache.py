"""The kernel cache, tried on a package of three tiny modules so that nothing large is compiled."""

import os
import subprocess
import sys

import pytest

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


def test_an_unwritable_cache_compiles_anyway_and_names_the_remedy(package, tmp_path):
    (tmp_path / "a file").touch()
    result, said = run(package, tmp_path / "a file" / "cache")
    assert (result, "set FH_CACHE_DIR" in said) == (100, True)
    assert {path.name for path in package.iterdir()} == set(MODULES)


def entries(cache):
    return sorted(path for path in cache.rglob("*") if path.is_file())


def test_a_damaged_entry_is_a_miss_and_is_mended(package, tmp_path):
    run(package, cache := tmp_path / "cache")
    for path, damage in zip(entries(cache), [lambda code: b"", lambda code: code[:-900] + bytes(900)], strict=True):
        path.write_bytes(damage(path.read_bytes()))
    assert run(package, cache)[0] == 100
    assert run(package, cache) == (100, "")


def test_a_write_that_fails_fails_nothing(package, tmp_path):
    run(package, cache := tmp_path / "cache")
    for path in entries(cache):
        path.unlink()
        path.mkdir()
    assert run(package, cache)[0] == 100


def test_another_processor_has_its_own_entries_and_unused_ones_are_cleared_out(package, tmp_path):
    run(package, cache := tmp_path / "cache")
    unused, recent = entries(cache)
    os.utime(unused.parent, (0, 0))
    assert "compiling" in run(package, cache, NUMBA_CPU_NAME="generic")[1]
    assert (unused.exists(), recent.exists(), len(entries(cache))) == (False, True, 3)


def test_switching_the_compiler_off_is_refused_in_words():
    command, variables = [sys.executable, "-m", "fh_env", "eval", "club", "club"], {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "unset NUMBA_DISABLE_JIT" in done.stderr
