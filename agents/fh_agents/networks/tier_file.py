"""A tier's ONNX file: opening it, checking it against the contract, and running it.

This is the only module that imports ONNX Runtime.
"""

import functools
import hashlib
import json
import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fh_agents import restrictions
from fh_agents.networks.router import MISERES, Shape
from fh_env import ACTIONS, HISTORY_SHAPE, OBSERVATION_SIZE, OBSERVATION_VERSION, AgentError, FhError, Rules
from fh_env.core.cards import CARDS
from fh_env.core.options import RULES_SIZE
from fh_env.core.table import MAX_SEATS
from fh_env.support.words import in_a_list, printable

# ONNX Runtime sends telemetry unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

TIER_VERSION = 2
"""The version of the format that is written. Version 1, which has no restrictions, is read too."""

METADATA_KEY = "fh_env"
MAX_TIER_BYTES = 512 * 2**20
MAX_METADATA_CHARACTERS = 2**20
INPUTS = {
    "observation": (OBSERVATION_SIZE,),
    "action_mask": (len(ACTIONS),),
    "history": HISTORY_SHAPE,
    "rules": (RULES_SIZE,),
}
OUTPUTS = {"logits": (len(ACTIONS),), "beliefs": (CARDS, MAX_SEATS)}

_VERSIONS_READ = {"version": (1, TIER_VERSION), "observation_version": (OBSERVATION_VERSION,)}
_CHUNK = 256  # Larger batches spill out of the processor's cache.
_INPUT_TYPES = {"tensor(int8)": np.int8, "tensor(float)": np.float32}

Rows = NDArray[np.int8]


