"""Seed models: the shipped ones or the user's, cut into stretches that are short enough to run thousands of times."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pytest_craft.engine.programs import evaluate
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.errors import UsageError
from pytest_craft.oracle.reference import NoReferenceError
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.fuzz.flow import storage
from pytest_craft.sources.fuzz.flow.builder import Builder, leaf
from pytest_craft.sources.fuzz.flow.edge import Call
from pytest_craft.sources.fuzz.flow.recipe import Recipe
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
    nodes = [storage.encode_node(node) for node in trace.nodes]
    return {"nodes": nodes, "tensors": tensors, "inputs": list(trace.inputs), "wrt": list(trace.case.wrt)}


def decode_model(name: str, form: Mapping[str, Any]) -> Model:
    tensors = {
        key: Recipe.decode(each).make() if isinstance(each, list) else codec.decode_tensor(each)
        for key, each in form["tensors"].items()
    }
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


def _reached(nodes: Sequence[Node], start: Iterable[str], stop: str = "") -> set[str]:
    names = set(start)
    for node in nodes:
        if node.operator != stop and any(producer(name) in names for name in node.inputs.values()):
            names.add(node.output)
    return names


def seeds_of(model: Model, builder: Builder, length: int) -> Iterator[Seed]:
    """Stretches of at most `length` nodes, one of each structure.

    A node stays out, and its result is a constant, if it reads no input, is all integers, or cannot run on the pair.
    """
    values = _values(model, builder)
    nodes = [_plainly_named(node, values) for node in model.case.program.nodes]
    data, grad = _reached(nodes, model.inputs), _reached(nodes, model.case.wrt, "detach")
    floating = {name for name, tensor in values.items() if dtypes.kind(tensor.dtype) == "float"}
    kept = [
        node
        for node in nodes
        if node.output in data
        and not floating.isdisjoint(node.inputs.values())
        and builder.supports(_call(node, values))
    ]
    count, structures = -(-len(kept) // length), set()
    for number in range(count):
        stretch = kept[number * len(kept) // count : (number + 1) * len(kept) // count]
        structure = repr([(n.operator, n.options, [values[e].shape for e in n.inputs.values()]) for n in stretch])
        if structure in structures:
            continue
        structures.add(structure)
        made, used = {node.output for node in stretch}, [name for node in stretch for name in node.inputs.values()]
        leaves = {
            name: [name, producer(name) in grad and name in floating, producer(name) in data]
            for name in used
            if producer(name) not in made
        }
        outputs = [name for name in values if producer(name) in made and name not in used]
        form = {"leaves": leaves, "nodes": list(map(storage.encode_node, stretch)), "outputs": outputs, "influence": {}}
        yield Seed(model.name, number + 1, form, {name: values[name] for name in leaves})


def _plainly_named(node: Node, values: Mapping[str, Tensor]) -> Node:
    """A split into one part has a single result, which its consumers still index."""
    return replace(node, inputs={p: name if name in values else producer(name) for p, name in node.inputs.items()})


def _call(node: Node, values: Mapping[str, Tensor]) -> Call:
    operands = {param: leaf(name, values[name]) for param, name in node.inputs.items()}
    return Call(node.operator, operands, node.options, node.scope)


def _values(model: Model, builder: Builder) -> dict[str, Tensor]:
    if missing := {node.operator for node in model.case.program.nodes} - builder.operators.keys():
        raise UsageError(f'the seed model {model.name} needs "{min(missing)}". Add --craft-mappings=builtin')
    try:
        return evaluate.run(model.case, builder.operators)
    except NoReferenceError as error:
        raise UsageError(f"{model.name} cannot be a seed model, as the reference does not take it: {error}") from None
