"""A whole program as the source of `call`, which is compiled, and of the `caller` around it, which is not."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from pytest_craft.catalog import expr
from pytest_craft.catalog.inline import inlined
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.program import dtypes
from pytest_craft.program.calling import ARGUMENT, GENERATOR, IDENTITY, STATE, Calling, Write, in_call
from pytest_craft.program.case import Case, Node
from pytest_craft.program.source import ANY_SIZE, CALLER, FUNCTION, literal
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.outcome import job_of
from pytest_craft.runner.target import Target

#: How each framework spells the forms of a write that it has. Any other with views has those of `_PLAIN`.
_PLAIN = {"assign": "{target} = {value}"}
_METHODS = _PLAIN | {"in_place": "{into}.{name}_({rest})", "augmented": "{into} {sign}= {second}"}
_SPELLINGS = {
    "pt": _METHODS
    | {
        "copy": "{into}.copy_({value})",
        "out": "{function}({first}, {rest_and}out={into})",
        "foreach": "torch._foreach_{name}_([{into}], [{second}])",
    },
    "tf": {
        "assign": "{target}.assign({value})",
        "copy": "{into}.assign({value})",
        "in_place": "{into}.assign_{operator}({second})",
    },
    "pd": _METHODS | {"copy": "paddle.assign({value}, {into})"},
    "ms": _METHODS | {"copy": "{into}.copy_({value})"},
}
#: For a framework whose tensors never change: what makes an input writable, and what reads it afterwards.
_VARIABLES = {"tf": ("tf.Variable({})", "tf.convert_to_tensor({})")}
SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
#: The one node of a job, whose outputs are all that the program returns.
RESULTS = "results"


def write_forms(side: Target) -> list[str]:
    return list(_SPELLINGS.get(side.framework, _PLAIN if side.spec.has_views else {}))


def statement(node: Node, operators: Mapping[str, Operator], side: Target) -> str:
    if node.operator == IDENTITY:
        value = node.inputs.get("x") or literal(node.options["x"])
    else:
        value = inlined(operators[node.operator], side, node, {})
    if node.write is None:
        return f"{node.output} = {value}"
    return _written(node, node.write, value, side)


def _written(node: Node, write: Write, value: str, side: Target) -> str:
    parts = {"into": write.into, "target": write.target, "value": value, "operator": node.operator}
    call = ast.parse(value, mode="eval").body
    if isinstance(call, ast.Call) and call.args:
        function, rest = ast.unparse(call.func), list(map(ast.unparse, [*call.args[1:], *call.keywords]))
        parts |= {"function": function, "name": function.rpartition(".")[2], "first": ast.unparse(call.args[0])}
        parts |= {"rest": ", ".join(rest), "rest_and": "".join(f"{each}, " for each in rest)}
        parts |= {"second": "".join(rest[:1]), "sign": SIGNS.get(node.operator, "")}
    return _SPELLINGS.get(side.framework, _PLAIN)[write.form].format_map(parts)


def _tuple(names: Sequence[str]) -> str:
    return f"({', '.join(names)},)" if names else "()"


def _function(name: str, parameters: Sequence[str], body: Sequence[str]) -> str:
    return "\n    ".join([f"def {name}({', '.join(parameters)}):", *body]) + "\n"


class Rendering:
    """The caller's nodes that stand before the function's first make further arguments. The others come after it."""

    def __init__(self, case: Case, calling: Calling, operators: Mapping[str, Operator], side: Target) -> None:
        self.case, self.calling, self.operators, self.side = case, calling, operators, side
        nodes = case.program.nodes
        self.own = [node for node in nodes if not node.by_caller]
        self.before = nodes[: nodes.index(self.own[0])] if self.own else nodes
        self.after = [node for node in nodes[len(self.before) :] if node.by_caller]
        self.inputs = calling.inputs(case.tensors)
        self.read = {name for _, text in calling.numbers for name in expr.parse(text).names}
        self.variables: list[str] = []
        if side.framework in _VARIABLES:
            self.variables = self._written_inputs()

    def _written_inputs(self) -> list[str]:
        aliases = {node.output: node.inputs.get("x") for node in self.case.program.nodes if node.operator == IDENTITY}
        targets = {aliases.get(node.write.into, node.write.into) for node in self.case.program.nodes if node.write}
        return [name for name in self.inputs if name in targets]

    @property
    def has_caller(self) -> bool:
        is_plain = len(self.calling.given) == 1 and self.read.isdisjoint([ARGUMENT, STATE, GENERATOR])
        return not is_plain or bool(self.before or self.after or self.variables)

    def source(self) -> str:
        head = []
        if GENERATOR in self.read:
            head += ["import random", f"{GENERATOR} = random.Random()"]
        if STATE in self.read:
            head += ["import types", f"{STATE} = types.SimpleNamespace()"]
        if len(self.calling.given) > 1:
            head.append(f"{ANY_SIZE} = True")
        body = [f"{name} = {text}" for name, text in self.calling.numbers]
        body += [*self._statements(self.own), f"return {_tuple(self._returned())}"]
        parts = [_function(FUNCTION, self._arguments(0, ARGUMENT), body)]
        if head:
            parts.insert(0, "\n".join(head) + "\n")
        if self.has_caller:
            parts.append(_function(CALLER, [FUNCTION, *self.case.tensors], self._caller()))
        return "\n\n".join(parts)

    def _statements(self, nodes: Sequence[Node]) -> list[str]:
        return [statement(node, self.operators, self.side) for node in nodes]

    def _returned(self) -> list[str]:
        """By the function itself. The caller gets whatever its later nodes need."""
        if not self.after:
            return list(self.calling.returned)
        wanted = [*self.calling.returned, *(name for node in self.after for name in node.reads)]
        return [node.output for node in self.own if node.output in map(producer, wanted)]

    def _arguments(self, call: int, number: str) -> list[str]:
        arguments = [in_call(name, call) for name in self.inputs] + [node.output for node in self.before]
        if ARGUMENT in self.read:
            arguments.append(number)
        return arguments

    def _caller(self) -> list[str]:
        lines, results = [], []
        if GENERATOR in self.read:
            lines.append(f"{GENERATOR}.seed(0)")
        for call, given in enumerate(self.calling.given):
            for name in self.variables:
                lines.append(
                    f"{in_call(name, call)} = {_VARIABLES[self.side.framework][0].format(in_call(name, call))}"
                )
            if STATE in self.read:
                lines.append(f"{STATE}.number = {literal(given)}")
            result = f"results_{call + 1}"
            results.append(result)
            if self.after:
                result, results = _tuple(self._returned()), list(self.calling.returned)
            lines += self._statements(self.before)
            lines.append(f"{result} = {FUNCTION}({', '.join(self._arguments(call, literal(given)))})")
            lines += self._statements(self.after)
        if self.variables:
            results += map(_VARIABLES[self.side.framework][1].format, self.case.tensors)
        return [*lines, f"return {_tuple(results)}"]


def whole_job(case: Case, calling: Calling, operators: Mapping[str, Operator], side: Target) -> Job:
    """Its outputs are those of `reference.labels`. The inputs among them may come as `changed` instead."""
    step = Step(Rendering(case, calling, operators, side).source(), list(case.tensors), [RESULTS])
    used = [operators[node.operator] for node in case.program.nodes]
    job = job_of(case, [step], [RESULTS], used, side)._replace(by_node=True)
    if not side.spec.is_immutable:
        job = job._replace(kept=list(case.tensors))
    if any(node.write for node in case.program.nodes) and not side.mode.needs_cxx:
        job = job._replace(alone=True)  # A graph of several functions is cut by their results, and a write is none.
    if case.wrt and _has_complex_values(case):
        job = job._replace(cotangent="contiguous")  # A plain gradient leaves complex results out.
    return job


def _has_complex_values(case: Case) -> bool:
    return any(dtypes.kind(tensor.dtype) == "complex" for tensor in case.tensors.values())
