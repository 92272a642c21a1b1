"""Repairs that need no model: each rule reads the signature or the error, and the next error says what is left."""

from __future__ import annotations

import ast
import heapq
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from pytest_craft.authoring.documentation.calls import Bound, Site, bind
from pytest_craft.authoring.documentation.manual import SIGNATURE_ERROR
from pytest_craft.authoring.documentation.model import Doc, Parameter
from pytest_craft.authoring.grammar import dotted, names_dtypes
from pytest_craft.authoring.repair import constraints, layouts
from pytest_craft.authoring.repair.edits import call_text, everywhere, keywords_of, node_of, replaced
from pytest_craft.authoring.repair.failure import Failure
from pytest_craft.authoring.repair.proposal import Repair
from pytest_craft.authoring.repair.verify import Verifier, repaired
from pytest_craft.authoring.validation.translate import canonical
from pytest_craft.catalog.schema import Operator
from pytest_craft.program import dtypes

#: A wrong candidate costs a few calls, so this is about a second's work.
MAX_CANDIDATES = 60
_MAX_STEPS = 3
_WAYS = 5
_UNEXPECTED = re.compile(r"""(?:unexpected keyword argument|Unrecognized keyword[^{]*\{) ?['"](\w+)""")
_AXES = ("axis", "axes")

#: A new call, and the name of the rule that made it.
Candidate = tuple[str, str]


def propose(failure: Failure) -> Iterator[Repair]:
    verifier = failure._verifier
    if not failure.crashed and (repair := _search(verifier)):
        yield repair
    yield from constraints.narrowings(verifier)


def _search(verifier: Verifier) -> Repair | None:
    """A candidate that fails in a new way has mended something, and is edited further."""
    order, seen, errors = itertools.count(), {ast.unparse(verifier.binding.call.tree)}, {_gist(verifier.error)}
    queue: list[tuple[float, int, str, tuple[str, ...]]] = []

    def expand(op: Operator, error: str, rules: tuple[str, ...], cost: float) -> None:
        for rank, (call, rule) in enumerate(_Step(verifier, op, error).candidates()):
            heapq.heappush(queue, (cost + rank, next(order), call, (*rules, rule)))

    expand(verifier.op, verifier.error, (), 0)
    while queue and len(seen) <= MAX_CANDIDATES:
        cost, _, call, rules = heapq.heappop(queue)
        if call in seen:
            continue
        seen.add(call)
        attempt = verifier.check(Repair(call, reason=", ".join(dict.fromkeys(rules))))
        if attempt.accepted:
            return attempt.repair
        has_run = attempt.error or attempt.detail.startswith(("it gives", "the shape"))
        if has_run and len(rules) < _MAX_STEPS and _gist(attempt.error) not in errors:
            errors.add(_gist(attempt.error))
            expand(repaired(verifier.op, verifier.side.framework, attempt.repair), attempt.error, rules, cost + 2)
    return None


def _gist(error: str) -> str:
    return " ".join(re.findall(r"[A-Za-z_]+", error)[:16])


def _likeness(ours: str, theirs: str) -> float:
    first, second = (canonical(each).replace("_", "") for each in (ours, theirs))
    return 1.0 if first == second else 0.9 * SequenceMatcher(None, first, second).ratio()


