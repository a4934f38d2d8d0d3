"""Handing one record from Python to a kernel in well under a microsecond.

Numba finds a record's address through a memoryview, for which NumPy first spells out every field. For a
table that takes about ten microseconds, far longer than any move. A plain buffer needs no spelling out.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import boxing, cgutils, pythonapi, types

_PLAIN_BUFFER = ir.Constant(ir.IntType(32), 0)
_OURS: set[types.Type] = set()


def unbox_quickly(dtype: np.dtype[np.void]) -> None:
    """Have records of this dtype passed to kernels the quick way. Those of any other are left to Numba."""
    _OURS.add(numba.from_dtype(dtype))
    pythonapi._unboxers.functions[types.Record] = _unbox


def _unbox(kind: Any, record: Any, c: Any) -> Any:
    if kind not in _OURS:
        return boxing.unbox_record(kind, record, c)
    builder = c.builder
    buffer = c.pyapi.alloca_buffer()
    signature = ir.FunctionType(_PLAIN_BUFFER.type, [record.type, buffer.type, _PLAIN_BUFFER.type])
    get_buffer = cgutils.get_or_insert_function(builder.module, signature, "PyObject_GetBuffer")
    failed = cgutils.is_not_null(builder, builder.call(get_buffer, [record, buffer, _PLAIN_BUFFER]))
    # The address is the first member of a Py_buffer.
    address = builder.load(builder.bitcast(buffer, c.context.get_value_type(kind).as_pointer()))
    return pythonapi.NativeValue(address, is_error=failed, cleanup=lambda: c.pyapi.release_buffer(buffer))
