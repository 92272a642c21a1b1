"""From a candidate to a confidence: look both APIs up, find an operator for the source, translate its call, and run."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pytest_craft.authoring.documentation import safety
from pytest_craft.authoring.documentation.calls import Bound, Site, bind, sites
from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.model import UNKNOWN, Doc
from pytest_craft.authoring.drafts.draft import from_doc
from pytest_craft.authoring.drafts.probing import probe, sample
from pytest_craft.authoring.importers import examples
from pytest_craft.authoring.importers.model import Candidate, Recorded
from pytest_craft.authoring.names import framework_of, owner
from pytest_craft.authoring.validation import experiment
from pytest_craft.authoring.validation.experiment import (
    CONFIDENCES,
    EQUIVALENT,
    ERROR,
    NOT_EQUIVALENT,
    PARTLY,
    UNTESTED,
    Verdict,
)
from pytest_craft.authoring.validation.translate import Translation, UntranslatableError, translate, verbatim
from pytest_craft.catalog.loader import Catalog
from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.errors import MappingError, UsageError
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import Pair

#: An API such as `pad` serves several operators. This many are tried.
_MAX_OPERATORS = 4
_MAX_EXAMPLES = 8
_MESSAGE_LENGTH = 300
#: Conditions that rest on few cases are partly chance, so they are inferred again from this many times as many.
_CLOSER_LOOK = 3
#: Gives the cases for an effort.
_Cases = Callable[[int], list[Case]]


def _rank(verdict: Verdict) -> tuple[int, int]:
    return CONFIDENCES.index(verdict.confidence), -verdict.agreed


class Validator:
    def __init__(self, catalog: Catalog, library: Library, recorded: Iterable[Recorded] = ()) -> None:
        self.library, self.pool = library, library.pool
        self.trusted = safety.catalog_apis(catalog)
        self.recorded: dict[str, list[Recorded]] = defaultdict(list)
        for call in recorded:
            self.recorded[call.api].append(call)
        #: An API -> the operators whose binding is a call of it. Those that call no other API come first.
        self.operators: dict[str, list[Operator]] = defaultdict(list)
        for op in catalog.operators.values():
            for framework in op.bindings.keys() - op.inherited:
                site = _principal(op, framework)
                if site:
                    self.operators[site.api].append(op)
        for api, operators in self.operators.items():
            operators.sort(key=lambda op: len(_sites(op, owner(api).name)) > 1)

    def validate(self, candidate: Candidate) -> Verdict:
        """Whatever goes wrong with one candidate is its result, and the others still get theirs."""
        try:
            return self._validate(candidate)
        except Exception as error:
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            return Verdict(UNTESTED, ERROR, f"pytest-craft failed on this candidate: {cause:.{_MESSAGE_LENGTH}}")

    def _validate(self, candidate: Candidate) -> Verdict:
        if owner(candidate.source) == owner(candidate.target):
            return Verdict(UNTESTED, "lookup", "both APIs are of one framework")
        for api in (candidate.source, candidate.target):
            cause = safety.name_refusal(api, self.trusted)
            if cause:
                return Verdict(UNTESTED, "safety", cause)
        for api, confidence in ((candidate.target, NOT_EQUIVALENT), (candidate.source, UNTESTED)):
            cause = self.library.absence(api)
            if cause:
                return Verdict(confidence, "lookup", cause)
        source, target = self.library[candidate.source], self.library[candidate.target]
        cause = safety.refusal(source, self.trusted) or safety.refusal(target, self.trusted)
        if cause:
            return Verdict(UNTESTED, "safety", cause)
        pair = Pair(self.library.target(source.api), self.library.target(target.api))
        return self._best_verdict(source, candidate, pair)

    def _best_verdict(self, source: Doc, candidate: Candidate, pair: Pair) -> Verdict:
        """Over the catalogue's operators for the source, and over a draft where those settle nothing."""
        operators = self._catalogued(source)[:_MAX_OPERATORS]
        verdicts = [self._on(op, candidate, pair) for op in operators]
        confidences = {verdict.confidence for verdict in verdicts}
        is_plain = any(len(_sites(op, pair.source.framework)) == 1 for op in operators)
        # The catalogue may use another signature than the one that the candidate is meant for.
        is_open = len(source.overloads) > 1 and confidences.isdisjoint((EQUIVALENT, PARTLY))
        if is_open or (not is_plain and confidences <= {UNTESTED}):
            try:
                verdicts.insert(0, self._on(self._drafted(source, pair), candidate, pair))
            except UsageError as error:
                verdicts.append(Verdict(UNTESTED, "documentation", str(error)))
        best, *others = sorted(verdicts, key=_rank)
        if any(each.confidence != UNTESTED and each.confidence != best.confidence for each in others):
            return best.under(f"the source is called as in {best.calls[0]}")
        return best

    def _catalogued(self, source: Doc) -> list[Operator]:
        """The operators that call the API under this name, or else under another."""
        if source.api in self.operators:
            return self.operators[source.api]
        leaf, root = source.api.rpartition(".")[2], source.api.partition(".")[0]
        found = []
        for api, operators in self.operators.items():
            if api.startswith(f"{root}.") and api.endswith(f".{leaf}") and self._is_same(api, source):
                found += operators
        return found

    def _is_same(self, api: str, doc: Doc) -> bool:
        return api == doc.api or (not self.library.absence(api) and self.library[api].identity == doc.identity)

    def _drafted(self, source: Doc, pair: Pair) -> Operator:
        draft, failure = probe(from_doc(source), self.pool, pair.source)
        if failure:
            raise UsageError(f"{source.api} has no plain call in the catalogue, and no drafted one works: {failure}")
        op = draft.operator
        jobs = [make_job(case, op, draft.framework) for case in sample(op, op.dtypes[0], 6, "repeat")]
        results = []
        for outcome in self.pool[pair.source].run(jobs * 2):
            results.append([tensor.data.tobytes() for tensor in outcome.outputs or ()])
        if results[: len(jobs)] != results[len(jobs) :] or "empty" in source.api:
            raise UsageError(f"{source.api} has no plain call in the catalogue, and its results are not repeatable")
        return op

    def _on(self, op: Operator, candidate: Candidate, pair: Pair) -> Verdict:
        """The best of the ways to call the target."""
        site = _principal(op, pair.source.framework)
        assert site is not None
        bound = bind(site, self.library[site.api])
        verdicts = []
        try:
            recorded = examples.fitted(op, bound, self.recorded[candidate.source])[-_MAX_EXAMPLES:]
            cases = cache(partial(experiment.cases_of, op, _defaults(bound, op), recorded))
            for verdict in self._attempts(op, site, bound, candidate, pair, cases):
                verdicts.append(verdict)
                if verdict.confidence == EQUIVALENT:
                    break
        except MappingError as error:
            verdicts.append(Verdict(UNTESTED, "execution", error.cause, operator=op.name))
        return min(verdicts, key=_rank)

    def _attempts(
        self, op: Operator, site: Site, bound: Bound, candidate: Candidate, pair: Pair, cases: _Cases
    ) -> Iterator[Verdict]:
        """The translated call, the same with channels last, the call with only its name changed, the catalogue's."""
        source, target = op.bindings[pair.source.framework], self.library[candidate.target]
        text, doc = ast.unparse(source.call.tree), self.library[site.api]

        def run(call: str) -> Verdict:
            bound_op = experiment.rebound(op, pair, Binding.model_validate({"call": call, "returns": source.returns}))
            verdict = experiment.run(bound_op, pair, self.pool, cases(1))
            if verdict.confidence == PARTLY and len(op.params) > len(op.tensors):
                return experiment.run(bound_op, pair, self.pool, cases(_CLOSER_LOOK))
            return verdict

        documented: list[str] = []
        try:
            if (doc.is_class and not site.applied) or bound.is_incomplete or len(_sites(op, pair.source.framework)) > 1:
                raise UntranslatableError(f"the arguments or the weights of {site.api} cannot be carried over")
            translated = partial(
                translate, text, site, bound, target, candidate.renames, training=bool(op.distribution)
            )
            translation = translated()
            documented += _documented(translation)
            yield _without(run(translation.call), translation, bound).under(*documented)
            # The catalogue is channels-first throughout, and a binding for TensorFlow moves the axis itself.
            if pair.target.framework == "tf" and target.parameter("data_format"):
                verdict = _without(run(translated(channels_last=True).call), translation, bound)
                yield verdict.under(*documented, "the channel axis is moved last")
            is_alike = (doc.is_class, doc.is_method) == (target.is_class, target.is_method)
            if is_alike and translation.dropped:
                verdict = run(verbatim(text, site, target))
                # An argument in a place that means something else proves nothing, so only agreement counts.
                if verdict.confidence == EQUIVALENT:
                    yield verdict.under(*documented)
        except (UntranslatableError, MappingError) as error:
            yield Verdict(UNTESTED, "documentation", getattr(error, "cause", str(error)), operator=op.name)
        written = op.bindings.get(pair.target.framework)
        if written is None or written.composed:
            return
        apis = op.apis(pair.target.framework)
        if any(self._is_same(api, target) for api in apis if framework_of(api) == pair.target.spec):
            verdict = experiment.run(experiment.rebound(op, pair, written), pair, self.pool, cases(1))
            yield _as_written(verdict, written, op, source).under(*documented)