@dataclass
class _Step:
    """The candidates for one state of the binding, the likeliest first."""

    verifier: Verifier
    op: Operator
    error: str

    def __post_init__(self) -> None:
        self.call = self.op.bindings[self.verifier.side.framework].call
        self.sites = [(site, doc, bind(site, doc)) for site, doc in self.verifier.manual.calls(self.op)]

    def candidates(self) -> Iterator[Candidate]:
        for site, doc, bound in self.sites:
            yield from ((each, "keyword names") for each in self._keywords(site, doc, bound))
            yield from ((each, "a missing argument") for each in self._missing(site, doc, bound, required=True))
        if SIGNATURE_ERROR.search(self.error):
            return
        yield from ((each, "dtype spelling") for each in self._dtypes())
        for _, doc, bound in self.sites:
            yield from self._values(doc, bound)
        yield from ((each, "layout") for each in layouts.candidates(self.op, self.verifier, self.sites))
        for site, doc, bound in self.sites:
            yield from ((each, "a missing argument") for each in self._missing(site, doc, bound, required=False))

    def _names(self, node: ast.AST) -> list[str]:
        return [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in self.op.params]

    def _fit(self, names: list[str], parameter: Parameter) -> float:
        """How well a value suits a parameter, by its keyword, the operator's names for it and their kinds."""
        score = max((_likeness(name, parameter.name) for name in names), default=0)
        for param in (self.op.params[name] for name in names if name in self.op.params):
            kind = "bool" if param.choice and all(isinstance(each, bool) for each in param.choice) else param.kind
            is_alike = kind == parameter.kind or (kind in _AXES and parameter.kind in _AXES)
            score += 0.4 * is_alike - 0.4 * ((kind == "tensor") != parameter.is_tensor)
        return score + 0.3 * parameter.required

    def _free(self, site: Site, doc: Doc, bound: Bound, call: ast.Call) -> list[Parameter]:
        constructor = doc.is_class and call is site.call
        own = (each for each in bound.parameters if each.constructor == constructor)
        return [e for e in own if e.name not in bound.arguments and e.kind != "ignored" and "var_" not in e.passing]

    def _keywords(self, site: Site, doc: Doc, bound: Bound) -> Iterator[str]:
        """Each stray keyword goes to a free parameter, negated if it is a switch; or by position; or is dropped."""
        named = _UNEXPECTED.findall(self.error)
        for call in filter(None, [site.call, site.applied]):
            strays = [each for each in call.keywords if each.arg and each.arg in (*bound.strays, *named)]
            ways = []
            for stray in strays:
                names = [str(stray.arg), *self._names(stray.value)]
                free = sorted(self._free(site, doc, bound, call), key=lambda each: -self._fit(names, each))[:_WAYS]
                own = [(-self._fit(names, each), each.name, stray.value) for each in free]
                opposite = ast.UnaryOp(ast.Not(), stray.value)
                own += [(0.3 - self._fit(names, each), each.name, opposite) for each in free if each.kind == "bool"]
                ways.append([*own, (-0.5, "", stray.value), (-0.45, "-", stray.value)])
            kept = [each for each in keywords_of(call) if each[0] not in {stray.arg for stray in strays}]
            picks = itertools.islice(itertools.product(*ways), 20_000 if strays else 0)
            for pick in sorted(picks, key=lambda each: sum(cost for cost, *_ in each))[: 2 * MAX_CANDIDATES]:
                keywords = [(name, value) for _, name, value in pick if name not in ("", "-")]
                if len(dict(keywords)) == len(keywords):
                    args = [*call.args, *(value for _, name, value in pick if name == "")]
                    yield replaced(self.call, {call: call_text(call, args, [*keywords, *kept])})

    def _missing(self, site: Site, doc: Doc, bound: Bound, required: bool) -> Iterator[str]:
        """A missing argument is an input that the binding leaves unused, or a documented choice."""
        unused = [name for name in self.op.params if name not in self.call.names]
        condition = self.verifier.binding.when
        needed = self.op.bindings[self.verifier.other.framework].call.names - (condition.names if condition else set())
        for call in filter(None, [site.call, site.applied]):
            absent = [each for each in self._free(site, doc, bound, call) if each.required]
            if bound.strays or bool(absent) != required or not (absent or needed & set(unused)):
                continue
            # Arguments that go by position may have slid into the gap, so any place can be the empty one.
            own = [each for each in bound.parameters if each.constructor == (doc.is_class and call is site.call)]
            own = own[1:] if site.receiver else own
            places = [(each, number) for number, each in enumerate(own[: len(call.args) + 1])]
            found: list[tuple[float, int, str]] = []
            for parameter, place in [*places, *((each, -1) for each in absent[:1])]:
                values = [(self._fit([name], parameter) + 1, name) for name in unused]
                values += [(self._fit([name], parameter), name) for name in self.op.params if absent]
                values += [(self._fit(self._names(e), parameter) + 0.9, ast.unparse(e)) for e in self._theirs(unused)]
                values += [(1.0, repr(each)) for each in parameter.choices]
                for score, value in values:
                    args, keywords = list(call.args), keywords_of(call)
                    if place < 0:
                        keywords.append((parameter.name, node_of(value)))
                    else:
                        args.insert(place, node_of(value))
                    score -= self._disorder([*args, *(value for _, value in keywords)])
                    found.append((-score, len(found), replaced(self.call, {call: call_text(call, args, keywords)})))
            yield from (text for *_, text in sorted(found)[: MAX_CANDIDATES // 3])

    def _disorder(self, arguments: list[ast.expr]) -> int:
        """Operands that have changed places may agree on ordinary values, and differ at a NaN or an overflow."""
        order = list(self.op.tensors)
        places = [order.index(each.id) for each in arguments if isinstance(each, ast.Name) and each.id in order]
        return sum(first > second for first, second in itertools.pairwise(places))

    def _theirs(self, unused: list[str]) -> Iterator[ast.expr]:
        """The other side's arguments that are made of an unused input, and call nothing."""
        for site, doc in itertools.islice(self.verifier.other_manual.calls(self.op), 1):
            for node in bind(site, doc).arguments.values():
                is_plain = not isinstance(node, ast.Name) and not any(isinstance(e, ast.Call) for e in ast.walk(node))
                yield from [node] if is_plain and set(self._names(node)) & set(unused) else []

    def _dtypes(self) -> Iterator[str]:
        """Every dtype as the framework's own object, or every dtype as a word."""

        def word(node: ast.expr) -> str | None:
            if isinstance(node, ast.Call) and dotted(node.func) in ("dtype_of", "np.dtype") and node.args:
                return word(node.args[0])
            name = node.value if isinstance(node, ast.Constant) else dotted(node)
            if isinstance(node, ast.Name) or not isinstance(name, str):
                return name if isinstance(name, str) and names_dtypes(self.op, name) else None
            head, _, leaf = name.rpartition(".")
            if head not in ("", "np", self.verifier.side.spec.root) and not isinstance(node, ast.Constant):
                return None
            try:
                return None if leaf in ("any", "real", "number", "complex") else repr(dtypes.expand(leaf)[0])
            except ValueError:
                return None

        callees = {each.func for each in ast.walk(self.call.tree) if isinstance(each, ast.Call)}
        casts = {e.args[-1] for e in ast.walk(self.call.tree) if isinstance(e, ast.Call) and dotted(e.func) == "cast"}
        for form in ("dtype_of({})", "{}"):

            def respelt(node: ast.expr, form: str = form) -> str | None:
                text = None if node in callees else word(node)
                return text and (text if node in casts else form.format(text))

            yield everywhere(self.call, respelt)

    def _values(self, doc: Doc, bound: Bound) -> Iterator[Candidate]:
        """A tuple for a list, an axis in a list or from the front, a choice's letter case, an index's dtype."""
        tuples: dict[ast.AST, str] = {}
        for name, node in bound.arguments.items():
            parameter, text = doc.parameter(name), ast.unparse(node)
            if parameter is None or not hasattr(node, "lineno"):
                continue
            param = self.op.params.get(text)
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                spelt = [each for each in parameter.choices if each.lower() == node.value.lower() != each]
                spelt += [each for each in (node.value.upper(), node.value.lower()) if repr(each) in self.error]
                yield from ((replaced(self.call, {node: repr(each)}), "a choice's spelling") for each in spelt)
            elif param and param.kind in ("axes", "ints", "permutation", "reshape"):
                tuples[node] = f"{text} and tuple({text})" if param.optional else f"tuple({text})"
            elif param and param.index and (taken := [each for each in parameter.dtypes if "int" in each]):
                yield replaced(self.call, {node: f"cast({text}, {taken[0]!r})"}), "an index's dtype"
            elif param and param.axis and not param.optional:
                if parameter.kind in ("axes", "ints") or re.search("list|tuple|sequence|iterable|len", self.error):
                    yield replaced(self.call, {node: f"[{text}]"}), "axis convention"
                rank = f"len({param.axis.text}.shape)" if param.axis.text in self.op.tensors else param.axis.text
                yield replaced(self.call, {node: f"{text} % ({rank})"}), "axis convention"
        if tuples:
            yield replaced(self.call, tuples), "a tuple for a list"
