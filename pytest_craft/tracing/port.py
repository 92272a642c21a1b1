"""A traced model as a script for another framework, and the .npz file of its weights."""

from __future__ import annotations

import io
import math
import re
import textwrap
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from pytest_craft.catalog.inline import imports_of, inlined
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.excerpt import defines, excerpt
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Node
from pytest_craft.program.source import literal
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.process import adapter_path
from pytest_craft.runner.target import Target
from pytest_craft.tracing import notes, template
from pytest_craft.tracing.pruning import for_target
from pytest_craft.tracing.sizing import Sizing, size_condition
from pytest_craft.tracing.spelling import cast_to, spelt
from pytest_craft.tracing.trace import Bridge, Record, Trace

#: However much a model amplifies rounding, outputs that differ by more than this are not called a match.
MAX_TOLERANCE = 0.1


def _comment(text: str, indent: str = "") -> list[str]:
    """Whatever a model or a trace file says stays inside the comment."""
    printable = "".join(each if each.isprintable() else "?" for each in text)
    lead = f"{indent}# "
    return textwrap.wrap(printable, 120, initial_indent=lead, subsequent_indent=lead + "  " * text.startswith(" ") * 2)


def _recorded(trace: Trace, folder: str) -> dict[str, Tensor]:
    """The inputs and outputs of a trace, by their keys in the .npz file."""
    tensors = {}
    for name in trace.inputs:
        tensors[f"{folder}inputs/{name}"] = trace.case.tensors[name]
    for place, name in trace.returns.items():
        tensors[f"{folder}outputs/{place or 'output'}"] = trace.outputs[name]
    return tensors


