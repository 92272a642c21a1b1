"""A traced model, and its file: a zip archive of one JSON document and one .npy array a tensor."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor, storage

FORMAT = 1
SUFFIX = ".trace"
#: A trace without data still holds tensors up to this size: scalars and index lists are part of a call's meaning.
KEPT_ELEMENTS = 64
_DOCUMENT = "trace.json"


@dataclass(frozen=True)
class Features:
    """One tensor as a call saw it. The figures are over its finite elements (of complex ones, the magnitudes)."""

    dtype: str
    shape: tuple[int, ...]
    min: float
    max: float
    mean: float
    deviation: float
    #: The share of its elements that are zero.
    sparsity: float


@dataclass(frozen=True)
class Record:
    """What the model did at one node."""

    #: As the model called it: `torch.Tensor.add_`, `keras.layers.Dense`.
    api: str
    #: The number of that call. One call can become several nodes.
    call: int
    #: Tensor parameter -> its features. The other arguments are the node's options.
    arguments: Mapping[str, Features]
    outputs: tuple[Features, ...]
    in_place: bool = False
    #: The node's options that the caller left to the API's defaults.
    defaults: tuple[str, ...] = ()


@dataclass(frozen=True)
class Bridge:
    """A call that is not in the catalogue. The program has its recorded outputs as constants."""

    api: str
    scope: str
    reason: str
    #: The names of its outputs in `case.tensors`. Those that nothing uses are left out.
    outputs: tuple[str, ...] = ()
    #: Whether they depend on the model's inputs. The program is then right only for the traced ones.
    varies: bool = True
    #: The names of the values that it took, as far as they are known.
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Read:
    """Python read a value that depends on the inputs, so other inputs may take another path through the model."""

    api: str
    scope: str
    #: The file and line of the model's code.
    place: str
    #: The value's name, and its elements as a number or nested lists if they are few.
    value: str = ""
    seen: Any = None
    #: Whether it is only the value's shape that depends on the inputs and is written into later nodes.
    shape_only: bool = False


@dataclass(frozen=True, eq=False)
class Trace:
    name: str
    #: The source's short name, such as `pt`.
    framework: str
    #: Its tensors are the inputs, the weights, constants and the outputs of bridged calls.
    case: Case
    #: One for each node, in order.
    records: tuple[Record, ...]
    inputs: tuple[str, ...]
    #: Tensor name -> the path of that parameter or buffer in the model.
    weights: Mapping[str, str]
    #: Value name -> what the real model gave, in the model's order.
    outputs: Mapping[str, Tensor]
    bridged: tuple[Bridge, ...] = ()
    #: The calls that made or changed a tensor, bridged ones included.
    calls: int = 0
    reads: tuple[Read, ...] = ()
    #: False if tensors past `KEPT_ELEMENTS` are read-only zeros that stand for their dtype and shape alone.
    has_data: bool = True
    #: The framework's version, and what the builder function said of the model.
    facts: Mapping[str, Any] = field(default_factory=dict)
    #: The place of each output in what the model returned (`logits`, `0`; empty for a bare tensor) -> its value name.
    returns: Mapping[str, str] = field(default_factory=dict)

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.case.program.nodes

    @property
    def coverage(self) -> float:
        """The share of the calls that are in the catalogue."""
        return 1 - len(self.bridged) / self.calls if self.calls else 0.0

    def without_data(self) -> Trace:
        case = replace(self.case, tensors=_emptied(self.case.tensors))
        return replace(self, case=case, outputs=_emptied(self.outputs), has_data=False)

    def save(self, path: Path, data: bool = True) -> None:
        trace = self if data else self.without_data()
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            text = json.dumps(_document(trace), separators=(",", ":"))
            archive.writestr(zipfile.ZipInfo(_DOCUMENT), text, zipfile.ZIP_DEFLATED)
            for group, tensors in (("tensors", trace.case.tensors), ("outputs", trace.outputs)):
                for number, tensor in enumerate(tensors.values()):
                    if trace.has_data or tensor.data.size <= KEPT_ELEMENTS:
                        with archive.open(zipfile.ZipInfo(f"{group}/{number}.npy"), "w", force_zip64=True) as member:
                            np.save(member, tensor.data, allow_pickle=False)
        try:
            write_atomically(path, buffer.getvalue())
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None

    @classmethod
    def load(cls, path: Path) -> Trace:
        try:
            with zipfile.ZipFile(path) as archive:
                document = json.loads(archive.read(_DOCUMENT))
                if document["format"] != FORMAT:
                    raise UsageError(
                        f"{path} is a trace of format {document['format']}. Upgrade pytest-craft to read it"
                    )
                return _trace(document, archive)
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror or error}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UsageError(f"{path} is damaged, or is not a file that `pytest-craft trace` wrote: {error}") from None


def placeholder(dtype: str, shape: tuple[int, ...]) -> Tensor:
    """A tensor of zeros that takes no memory."""
    return Tensor(dtype, np.broadcast_to(np.zeros((), storage(dtype)), shape))


def _emptied(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    emptied = dict(tensors)
    for name, tensor in tensors.items():
        if tensor.data.size > KEPT_ELEMENTS:
            emptied[name] = placeholder(tensor.dtype, tensor.shape)
    return emptied


def _node_document(node: Node, record: Record) -> dict[str, Any]:
    return {
        "operator": node.operator,
        "inputs": dict(node.inputs),
        "options": codec.encode_args(node.options),
        "output": node.output,
        "scope": node.scope,
        "record": asdict(record),
    }


def _document(trace: Trace) -> dict[str, Any]:
    nodes = [_node_document(node, record) for node, record in zip(trace.nodes, trace.records, strict=True)]
    return {
        "format": FORMAT,
        "name": trace.name,
        "framework": trace.framework,
        "calls": trace.calls,
        "has_data": trace.has_data,
        "inputs": trace.inputs,
        "facts": dict(trace.facts),
        "weights": dict(trace.weights),
        "returns": dict(trace.returns),
        "wrt": trace.case.wrt,
        "tensors": {name: [tensor.dtype, tensor.shape] for name, tensor in trace.case.tensors.items()},
        "outputs": {name: [tensor.dtype, tensor.shape] for name, tensor in trace.outputs.items()},
        "bridged": [asdict(each) for each in trace.bridged],
        "reads": [asdict(each) for each in trace.reads],
        "nodes": nodes,
    }


def bridge_from(form: Mapping[str, Any]) -> Bridge:
    return Bridge(**{**form, "outputs": tuple(form["outputs"]), "inputs": tuple(form.get("inputs", ()))})


def features_from(form: Mapping[str, Any]) -> Features:
    return Features(**{**form, "shape": tuple(form["shape"])})


def record_from(form: Mapping[str, Any]) -> Record:
    arguments = {param: features_from(each) for param, each in form["arguments"].items()}
    outputs = tuple(map(features_from, form["outputs"]))
    return Record(form["api"], form["call"], arguments, outputs, form["in_place"], tuple(form["defaults"]))


def _tensors(document: Mapping[str, Any], group: str, archive: zipfile.ZipFile) -> dict[str, Tensor]:
    found = {}
    for number, (name, (dtype, shape)) in enumerate(document[group].items()):
        if dtype not in dtypes.NAMES:
            raise ValueError(f'"{dtype}" is not a dtype')
        found[name] = placeholder(dtype, tuple(shape))
        if document["has_data"] or found[name].data.size <= KEPT_ELEMENTS:
            with archive.open(f"{group}/{number}.npy") as member:
                data = np.load(member, allow_pickle=False)
            if (data.dtype.name, data.shape) != (storage(dtype), tuple(shape)):
                raise ValueError(f'the data of "{name}" is not {dtype} {shape}')
            found[name] = Tensor(dtype, data)
    return found


def _check_names(trace: Trace) -> None:
    """Names become Python source, and a trace file is data: nothing in it may be more than a name."""
    known = set(trace.case.tensors)
    for node, record in zip(trace.nodes, trace.records, strict=True):
        for name in (node.output, *node.inputs, *node.options):
            if not name.isidentifier():
                raise ValueError(f"{name!r} is not a name")
        if unknown := set(node.inputs.values()) - known:
            raise ValueError(f"{node.output} takes {min(unknown)!r}, which nothing before it gives")
        known |= {node.output, *(f"{node.output}[{number}]" for number in range(len(record.outputs)))}
    for name in (*trace.case.tensors, *trace.inputs, *trace.weights, *trace.case.wrt):
        if not name.isidentifier() or name not in trace.case.tensors:
            raise ValueError(f"{name!r} is not the name of a tensor")
    used = {*trace.outputs, *trace.returns.values()}
    for bridge in trace.bridged:
        used.update(bridge.inputs, bridge.outputs)
    used.update(read.value for read in trace.reads)
    unknown = used - known
    if unknown:
        raise ValueError(f"nothing gives the value {min(unknown)!r}")


def _trace(document: Mapping[str, Any], archive: zipfile.ZipFile) -> Trace:
    nodes = tuple(
        Node(n["operator"], n["inputs"], codec.decode_args(n["options"]), n["output"], n["scope"])
        for n in document["nodes"]
    )
    trace = Trace(
        **{key: document[key] for key in ("name", "framework", "weights", "calls", "has_data", "facts", "returns")},
        case=Case(Program(nodes), _tensors(document, "tensors", archive), tuple(document["wrt"])),
        records=tuple(record_from(n["record"]) for n in document["nodes"]),
        inputs=tuple(document["inputs"]),
        outputs=_tensors(document, "outputs", archive),
        bridged=tuple(map(bridge_from, document["bridged"])),
        reads=tuple(Read(**each) for each in document["reads"]),
    )
    _check_names(trace)
    return trace