class TierFile:
    """A tier's file, opened and checked. It holds the content, whatever becomes of the file, and threads may share it.

    `metadata` is the file's JSON object, `rules` are those that it was trained for, and `restrictions` names the
    restrictions on its moves. A file that breaks the contract raises `AgentError`.
    """

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self._content = content
        self._session = self._start_session()
        self.metadata = self._read_metadata()
        self._check_versions()
        try:
            self.rules = Rules.of(self.metadata.get("rules", "no rules given"))
            self.restrictions = self._read_restrictions()
        except FhError as error:
            raise self._fault(f"its metadata is wrong: {error}") from error
        self.inputs = self._check_inputs()
        self.outputs = {output.name for output in self._session.get_outputs()}
        if "logits" not in self.outputs:
            raise self._fault("it has no output called logits")

    def __reduce__(self) -> tuple[Any, ...]:
        return tier_from, (self.path, self._content)

    @functools.cached_property
    def digest(self) -> str:
        """The file's SHA-256."""
        return hashlib.sha256(self._content).hexdigest()

    @functools.cached_property
    def weights(self) -> dict[str, NDArray[np.float32]]:
        """The graph's float32 constants, by name. The first use imports `onnx`, which is slow."""
        return {
            tensor.name: np.frombuffer(tensor.raw_data, "<f4").reshape(tuple(tensor.dims))
            for tensor in self._parsed().graph.initializer
            if tensor.data_type == tensor.FLOAT and tensor.raw_data
        }

    def network_shape(self) -> Shape | None:
        """Return the size of the built-in network, if the metadata claims that the file holds one."""
        network = self.metadata.get("network")
        if not isinstance(network, dict):
            return None
        sizes: list[Any] = [network.get("width"), network.get("blocks"), network.get("specialists", 1)]
        if not all(isinstance(size, int) and size > 0 for size in sizes):
            return None
        shape = Shape(self.rules.preset, *sizes)._replace(reads_rules="rules" in self.inputs)
        return shape if shape.specialists <= MISERES + 1 else None

    @property
    def lowest_of_equals(self) -> bool:
        """Whether the network has learned only the lowest of equal cards. In version 1, all from `fh train` have."""
        return bool(self.metadata.get("lowest_of_equals", "recipe" in self.metadata))

    def was_trained_for(self, option: str, value: Any) -> bool:
        """Say whether the network has met this value of a house option in its training."""
        also = self.metadata.get("house_options")
        values = also.get(option) if isinstance(also, dict) else None
        return value == getattr(self.rules, option) or (isinstance(values, list) and value in values)

    def logits(self, inputs: Mapping[str, Rows]) -> NDArray[np.float32]:
        """Return a logit for each action, with minus infinity where it is illegal. No restriction is applied.

        `inputs` holds the action mask, and whatever else the graph takes.
        """
        legal = inputs["action_mask"].astype(bool)
        logits = np.where(legal, self._run("logits", inputs), -np.inf)
        best = logits.max(1)[legal.any(1)]
        if not np.isfinite(best).all():
            raise self._fault("its logits are not finite numbers")
        return logits

    def beliefs(self, inputs: Mapping[str, Rows]) -> NDArray[np.float32]:
        """Return, for each card, the chance that it is with nobody, or with each seat to the left in turn."""
        return self._run("beliefs", inputs)

    def _fault(self, reason: str) -> AgentError:
        return _refusal(f"{self.path} cannot be used as a tier: {reason}")

    def _start_session(self) -> Any:
        # ONNX Runtime would look for these in the working folder, and might find another model's.
        if b"location" in self._content and any(tensor.external_data for tensor in _tensors(self._parsed())):
            raise self._fault(
                "its weights are in a separate file. Save one file, with torch.onnx.export(..., external_data=False)"
                " or onnx.save(onnx.load(path), path)"
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        options.log_severity_level = 4  # Failures reach the user as errors instead.
        try:
            # With its fallback on, ONNX Runtime prints some failures, with names from the file, and tries again.
            return onnxruntime.InferenceSession(self._content, options, ["CPUExecutionProvider"], enable_fallback=False)
        except Exception as error:
            if "INVALID_PROTOBUF" in str(error):
                raise self._fault("it is damaged, or not an ONNX model") from error
            raise self._fault(f"ONNX Runtime {onnxruntime.__version__} refuses it: {_reason(error)}") from error

    def _read_metadata(self) -> dict[str, Any]:
        try:
            text = self._session.get_modelmeta().custom_metadata_map.get(METADATA_KEY)
            if text is None:
                raise self._fault(f"it has no {METADATA_KEY!r} metadata")
            metadata = json.loads(text) if len(text) <= MAX_METADATA_CHARACTERS else None
        except (ValueError, RecursionError):
            metadata = None
        if not isinstance(metadata, dict):
            raise self._fault("its metadata is not a JSON object of at most 1 MiB")
        return metadata

    def _check_versions(self) -> None:
        for key, known in _VERSIONS_READ.items():
            version = self.metadata.get(key)
            if version not in known:
                raise self._fault(f"its {key} is {version!r:.20}, and this release reads {in_a_list(known)}")

    def _read_restrictions(self) -> tuple[str, ...]:
        if self.metadata["version"] == 1:
            return ()
        names = self.metadata.get("restrictions", [])
        if not isinstance(names, list):
            raise AgentError(f"its restrictions must be a list of names, not {names!r:.40}")
        return restrictions.checked(names)

    def _check_inputs(self) -> dict[str, Any]:
        """Return the type of each input that the graph takes."""
        inputs = self._session.get_inputs()
        for given in inputs:
            if given.name not in INPUTS:
                raise self._fault(f"its inputs may be only {', '.join(INPUTS)}, not {given.name!r:.40}")
            shape = INPUTS[given.name]
            has_shape = tuple(given.shape[1:]) == shape and type(given.shape[0]) is not int
            if given.type not in _INPUT_TYPES or not has_shape:
                sizes = ", ".join(map(str, shape))
                raise self._fault(f"its {given.name} must be int8 or float32, shaped [any, {sizes}]")
        return {given.name: _INPUT_TYPES[given.type] for given in inputs}

    def _run(self, output: str, inputs: Mapping[str, Rows]) -> NDArray[np.float32]:
        results = np.empty((len(inputs["action_mask"]), *OUTPUTS[output]), np.float32)
        for start in range(0, len(results), _CHUNK):
            rows = slice(start, start + _CHUNK)
            feed = {name: inputs[name][rows].astype(kind, copy=False) for name, kind in self.inputs.items()}
            try:
                (result,) = self._session.run([output], feed)
            except Exception as error:
                raise self._fault(f"it fails to run: {_reason(error)}") from error
            if np.shape(result) != results[rows].shape:
                raise self._fault(f"its {output} have shape {np.shape(result)}, not {results[rows].shape}")
            results[rows] = result
        return results

    def _parsed(self) -> Any:
        """Return the model, or an empty one for what only ONNX Runtime can read, as it has a format of its own too."""
        import onnx  # It is slow to import, and most play does without.
        from google.protobuf.message import DecodeError

        try:
            return onnx.load_from_string(self._content)
        except DecodeError:
            return onnx.ModelProto()


def open_tier(path: Path) -> TierFile:
    """Open a tier's file, or raise `AgentError`. Opening the same unchanged file again costs nothing."""
    try:
        status = path.stat()
        if status.st_size > MAX_TIER_BYTES:
            raise _refusal(f"{path} cannot be used as a tier: the limit is {MAX_TIER_BYTES >> 20} MiB")
        return _open(path.resolve(), status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise _refusal(f"cannot read the tier {path}: {error.strerror}") from error


@functools.lru_cache(maxsize=16)
def tier_from(path: Path, content: bytes) -> TierFile:
    """Return the tier with this content, which is made only once in each process."""
    return TierFile(path, content)


@functools.lru_cache(maxsize=16)
def _open(path: Path, *stamp: int) -> TierFile:
    if zipfile.is_zipfile(path):
        raise _refusal(f"{path} is not a tier yet. If it is a MaskablePPO model or a checkpoint, run: fh export {path}")
    return tier_from(path, path.read_bytes())


def _refusal(message: str) -> AgentError:
    """A message may quote a stranger's file, which must not be able to command the terminal."""
    return AgentError(printable(message))


def _tensors(message: Any) -> Iterator[Any]:
    """Yield every tensor in a model, however deep in subgraphs and attributes."""
    if message.DESCRIPTOR.name == "TensorProto":
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            is_repeated = not hasattr(value, "ListFields")
            for part in value if is_repeated else [value]:
                yield from _tensors(part)


def _reason(error: Exception) -> str:
    """Return ONNX Runtime's words, without the C++ function that it says them in."""
    words = " ".join(str(error).split()).removeprefix("[ONNXRuntimeError] : ")
    return re.sub(r"\S+\.(?:cc|h):\d+ .*?\) (?:const )?(?=[A-Z])", "", words)[:400]
