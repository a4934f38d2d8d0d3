"""Keep every test away from the user's own files, and to one thread."""

import os
import signal

import pytest

# Read by torch, NumPy and ONNX Runtime when they are first imported, here and in any child process.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", ORT_DISABLE_TELEMETRY="1")

# A shell's `&` starts pytest deaf to Ctrl-C, and `nohup` to a hang-up. The commands that we stop would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session", autouse=True)
def _shared_data_dir(tmp_path_factory):
    """For module and session fixtures, which are set up before `data_dir`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FH_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def data_dir(tmp_path_factory, monkeypatch):
    """An empty folder for this test's tiers and progress."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("FH_DATA_DIR", str(folder))
    return folder


@pytest.fixture(params=["australian", "three_player", "full_deck", "american"])
def preset(request):
    return request.param


@pytest.fixture(params=["hand", "match"])
def episode(request):
    return request.param
