"""What `fh_env.core.native` relies on in Numba, which Numba does not promise. Run this first after an upgrade."""

import functools
import gc
import importlib
import inspect

import numba
import numpy as np
import pytest
from numba.core import pythonapi, types
from numba.core.registry import CPUDispatcher, cpu_target

from fh_env.core.bits import count, highest, lowest
from fh_env.core.native import notice, packing
from fh_env.core.native.clock import working_times
from fh_env.core.native.instructions import spread
from fh_env.core.native.jit import generic_kernel, kernel, large_kernel
from fh_env.core.table import TABLE

PARAMETERS = {
    "registry:CPUDispatcher.__init__": "self py_func locals targetoptions",
    "registry:CPUDispatcher.compile": "self sig",
    "registry:CPUDispatcher.get_call_template": "self args kws",
    "caching:NullCache.load_overload": "self sig target_context",
    "caching:NullCache.save_overload": "self sig cres",
    "compiler:CompileResult._reduce": "self",
    "compiler:CompileResult._rebuild": "target_context",
    "serialize:dumps": "obj",
    "boxing:unbox_record": "typ obj c",
    "pythonapi:NativeValue": "value is_error cleanup",
    "pythonapi:PythonAPI.alloca_buffer": "self",
    "pythonapi:PythonAPI.release_buffer": "self pbuf",
    "cgutils:alloca_once_value": "builder value",
    "cgutils:for_range": "builder count",
    "cgutils:get_or_insert_function": "module fnty name",
    "cgutils:raw_memcpy": "builder dst src count itemsize",
    "codegen:JITCodeLibrary._optimize_functions": "self ll_module",
    "codegen:JITCodeLibrary._optimize_final_module": "self",
    "codegen:JITCodeLibrary._finalize_final_module": "self",
    "codegen:JITCodeLibrary.serialize_using_object_code": "self",
    "codegen:JITCPUCodegen.unserialize_library": "self serialized",
    "codegen:JITCPUCodegen.set_env": "self env_name env",
    "compiler:Compiler.compile_extra": "self func",
    "compiler:Compiler.define_pipelines": "self",
    "compiler_machinery:PassManager._runPass": "self index pss internal_state",
    "typing:Context.resolve_value_type": "self val",
    "types:Function.get_call_type": "self context args kws",
    "event:register": "kind listener",
}


@pytest.fixture(autouse=True)
def _cold_cache(monkeypatch):
    """These tests are of the compiler, which a kernel left in the cache by an earlier run would pass by."""
    monkeypatch.setattr("fh_env.core.native.cache.KernelCache.load_overload", lambda *_: None)


@pytest.mark.parametrize("name", PARAMETERS)
def test_a_private_function_takes_what_we_give_it(name):
    module, _, path = name.partition(":")
    function = functools.reduce(getattr, path.split("."), importlib.import_module(f"numba.core.{module}"))
    ours = PARAMETERS[name].split()
    assert list(inspect.signature(function).parameters)[: len(ours)] == ours


def test_a_dispatcher_asks_its_cache_and_is_typed_by_a_property():
    asked = []
    dispatcher = numba.njit(lambda: 1)
    dispatcher._cache.load_overload = lambda *_: asked.append("load")
    dispatcher._cache.save_overload = lambda _, result: asked.append(result.library.has_dynamic_globals)
    assert (dispatcher(), asked) == (1, ["load", False])
    assert isinstance(CPUDispatcher._numba_type_, property)


def test_the_processors_features_come_last_in_the_magic_tuple():
    assert all(feature[0] in "+-" for feature in cpu_target.target_context.codegen().magic_tuple()[-1].split(","))


def test_our_unboxer_serves_a_table_in_place_and_leaves_other_records_working():
    @kernel
    def mark(record):
        record.dealer = 3

    assert pythonapi._unboxers.lookup(types.Record).__module__ == "fh_env.core.native.unboxing"
    for records in np.zeros(2, TABLE), np.zeros(2, [("other", np.int64), ("dealer", np.int8)]):
        mark(records[1])
        assert records["dealer"].tolist() == [0, 3]


def test_the_instructions_agree_with_python():
    @kernel
    def each(bits, out):
        spread(out, 0, bits)
        return count(bits), lowest(bits), highest(bits)

    for bits in 1, 0b101100, 1 << 52 | 1 << 13:
        out = np.empty(64, np.int8)
        assert each(bits, out) == (count(bits), lowest(bits), highest(bits))
        assert out.tolist() == [bits >> place & 1 for place in range(64)]


def test_a_kernel_that_is_given_another_can_be_cached():
    @kernel
    def double(n):
        return 2 * n

    @generic_kernel
    def twice(function, n):
        return function(function(n))

    @kernel
    def quadruple(n):
        return twice(double, n)

    assert quadruple(3) == 12
    assert not next(iter(quadruple.overloads.values())).library.has_dynamic_globals


def test_the_working_clocks_each_lose_their_own_time_under_the_compilers_lock(monkeypatch):
    from numba.core.compiler_lock import global_compiler_lock

    now = np.zeros(2)
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr("time.process_time", lambda: now[1])
    before = working_times()
    with global_compiler_lock, global_compiler_lock:
        now += 100, 10
    now += 2, 1
    assert working_times() - before == pytest.approx([2, 1])


def test_the_packing_instructions_agree_with_the_loops_that_stand_in_for_them():
    @kernel
    def both_ways(bits, chosen):
        return packing.extract(bits, chosen), packing.deposit(bits, chosen)

    for bits, chosen in np.random.default_rng(0).integers(2**62, size=(200, 2)).tolist():
        assert both_ways(bits, chosen) == (packing.extract_slowly(bits, chosen), packing.deposit_slowly(bits, chosen))


def test_only_the_kernel_that_python_calls_becomes_machine_code():
    @large_kernel
    def ones(n):
        return np.ones(n, np.int64)

    @kernel
    def total(n):
        return ones(n).sum()

    thresholds = gc.get_threshold()
    assert total(5) == 5
    assert gc.get_threshold() == thresholds
    [caller] = total.overloads.values()
    [callee] = ones._callee.overloads.values()
    assert caller.library.serialize_using_object_code()[1] == "object"
    assert callee.library.serialize_using_object_code()[1] == "bitcode"
    assert ones(2).tolist() == [1, 1]


def test_a_callee_can_print_raise_and_recurse(capsys):
    @large_kernel
    def countdown(n):
        print(n)
        if n < 0:
            raise ValueError("below zero")
        return 0 if n == 0 else 1 + countdown(n - 1)

    @kernel
    def steps(n):
        return countdown(n)

    assert steps(2) == 2
    assert capsys.readouterr().out.split() == ["2", "1", "0"]
    with pytest.raises(ValueError, match="below zero"):
        steps(-1)


def test_kernels_and_ordinary_numba_functions_can_call_each_other():
    @numba.njit
    def theirs(n):
        return max(n, 3)

    @kernel
    def ours(n):
        return 2 * theirs(n)

    assert numba.njit(lambda n: ours(n) + 1)(1) == 7
    assert theirs(1) == 3


def test_a_long_compilation_says_how_it_is_getting_on(monkeypatch, capsys):
    @kernel
    def inner():
        return 1

    monkeypatch.setattr(notice, "SECONDS_BETWEEN_LINES", 0)
    kernel(lambda: inner())()
    assert f"compiled so far, and now at {__name__}" in capsys.readouterr().err