class Port:
    def __init__(
        self, trace: Trace, operators: Mapping[str, Operator], target: Target, sizing: Sizing | None = None
    ) -> None:
        """Without `sizing`, the script takes only inputs of the traced shapes."""
        self.coverage = notes.coverage(trace)
        self.operators, self.target = operators, target
        #: The model on its example inputs.
        self.example = for_target(trace, operators, target)
        #: The trace that the script is written from.
        self.trace = self.example
        self.sizing = sizing or Sizing()
        if self.sizing.trace:
            general = for_target(self.sizing.trace, operators, target)
            if len(general.bridged) == len(self.sizing.trace.bridged):
                self.trace = general
            else:
                self.sizing = Sizing(fixed={"": f"{target.name} lacks a call"})
        #: Each tensor that a bridged call gave -> that call.
        self.bridges: dict[str, Bridge] = {}
        for bridge in self.trace.bridged:
            for name in bridge.outputs:
                if name in self.trace.case.tensors:
                    self.bridges[name] = bridge
        self.outputs = {place or "output": name for place, name in self.trace.returns.items()}

    @property
    def bridged(self) -> list[Bridge]:
        """The bridged calls that the outputs come through."""
        return [each for each in self.trace.bridged if self.bridges.keys() & set(each.outputs)]

    @property
    def is_general(self) -> bool:
        """Whether the script is right for other inputs of the same shapes."""
        unguarded = [read for read in self.trace.reads if read.seen is None and not read.shape_only]
        return not unguarded and not any(each.varies for each in self.bridged)

    @property
    def notes(self) -> list[str]:
        lines = [self.coverage, *notes.bridges(self.bridged), *notes.reads(self.trace.reads)]
        if not self.is_general:
            lines.append("the script is valid ONLY FOR THE TRACED INPUTS, until you write the parts above yourself")
            return lines
        return [*lines, *self.sizing.notes(self.example)]

    @cached_property
    def tolerance(self) -> float:
        """Half of the digits of the model's narrowest dtype: rounding grows along a model, and a fault costs more."""
        seen: set[str] = set()
        for record in self.trace.records:
            for features in (*record.outputs, *record.arguments.values()):
                seen.add(features.dtype)
        eps = [dtypes.limits(each).eps for each in seen if dtypes.is_inexact(each)]
        return math.sqrt(max(eps, default=dtypes.limits("float32").eps))

    def _key(self, name: str) -> str | None:
        """Where the .npz file has a tensor; None for a number, which the script spells out."""
        trace = self.trace
        if name in trace.weights:
            return trace.weights[name]
        if name in trace.inputs:
            return f"inputs/{name}"
        if name in self.bridges:
            return f"bridged/{name}"
        if name in self.sizing.constants:
            return None
        tensor = trace.case.tensors[name]
        if tensor.ndim or tensor.data.dtype.kind == "c":
            return f"constants/{name}"
        return None

    def weights(self) -> bytes:
        tensors: dict[str, Tensor] = {}
        for name, tensor in self.trace.case.tensors.items():
            key = self._key(name)
            if key:
                tensors[key] = tensor
        tensors |= _recorded(self.example, "")
        if self.sizing.sizes:
            tensors |= _recorded(self.trace, "resized/")
        arrays = {key: each.data for key, each in tensors.items()}
        arrays["bfloat16/"] = np.array([key for key, each in tensors.items() if each.dtype == "bfloat16"], str)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for key, data in arrays.items():
                with archive.open(zipfile.ZipInfo(f"{key}.npy"), "w", force_zip64=True) as member:
                    np.save(member, data, allow_pickle=False)
        return buffer.getvalue()

    def _source(self, name: str, tensor: Tensor) -> str:
        if key := self._key(name):
            return f"w[{key!r}]"
        if name in self.sizing.constants and tensor.dtype == "bfloat16":
            return f"cast(constant({self.sizing.constants[name]}, 'float32'), 'bfloat16')"
        if name in self.sizing.constants:
            return f"constant({self.sizing.constants[name]}, {tensor.dtype!r})"
        number = codec.plain_values(tensor.data)
        return f"constant({literal(float(number) if isinstance(number, str) else number)}, {tensor.dtype!r})"

    @cached_property
    def _names(self) -> dict[str, str]:
        """The source of each tensor that is not a variable. A bridged call's output is one, to be assigned by hand."""
        sources = {}
        for name, tensor in self.trace.case.tensors.items():
            if name not in self.trace.inputs and name not in self.bridges:
                sources[name] = self._source(name, tensor)
        for name in self.bridges:
            sources[name] = re.sub(r"\[(\d+)\]", r"_\1", name)
        return sources

    def _use(self, names: list[str], done: set[str]) -> Iterator[str]:
        """The lines of the bridged calls that these values need and that are not yet written."""
        for name in names:
            if name in self.bridges and name not in done:
                done.add(name)
                bridge = self.bridges[name]
                yield from self._use(list(bridge.inputs), done)
                given = ", ".join(self._names.get(each, each) for each in bridge.inputs)
                where = f" in {bridge.scope}" if bridge.scope else ""
                yield from _comment(f"BRIDGED{where}: {bridge.api}({given}): {bridge.reason}", "    ")
                yield f"    {self._names[name]} = w[{self._key(name)!r}]"

    def _guards(self, made: str, done: set[str]) -> Iterator[str]:
        reads = {}
        for read in self.trace.reads:
            if read.seen is not None and producer(read.value) == made:
                reads[read.value] = read
        for name, read in reads.items():
            yield from self._use([name], done)
            why = f"the source read this value at {read.place}, and may take another path for these inputs"
            yield f"    expect({self._names.get(name, name)}, {literal(read.seen)}, {why!r})"

    def _shape_guards(self, node: Node, record: Record) -> Iterator[str]:
        """The model may have used the length of a selection as a number, and later lines have it written in."""
        for read in self.trace.reads:
            if read.shape_only and producer(read.value) == node.output:
                shape = list(record.outputs[0].shape)
                why = f"the shape at {read.place} depends on the inputs, and the lines after it are for {shape}"
                yield f"    require(list({read.value}.shape) == {shape}, {why!r})"
                return

    def _call(self, node: Node, record: Record) -> Iterator[str]:
        """What follows from shapes that are fixed is worked out."""
        op, framework = self.operators[node.operator], self.target.framework
        formulas = self.sizing.options.get(node.output, {})
        sources = {param: self._names.get(name, name) for param, name in node.inputs.items()}
        options = {option: value for option, value in node.options.items() if option not in formulas}
        shapes = {}
        for param, features in record.arguments.items():
            if node.inputs[param] not in self.sizing.resized:
                shapes[param] = features.shape
        written = replace(node, inputs=sources | dict(formulas), options=options)
        condition = size_condition(op, framework, node, record, written.inputs.keys() - shapes.keys())
        if condition:
            why = f"{framework} does not take these sizes in {node.operator}"
            yield f"    require({spelt(op, framework, condition, written)}, {why!r})"
        text = inlined(op, framework, written, shapes)
        if self._may_give_another_dtype(op, record):
            text = cast_to(text, [each.dtype for each in record.outputs])
        yield f"    {node.output} = {text}"

    def _may_give_another_dtype(self, op: Operator, record: Record) -> bool:
        """Such as int32 for indices, which a later line would then mix with int64."""
        source = op.bindings.get(self.trace.framework)
        if source and source.returns != op.bindings[self.target.framework].returns:
            return True
        kinds = zip(op.returns or (), record.outputs, strict=False)
        return any(kind == "index" and each.dtype != self.target.spec.index_dtype for kind, each in kinds)

    def _forward(self) -> Iterator[str]:
        trace, scope = self.trace, ""
        done: set[str] = set()
        yield f"def forward({', '.join(['w', *trace.inputs])}):"
        names = ", ".join(size.name for size in self.sizing.sizes)
        yield f"    {f'[{names}] = ' * bool(names)}checked_sizes({', '.join(trace.inputs)})"
        if not self.is_general:
            for name in trace.inputs:
                yield f"    expect({name}, w['inputs/{name}'], 'valid only for the traced inputs: see the notes above')"
        for name in trace.inputs:
            yield from self._guards(name, done)
        for node, record in zip(trace.nodes, trace.records, strict=True):
            yield from self._use(list(node.inputs.values()), done)
            if node.scope != scope:
                scope = node.scope
                yield from _comment(scope or "(the model itself)", "    ")
            yield from self._call(node, record)
            yield from self._shape_guards(node, record)
            yield from self._guards(node.output, done)
        yield from self._use(list(self.outputs.values()), done)
        values = [self._names.get(name, name) for name in self.outputs.values()]
        if all(re.fullmatch(r"[\d.]*", place) for place in trace.returns):
            yield f"    return {', '.join(values)}{',' * (list(trace.returns) == ['0'])}"
        else:
            entries = [f"{place!r}: {value}" for place, value in zip(self.outputs, values, strict=True)]
            yield f"    return {{{', '.join(entries)}}}"

    def _header_comments(self) -> Iterator[str]:
        trace = self.trace
        version = trace.facts.get("version", "")
        yield from _comment(f"from {trace.framework} {version} to {self.target.name}, for inputs of these dtypes:")
        for name in trace.inputs:
            yield from _comment(f"  {name}: {trace.case.tensors[name].dtype}")
        for note in self.notes:
            yield from _comment(note)

    def script(self, weights: str) -> str:
        """`weights` is the name of the .npz file, which lies beside the script."""
        trace, target = self.trace, self.target
        forward = "\n".join(self._forward())
        helpers = [template.CHECKED_SIZES]
        if "require(" in forward:
            helpers.append(template.REQUIRE)
        if "constant(" in forward:
            helpers.append(template.CONSTANT)
        if "expect(" in forward:
            helpers.append(template.EXPECT)
        setup = f"setup({target.variant!r})\n" if target.variant else ""
        if defines(adapter_path(target.spec), "before_script"):
            setup += "before_script()\n"
        body = "\n".join([forward, *helpers, template.MAIN, setup])
        imports, *adapter = excerpt(adapter_path(target.spec), body).split("\n\n\n")
        own = imports_of((self.operators[node.operator] for node in trace.nodes), target.framework)
        head = [template.DOCSTRING, "", *self._header_comments(), ""]
        head += ["import math"] * bool(re.search(r"(?<![\w.])math\.", forward))
        head += ["import os", "import sys", "", imports, *(f"import {module}" for module in own), ""]
        head += [f"WEIGHTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), {weights!r})"]
        head += [
            f"INPUTS = {list(trace.inputs)!r}",
            f"OUTPUTS = {list(self.outputs)!r}",
            f"SHAPES = {self.sizing.shapes(self.example)!r}",
            f"SIZES = { {size.name: (size.low, size.high) for size in self.sizing.sizes}!r}",
            f"MAX_PRODUCT = {self.sizing.max_product}",
            f"TOLERANCE, MAX_TOLERANCE = {self.tolerance:.1e}, {MAX_TOLERANCE}",
        ]
        parts = ["\n".join(head), forward, *adapter, *helpers, setup, template.MAIN]
        return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"
