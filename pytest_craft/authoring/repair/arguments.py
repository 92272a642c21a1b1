"""Rules for a call that does not fit its signature: keywords that the API lacks, and arguments that are missing."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from operator import itemgetter

from pytest_craft.authoring.documentation.calls import bind
from pytest_craft.authoring.documentation.model import Parameter
from pytest_craft.authoring.repair.edits import MAX_CANDIDATES, Use, call_text, keywords_of, node_of, replaced
from pytest_craft.authoring.repair.verify import Verifier
from pytest_craft.authoring.validation.translate import canonical
from pytest_craft.catalog.schema import Operator

#: The parameters that are tried for one keyword, and the combinations that are ranked for all keywords of a call.
_MAX_PARAMETERS, _MAX_COMBINATIONS = 5, 20_000
_UNEXPECTED = re.compile(r"""(?:unexpected keyword argument|Unrecognized keyword[^{]*\{) ?['"](\w+)""")
_AXES = ("axis", "axes")
#: In place of a keyword's new name.
_BY_POSITION, _DROPPED = "", "-"


@dataclass(frozen=True)
class _Move:
    """Where the value of a keyword that the API lacks goes instead."""

    cost: float
    name: str
    value: ast.expr


def _total_cost(moves: Sequence[_Move]) -> float:
    return sum(move.cost for move in moves)


def _likeness(ours: str, theirs: str) -> float:
    first = canonical(ours).replace("_", "")
    second = canonical(theirs).replace("_", "")
    if first == second:
        return 1.0
    return 0.9 * SequenceMatcher(None, first, second).ratio()


def _parameters(use: Use, call: ast.Call) -> list[Parameter]:
    """Those of a layer's constructor, or those of the call itself."""
    constructor = use.doc.is_class and call is use.site.call
    return [parameter for parameter in use.bound.parameters if parameter.constructor == constructor]


def _free_parameters(use: Use, call: ast.Call) -> list[Parameter]:
    free = []
    for parameter in _parameters(use, call):
        is_given = parameter.name in use.bound.arguments
        if not is_given and parameter.kind != "ignored" and "var_" not in parameter.passing:
            free.append(parameter)
    return free


class ArgumentRules:
    """Each rule gives new texts for the binding of `op` that fails with `error`, the likeliest first."""

    def __init__(self, verifier: Verifier, op: Operator, error: str) -> None:
        self.verifier, self.op, self.error = verifier, op, error
        self.call = op.bindings[verifier.side.framework].call
        self.unused = [name for name in op.params if name not in self.call.names]

    def renamed_keywords(self, use: Use) -> Iterator[str]:
        """Each stray keyword goes to a free parameter, negated if it is a switch; or by position; or is dropped."""
        stray_names = {*use.bound.strays, *_UNEXPECTED.findall(self.error)}
        for call in use.calls:
            kept = []
            choices = []
            for name, value in keywords_of(call):
                if name is not None and name in stray_names:
                    choices.append(self._moves(name, value, _free_parameters(use, call)))
                else:
                    kept.append((name, value))
            if not choices:
                continue
            combinations = itertools.islice(itertools.product(*choices), _MAX_COMBINATIONS)
            for moves in sorted(combinations, key=_total_cost)[: 2 * MAX_CANDIDATES]:
                args = list(call.args)
                keywords = []
                for move in moves:
                    if move.name == _BY_POSITION:
                        args.append(move.value)
                    elif move.name != _DROPPED:
                        keywords.append((move.name, move.value))
                if len(dict(keywords)) == len(keywords):
                    yield replaced(self.call, {call: call_text(call, args, [*keywords, *kept])})

    def _moves(self, keyword: str, value: ast.expr, free: list[Parameter]) -> list[_Move]:
        names = [keyword, *self._inputs(value)]
        fits = [(self._fit(names, parameter), parameter) for parameter in free]
        fits.sort(key=itemgetter(0), reverse=True)
        plain, negated = [], []
        for fit, parameter in fits[:_MAX_PARAMETERS]:
            plain.append(_Move(-fit, parameter.name, value))
            if parameter.kind == "bool":
                negated.append(_Move(0.3 - fit, parameter.name, ast.UnaryOp(ast.Not(), value)))
        return [*plain, *negated, _Move(-0.5, _BY_POSITION, value), _Move(-0.45, _DROPPED, value)]

    def missing(self, use: Use, required: bool) -> Iterator[str]:
        """A missing argument is an input that the binding leaves unused, or a documented choice.

        With `required` it is one that the signature demands, and otherwise one that the other side's binding uses.
        """
        needed = self.op.bindings[self.verifier.other.framework].call.names
        if self.verifier.binding.when:
            needed -= self.verifier.binding.when.names
        for call in use.calls:
            absent = [parameter for parameter in _free_parameters(use, call) if parameter.required]
            if use.bound.strays or bool(absent) != required:
                continue
            if absent or needed.intersection(self.unused):
                ranked = sorted(self._insertions(use, call, absent), key=itemgetter(0), reverse=True)
                for _, text in ranked[: MAX_CANDIDATES // 3]:
                    yield text

    def _insertions(self, use: Use, call: ast.Call, absent: list[Parameter]) -> Iterator[tuple[float, str]]:
        """The binding with one more argument, and how likely that is."""
        positional = _parameters(use, call)
        if use.site.receiver:
            positional = positional[1:]
        # Arguments that go by position may have slid into the gap, so any place can be the empty one.
        places: list[tuple[int | None, Parameter]] = list(enumerate(positional[: len(call.args) + 1]))
        if absent:
            places.append((None, absent[0]))
        for place, parameter in places:
            for fit, value in self._values(parameter, any_input=bool(absent)):
                args, keywords = list(call.args), keywords_of(call)
                if place is None:
                    keywords.append((parameter.name, node_of(value)))
                else:
                    args.insert(place, node_of(value))
                disorder = self._disorder([*args, *map(itemgetter(1), keywords)])
                yield fit - disorder, replaced(self.call, {call: call_text(call, args, keywords)})

    def _values(self, parameter: Parameter, any_input: bool) -> Iterator[tuple[float, str]]:
        """What could be passed for a parameter, and how well it suits."""
        for name in self.unused:
            yield self._fit([name], parameter) + 1, name
        if any_input:
            for name in self.op.params:
                yield self._fit([name], parameter), name
        for node in self._other_sides_arguments():
            yield self._fit(self._inputs(node), parameter) + 0.9, ast.unparse(node)
        for choice in parameter.choices:
            yield 1.0, repr(choice)

    def _other_sides_arguments(self) -> Iterator[ast.expr]:
        """Those that are computed from an unused input, and call nothing."""
        for site, doc in itertools.islice(self.verifier.other_manual.calls(self.op), 1):
            for node in bind(site, doc).arguments.values():
                if isinstance(node, ast.Name) or any(isinstance(part, ast.Call) for part in ast.walk(node)):
                    continue
                if set(self._inputs(node)).intersection(self.unused):
                    yield node

    def _inputs(self, node: ast.AST) -> list[str]:
        return [part.id for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in self.op.params]

    def _fit(self, names: list[str], parameter: Parameter) -> float:
        """How well a value suits a parameter, by its keyword, the operator's names for it and their kinds."""
        fit = max((_likeness(name, parameter.name) for name in names), default=0)
        for name in names:
            param = self.op.params.get(name)
            if param is None:
                continue
            kind = param.kind
            if param.choice and all(isinstance(choice, bool) for choice in param.choice):
                kind = "bool"
            is_alike = kind == parameter.kind or (kind in _AXES and parameter.kind in _AXES)
            is_mismatch = (kind == "tensor") != parameter.is_tensor
            fit += 0.4 * is_alike - 0.4 * is_mismatch
        return fit + 0.3 * parameter.required

    def _disorder(self, arguments: list[ast.expr]) -> int:
        """Operands that have changed places may agree on ordinary values, and differ at a NaN or an overflow."""
        order = list(self.op.tensors)
        places = []
        for node in arguments:
            if isinstance(node, ast.Name) and node.id in order:
                places.append(order.index(node.id))
        return sum(first > second for first, second in itertools.pairwise(places))
