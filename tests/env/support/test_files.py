import os
import stat
from pathlib import Path

import pytest

from fh_env.support.files import atomic_writer, write_atomically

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
    real, link = tmp_path / ("r" * 250), tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, "new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o600)


@posix_only
def test_a_pipe_is_written_to_rather_than_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, "through")
        assert (pipe.is_fifo(), reader.read()) == (True, b"through")


def test_on_windows_a_file_that_a_reader_holds_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    refusals, replace = iter([PermissionError()] * 2), Path.replace

    def while_held(source, target):
        for refusal in refusals:
            raise refusal
        return replace(source, target)

    monkeypatch.setattr("fh_env.support.files._READERS_BAR_REPLACING", True)
    monkeypatch.setattr(Path, "replace", while_held)
    write_atomically(tmp_path / "held", "new")
    assert (tmp_path / "held").read_text() == "new"