def _passed(binding: Binding, op: Operator) -> list[str]:
    names = (node for node in ast.walk(binding.call.tree) if isinstance(node, ast.Name) and node.id in op.params)
    return [node.id for node in sorted(names, key=lambda node: node.col_offset)]


def _is_bare(binding: Binding) -> bool:
    """Whether it is one call, with nothing but names for arguments."""
    call = binding.call.tree.body
    if not isinstance(call, ast.Call) or len(binding.call.calls) != 1:
        return False
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    return all(isinstance(value, ast.Name) for value in values)


def _as_written(verdict: Verdict, binding: Binding, op: Operator, source: Binding) -> Verdict:
    """The catalogue's own call is a condition, unless it passes the source's arguments on as they stand."""
    if verdict.confidence != UNTESTED and binding.when:
        verdict = replace(verdict, reason="", conditions=[binding.when.text] if verdict.conditions else [])
    if _is_bare(binding) and _passed(binding, op) == _passed(source, op):
        return verdict
    return verdict.under(f"it is called as in {binding.call.text}")


def _sites(op: Operator, framework: str) -> list[Site]:
    """An in-place API is called on a copy, which is not part of what it does."""
    found = list(sites(op, framework))
    return [each for each in found if not each.api.endswith(".Tensor.clone")] or found


