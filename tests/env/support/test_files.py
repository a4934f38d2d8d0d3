import contextlib
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from fh_env import FhError
from fh_env.support.files import atomic_writer, claim_output, open_text, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "scores"
    write_atomically(path, "old ♥")
    with pytest.raises(KeyboardInterrupt), atomic_writer(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text("utf-8")) == ([path], "old ♥")


def test_an_error_names_the_users_path_rather_than_the_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as error:
        write_atomically(tmp_path / "missing" / "scores", "")
    assert error.value.filename == str(tmp_path / "missing" / "scores")


@posix_only
def test_a_folder_is_refused_before_any_work_is_done(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(IsADirectoryError), atomic_writer("."):
        pytest.fail("the block ran")


@posix_only
def test_a_link_and_the_files_mode_are_kept(tmp_path):
    real = tmp_path / ("r" * 250)
    link = tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o600)


@posix_only
def test_a_pipe_is_written_to_rather_than_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, "through")
        assert (pipe.is_fifo(), reader.read()) == (True, b"through")


def test_on_windows_a_file_that_a_reader_holds_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    refusals = [PermissionError(), PermissionError()]
    replace = Path.replace

    def while_held(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr("fh_env.support.files._READERS_BAR_REPLACING", True)
    monkeypatch.setattr(Path, "replace", while_held)
    write_atomically(tmp_path / "held", "new")
    assert (tmp_path / "held").read_text() == "new"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_text_opens_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "hand"
    path.write_bytes("misère ♥\r\n\ufffd".encode(encoding))
    with open_text(path) as file:
        assert file.read() == "misère ♥\n\ufffd"


def test_bytes_that_do_not_decode_are_refused_with_the_file_and_the_cause(tmp_path):
    path = tmp_path / "hand.ptn"
    path.write_bytes("misère".encode("cp1252"))
    cause = r"hand\.ptn is not UTF-8 text \(invalid continuation byte, 0xe8\)"
    with pytest.raises(FhError, match=cause), open_text(path) as file:
        file.read()


@contextlib.contextmanager
def other_process(block, path):
    """A process that has entered `with block(path)`, and stays there until it is killed."""
    script = f"import sys\nfrom fh_env.support.files import *\nwith {block}(sys.argv[1]):\n    input('inside\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "inside\n"
            yield
        finally:
            process.kill()


@posix_only
def test_a_killed_writers_draft_is_cleared_but_not_a_live_ones_nor_another_programs(tmp_path):
    download = tmp_path / ".film.0123abcd.part"
    download.touch()
    with other_process("atomic_writer", tmp_path / "hands"):
        write_atomically(tmp_path / "scores", "")
        assert len(list(tmp_path.glob(".hands.*.part"))) == 1
    write_atomically(tmp_path / "scores", "")
    assert set(tmp_path.iterdir()) == {download, tmp_path / "scores"}


def test_two_drafts_in_one_process_leave_each_other_alone(tmp_path):
    with atomic_writer(tmp_path / "hands") as file:
        write_atomically(tmp_path / "scores", "")
        file.write(b"whole")
    assert (tmp_path / "hands").read_text() == "whole"


def test_a_file_that_exists_is_claimed_only_by_force_and_is_not_touched(tmp_path):
    path = tmp_path / "hands"
    path.write_text("old")
    with pytest.raises(FhError, match="already exists: give --force"), claim_output(path):
        pytest.fail("the block ran")
    with claim_output(path, force=True):
        assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_second_writer_is_refused_until_the_first_has_gone(tmp_path):
    path = tmp_path / "hands"
    with other_process("claim_output", path):
        with pytest.raises(FhError, match="another command is writing"), claim_output(path, force=True):
            pytest.fail("the block ran")
        with claim_output(tmp_path / "scores"):
            pass
    with claim_output(path):
        pass
    assert list(tmp_path.iterdir()) == []


def test_a_claim_on_a_folder_or_in_a_missing_one_is_refused(tmp_path):
    for path in tmp_path, tmp_path / "missing" / "hands":
        with pytest.raises(OSError) as error, claim_output(path, force=True):
            pytest.fail("the block ran")
        assert error.value.filename == str(path)
    assert list(tmp_path.iterdir()) == []
