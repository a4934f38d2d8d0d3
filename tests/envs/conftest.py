import pytest

from fh_env import PRESETS


@pytest.fixture(params=PRESETS)
def preset(request):
    return request.param


@pytest.fixture(params=["hand", "match"])
def episode(request):
    return request.param