def _principal(op: Operator, framework: str) -> Site | None:
    return None if op.bindings[framework].composed else next(iter(_sites(op, framework)), None)


def _defaults(bound: Bound, op: Operator) -> dict[str, Any]:
    """The source's defaults, for the operator's parameters that are passed as they are."""
    defaults: dict[str, Any] = {}
    for parameter in bound.parameters:
        node = bound.arguments.get(parameter.name)
        if not isinstance(node, ast.Name) or node.id not in op.params or parameter.value is UNKNOWN:
            continue
        param = op.params[node.id]
        if parameter.value is None and param.optional:
            defaults[node.id] = None
        elif parameter.value is not None and not param.tensor:
            defaults[node.id] = parameter.value
    return defaults


def _without(verdict: Verdict, translation: Translation, bound: Bound) -> Verdict:
    """An option that was dropped is a condition, even if no case happened to show that it matters."""
    for each in translation.dropped:
        if each.kind in ("ignored", "dtype"):
            continue
        node = bound.arguments[each.name]
        if isinstance(node, ast.Name) and not any(text.startswith(f"{node.id} is") for text in verdict.conditions):
            verdict = verdict.under(f"{node.id} is {each.default or 'of no effect'}")
    return verdict


def _documented(translation: Translation) -> Iterator[str]:
    if translation.lacking:
        yield f"there is no need for {', '.join(each.name for each in translation.lacking)}, which the target lacks"
    if "training=True" in translation.call:
        yield "training=True is passed"
    for ours, theirs in translation.differing_defaults:
        yield f"{theirs.name} is given: its default is {theirs.default}, and that of {ours.name} is {ours.default}"
