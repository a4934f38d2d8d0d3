"""Running a kernel once for each index: in a thread each on a GPU, and in a loop on a processor.

It is given tensors, numbers and named tuples of those, and sees each tensor as an array. Rows of bytes are tables.
"""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor

from fh_env.core.native.cache import place_for
from fh_env.core.table import TABLE, Tables
from fh_env.files import write_atomically
from fh_train.errors import TrainingError

_THREADS = 128  # in a block

_loaded: dict[tuple[Any, torch.device], Any] = {}


def as_bytes(tables: Tables) -> Tensor:
    """In the same memory."""
    return torch.from_numpy(tables.view(np.uint8).reshape(len(tables), TABLE.itemsize))


def for_each(size: int, kernel: Callable[..., None], *arguments: Any) -> None:
    """`kernel(index, *arguments)`, in any order. Its arguments are contiguous, and always of the same types."""
    device = next(each.device for each in _leaves(arguments) if isinstance(each, Tensor))
    if device.type == "cpu":
        _in_a_loop(kernel)(size, _as_arrays(arguments))
    elif size:
        with torch.cuda.device(device):
            if (kernel, device) not in _loaded:
                _loaded[kernel, device] = _load(ptx_for(kernel, arguments, torch.cuda.get_device_capability()))
            _launch(_loaded[kernel, device], size, arguments)


def ptx_for(kernel: Any, arguments: tuple[Any, ...], capability: tuple[int, int]) -> bytes:
    """Compiling takes minutes, so the result is kept with the other kernels."""
    example = _as_arrays(arguments, lambda tensor: tensor[:0].cpu())
    modules = Path(kernel.py_func.__code__.co_filename), Path(__file__).with_name("ptx.py")
    if (path := place_for(f"{kernel.__name__} {numba.typeof(example)} {capability}", *modules)).is_file():
        return path.read_bytes()
    from fh_train.gpu.ptx import compile_ptx

    ptx = compile_ptx(kernel, example, capability).encode()
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, ptx)
    return ptx


@functools.cache
def _in_a_loop(kernel: Callable[..., None]) -> Any:
    def loop(size: int, arguments: tuple[Any, ...]) -> None:
        for index in range(size):
            kernel(index, *arguments)

    return numba.njit(loop)


def _as_arrays(argument: Any, on_processor: Callable[[Tensor], Tensor] = Tensor.cpu) -> Any:
    if isinstance(argument, tuple):
        return getattr(argument, "_make", tuple)(_as_arrays(each, on_processor) for each in argument)
    if not isinstance(argument, Tensor):
        return argument
    array = on_processor(argument).numpy()
    return array.view(TABLE)[:, 0] if array.dtype == np.uint8 else array


def _leaves(arguments: tuple[Any, ...]) -> Iterator[Any]:
    for argument in arguments:
        yield from _leaves(argument) if isinstance(argument, tuple) else [argument]


def parameters(arguments: tuple[Any, ...]) -> Iterator[int]:
    """As Numba's entries take them, in a word each."""
    for leaf in _leaves(arguments):
        if not isinstance(leaf, Tensor):
            yield int(np.array(leaf).view(np.int64))
        elif leaf.dtype == torch.uint8:
            yield from (0, 0, len(leaf), TABLE.itemsize, leaf.data_ptr(), len(leaf), TABLE.itemsize)
        else:
            strides = (stride * leaf.itemsize for stride in leaf.stride())
            yield from (0, 0, leaf.numel(), leaf.itemsize, leaf.data_ptr(), *leaf.shape, *strides)


def _load(ptx: bytes) -> Any:
    [name] = re.findall(rb"\.entry (\S+)\(", ptx)
    return _ask_driver("cuModuleGetFunction", *_ask_driver("cuModuleLoadData", ptx + b"\0"), name)[0]


def _launch(function: Any, size: int, arguments: tuple[Any, ...]) -> None:
    words = np.array([size, *parameters(arguments)])
    addresses = words.ctypes.data + words.itemsize * np.arange(len(words))
    shape, stream = (-(-size // _THREADS), 1, 1, _THREADS, 1, 1), torch.cuda.current_stream().cuda_stream
    _ask_driver("cuLaunchKernel", function, *shape, 0, stream, addresses.ctypes.data, 0)


def _ask_driver(name: str, *arguments: Any) -> list[Any]:
    from cuda.bindings import driver

    status, *results = getattr(driver, name)(*arguments)
    if status != driver.CUresult.CUDA_SUCCESS:
        raise TrainingError(f"the GPU's driver refused {name}: {status.name}")
    return results
