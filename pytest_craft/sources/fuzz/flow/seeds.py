"""Seed models: the shipped ones or the user's, cut into stretches that are short enough to run thousands of times."""

from __future__ import annotations

import gzip
import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.errors import UsageError
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.fuzz.flow import storage
from pytest_craft.sources.fuzz.flow.edge import Edge, leaf
from pytest_craft.sources.fuzz.flow.propagation import Propagator
from pytest_craft.sources.fuzz.flow.recipe import Recipe
from pytest_craft.sources.graph.call import Call
from pytest_craft.tracing.trace import Trace

FORMAT = 1
PATH = Path(__file__).with_name("seeds.json.gz")


@dataclass(frozen=True)
class Model:
    name: str
    case: Case
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class Seed:
    """Consecutive nodes of a model. What enters them has the values that it has in the whole model."""

    model: str
    number: int
    #: As `storage` writes a graph.
    form: Mapping[str, Any]
    tensors: Mapping[str, Tensor]

    @property
    def name(self) -> str:
        return f"{self.model}.{self.number}"


def encode_model(trace: Trace) -> dict[str, Any]:
    """Floating inputs and weights become recipes with their statistics. Other tensors are kept."""
    tensors: dict[str, Any] = {}
    for name, tensor in trace.case.tensors.items():
        if dtypes.kind(tensor.dtype) == "float" and (name in trace.weights or name in trace.inputs):
            figures = (float(f"{each:.3g}") for each in (tensor.data.mean(), tensor.data.std(), tensor.data.min()))
            key = f"{trace.name}/{trace.weights.get(name, name)}"
            tensors[name] = Recipe(key, tensor.dtype, tensor.shape, *figures).encode()
        else:
            tensors[name] = codec.encode_tensor(tensor)
    nodes = list(map(storage.encode_node, trace.nodes))
    return {"nodes": nodes, "tensors": tensors, "inputs": list(trace.inputs), "wrt": list(trace.case.wrt)}


def decode_model(name: str, form: Mapping[str, Any]) -> Model:
    tensors = {}
    for key, encoded in form["tensors"].items():
        if isinstance(encoded, list):
            tensors[key] = Recipe.decode(encoded).make()
        else:
            tensors[key] = codec.decode_tensor(encoded)
    program = Program(tuple(map(storage.decode_node, form["nodes"])))
    return Model(name, Case(program, tensors, tuple(form["wrt"])), tuple(form["inputs"]))


def packed(traces: Iterable[Trace]) -> bytes:
    """The bytes of the shipped file."""
    document = {"format": FORMAT, "models": {trace.name: encode_model(trace) for trace in traces}}
    return gzip.compress(json.dumps(document, separators=(",", ":")).encode(), mtime=0)


def shipped_models(path: Path = PATH) -> list[Model]:
    document = json.loads(gzip.decompress(path.read_bytes()))
    if document["format"] != FORMAT:
        raise UsageError(f"{path} holds seed models of format {document['format']}. Upgrade pytest-craft to read it")
    return [decode_model(name, form) for name, form in document["models"].items()]


def _downstream(nodes: Sequence[Node], start: Iterable[str], stop: str = "") -> set[str]:
    """These names, and those of the nodes that depend on them other than through the operator `stop`."""
    names = set(start)
    for node in nodes:
        if node.operator != stop and not names.isdisjoint(map(producer, node.inputs.values())):
            names.add(node.output)
    return names


def seeds_of(model: Model, propagator: Propagator, length: int) -> Iterator[Seed]:
    """Stretches of at most `length` nodes, one of each structure.

    A node stays out, and its result is a constant, if it reads no input, is all integers, or cannot run on the pair.
    """
    model = replace(model, case=completed_case(model.case, propagator.operators))
    values = _values(model, propagator)
    nodes = [_plainly_named(node, values) for node in model.case.program.nodes]
    data = _downstream(nodes, model.inputs)
    grad = _downstream(nodes, model.case.wrt, stop="detach")
    floating = {name for name, tensor in values.items() if dtypes.kind(tensor.dtype) == "float"}
    kept = []
    for node in nodes:
        reads_floats = not floating.isdisjoint(node.inputs.values())
        if node.output in data and reads_floats and propagator.supports(_call(node, values)):
            kept.append(node)

    count = math.ceil(len(kept) / length)
    structures = set()
    for number in range(count):
        stretch = kept[number * len(kept) // count : (number + 1) * len(kept) // count]
        structure = _structure(stretch, values)
        if structure in structures:
            continue
        structures.add(structure)
        entering, outputs = _boundary(stretch, values)
        leaves = {}
        tensors = {}
        for name in entering:
            leaves[name] = [name, producer(name) in grad and name in floating, producer(name) in data]
            tensors[name] = values[name]
        form = {"leaves": leaves, "nodes": list(map(storage.encode_node, stretch)), "outputs": outputs, "influence": {}}
        yield Seed(model.name, number + 1, form, tensors)


def _structure(stretch: Sequence[Node], values: Mapping[str, Tensor]) -> str:
    calls = []
    for node in stretch:
        shapes = [values[name].shape for name in node.inputs.values()]
        calls.append((node.operator, node.options, shapes))
    return repr(calls)


def _boundary(stretch: Sequence[Node], values: Mapping[str, Tensor]) -> tuple[list[str], list[str]]:
    """The values that enter a stretch, and those of its results that it does not read."""
    made = set()
    used: list[str] = []
    for node in stretch:
        made.add(node.output)
        used += node.inputs.values()
    entering = [name for name in used if producer(name) not in made]
    outputs = [name for name in values if producer(name) in made and name not in used]
    return entering, outputs


def _plainly_named(node: Node, values: Mapping[str, Tensor]) -> Node:
    """A split into one part has a single result, which its consumers still index."""
    inputs = dict(node.inputs)
    for param, name in node.inputs.items():
        if name not in values:
            inputs[param] = producer(name)
    return replace(node, inputs=inputs)


def _call(node: Node, values: Mapping[str, Tensor]) -> Call[Edge]:
    operands = {param: leaf(name, values[name]) for param, name in node.inputs.items()}
    return Call(node.operator, operands, node.options, node.scope)


def _values(model: Model, propagator: Propagator) -> dict[str, Tensor]:
    missing = {node.operator for node in model.case.program.nodes} - propagator.operators.keys()
    if missing:
        raise UsageError(f'the seed model {model.name} needs "{min(missing)}". Add --craft-mappings=builtin')
    try:
        return evaluate.run(model.case, propagator.operators)
    except NoReferenceError as error:
        raise UsageError(f"{model.name} cannot be a seed model, as the reference does not take it: {error}") from None
