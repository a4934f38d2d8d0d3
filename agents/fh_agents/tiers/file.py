"""A tier's ONNX file: opening it, checking it against the contract, and running it.

This is the only module that imports ONNX Runtime.
"""

import functools
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_env import ACTIONS, OBSERVATION_SIZE, OBSERVATION_VERSION, AgentError, FhError, Rules
from fh_env.core.cards import CARDS
from fh_env.core.table import MAX_SEATS

# ONNX Runtime sends telemetry unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

TIER_VERSION = 1
METADATA_KEY = "fh_env"
MAX_TIER_BYTES = 512 * 2**20
MAX_METADATA_CHARACTERS = 2**20
INPUTS = {"observation": OBSERVATION_SIZE, "action_mask": len(ACTIONS)}

_CHUNK = 256  # Larger batches spill out of the processor's cache.
_INPUT_TYPES = {"tensor(int8)": np.int8, "tensor(float)": np.float32}

Arrays = tuple[NDArray[np.int8], NDArray[np.int8]]


class TierFile:
    """Safe to share between threads. Open one with `open_tier`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # Failures reach the user as errors instead.
        self._bytes = path.read_bytes()
        try:
            # From bytes, so that the file cannot pull in weights from other files.
            self._session = onnxruntime.InferenceSession(self._bytes, options, ["CPUExecutionProvider"])
        except Exception as error:
            raise self._fault("it is damaged, or not an ONNX model") from error
        self.metadata = self._read_metadata()
        try:
            self.rules = Rules.of(self.metadata.get("rules", "no rules given"))
        except FhError as error:
            raise self._fault(f"its metadata is wrong: {error}") from error
        self._input_types = self._check_inputs()
        self.outputs = {output.name for output in self._session.get_outputs()}
        if "logits" not in self.outputs:
            raise self._fault("it has no output called logits")

    def _fault(self, reason: str) -> AgentError:
        return AgentError(f"{self.path} cannot be used as a tier: {reason}")

    def _read_metadata(self) -> dict[str, Any]:
        text = self._session.get_modelmeta().custom_metadata_map.get(METADATA_KEY)
        if text is None:
            raise self._fault(f"it has no {METADATA_KEY!r} metadata")
        try:
            metadata = json.loads(text) if len(text) <= MAX_METADATA_CHARACTERS else None
        except (ValueError, RecursionError):
            metadata = None
        if not isinstance(metadata, dict):
            raise self._fault("its metadata is not a JSON object of at most 1 MiB")
        for key, known in (("version", TIER_VERSION), ("observation_version", OBSERVATION_VERSION)):
            if metadata.get(key) != known:
                raise self._fault(f"its {key} is {metadata.get(key)!r:.20}, and this release reads {known}")
        return metadata

    def _check_inputs(self) -> dict[str, Any]:
        inputs = self._session.get_inputs()
        for given in inputs:
            if given.name not in INPUTS:
                raise self._fault(f"its inputs may be only {' and '.join(INPUTS)}, not {given.name!r:.40}")
            if given.type not in _INPUT_TYPES or given.shape[1:] != [INPUTS[given.name]] or type(given.shape[0]) is int:
                raise self._fault(f"its {given.name} must be int8 or float32, shaped [any, {INPUTS[given.name]}]")
        return {given.name: _INPUT_TYPES[given.type] for given in inputs}

    def logits(self, observations: NDArray[np.int8], masks: NDArray[np.int8]) -> NDArray[np.float32]:
        """For each action; minus infinity where it is illegal."""
        logits = self._run("logits", (len(ACTIONS),), (observations, masks))
        legal = masks.astype(bool)
        if not np.isfinite(np.where(legal, logits, -np.inf).max(1)[legal.any(1)]).all():
            raise self._fault("its logits are not finite numbers")
        return np.where(legal, logits, -np.inf)

    def beliefs(self, observations: NDArray[np.int8], masks: NDArray[np.int8]) -> NDArray[np.float32]:
        """For each card, the chance that it is with nobody, or with each seat to the left in turn."""
        return self._run("beliefs", (CARDS, MAX_SEATS), (observations, masks))

    def _run(self, output: str, shape: tuple[int, ...], arrays: Arrays) -> NDArray[np.float32]:
        named, results = dict(zip(INPUTS, arrays, strict=True)), np.empty((len(arrays[0]), *shape), np.float32)
        for start in range(0, len(results), _CHUNK):
            rows = slice(start, start + _CHUNK)
            feed = {name: named[name][rows].astype(kind, copy=False) for name, kind in self._input_types.items()}
            try:
                (result,) = self._session.run([output], feed)
            except Exception as error:
                raise self._fault(f"it fails to run: {error}") from error
            if np.shape(result) != results[rows].shape:
                raise self._fault(f"its {output} have shape {np.shape(result)}, not {results[rows].shape}")
            results[rows] = result
        return results

    def weights(self) -> dict[str, NDArray[np.float32]]:
        """The graph's float32 constants, by name."""
        import onnx  # Only search and training need it, and it is slow to import.

        try:
            tensors = onnx.load_from_string(self._bytes).graph.initializer
        except Exception:  # ONNX Runtime also opens a format of its own.
            return {}
        return {
            tensor.name: np.frombuffer(tensor.raw_data, "<f4").reshape(tuple(tensor.dims))
            for tensor in tensors
            if tensor.data_type == onnx.TensorProto.FLOAT and tensor.raw_data
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return open_tier, (self.path,)


def open_tier(path: Path) -> TierFile:
    """Opening the same unchanged file again is free."""
    try:
        status = path.stat()
        if status.st_size > MAX_TIER_BYTES:
            raise AgentError(f"{path} cannot be used as a tier: the limit is {MAX_TIER_BYTES >> 20} MiB")
        return _open(path.resolve(), status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise AgentError(f"cannot read the tier {path}: {error.strerror}") from error


@functools.lru_cache(maxsize=16)
def _open(path: Path, modified: int, size: int) -> TierFile:
    return TierFile(path)
