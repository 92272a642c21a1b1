"""From a candidate to a confidence: look both APIs up, find an operator for the source, translate its call, and run."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pytest_craft.catalog.loader import Catalog
from pytest_craft.catalog.schema import Binding, Operator
from pytest_craft.errors import MappingError, UsageError
from pytest_craft.porting import examples, safety
from pytest_craft.porting.calls import Bound, Site, bind, sites
from pytest_craft.porting.documentation.library import Library
from pytest_craft.porting.documentation.model import UNKNOWN, Doc
from pytest_craft.porting.drafts.draft import from_doc
from pytest_craft.porting.drafts.probing import probe, sample
from pytest_craft.porting.importers.model import Candidate, Recorded
from pytest_craft.porting.names import owner
from pytest_craft.porting.validation import experiment
from pytest_craft.porting.validation.experiment import (
    CONFIDENCES,
    EQUIVALENT,
    NOT_EQUIVALENT,
    PARTLY,
    UNTESTED,
    Verdict,
)
from pytest_craft.porting.validation.translate import Translation, UntranslatableError, translate
from pytest_craft.program.case import Case
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import Pair

#: An API such as `pad` serves several operators. This many are tried.
_MAX_OPERATORS = 4
_MAX_EXAMPLES = 8


def _rank(verdict: Verdict) -> tuple[int, int]:
    return CONFIDENCES.index(verdict.confidence), -verdict.agreed


class Validator:
    def __init__(self, catalog: Catalog, library: Library, recorded: Iterable[Recorded] = ()) -> None:
        self.library, self.pool = library, library.pool
        self.trusted = safety.catalog_apis(catalog)
        self.recorded: dict[str, list[Recorded]] = defaultdict(list)
        for call in recorded:
            self.recorded[call.api].append(call)
        #: An API -> the operators whose binding is a call of it, and of no other API.
        self.operators: dict[str, list[Operator]] = defaultdict(list)
        for op in catalog.operators.values():
            for framework in op.bindings.keys() - op.inherited:
                if site := _principal(op, framework):
                    self.operators[site.api].append(op)

    def validate(self, candidate: Candidate) -> Verdict:
        if owner(candidate.source) == owner(candidate.target):
            return Verdict(UNTESTED, "lookup", "both APIs are of one framework")
        for api in (candidate.source, candidate.target):
            if cause := safety.name_refusal(api, self.trusted):
                return Verdict(UNTESTED, "safety", cause)
        for api, confidence in ((candidate.target, NOT_EQUIVALENT), (candidate.source, UNTESTED)):
            if cause := self.library.absence(api):
                return Verdict(confidence, "lookup", cause)
        source, target = self.library[candidate.source], self.library[candidate.target]
        if cause := safety.refusal(source, self.trusted) or safety.refusal(target, self.trusted):
            return Verdict(UNTESTED, "safety", cause)
        pair = Pair(self.library.target(source.api), self.library.target(target.api))
        try:
            operators = self._catalogued(source) or [self._drafted(source, pair)]
        except UsageError as error:
            return Verdict(UNTESTED, "documentation", str(error))
        verdicts = sorted((self._on(op, candidate, pair) for op in operators[:_MAX_OPERATORS]), key=_rank)
        if any(each.confidence == NOT_EQUIVALENT for each in verdicts):
            return verdicts[0].under(f"the source is called as in {verdicts[0].calls[0]}")
        return next((each for each in verdicts if each.confidence == PARTLY), verdicts[0])

    def _catalogued(self, source: Doc) -> list[Operator]:
        """The operators that call the API under this name, or else under another."""
        if source.api in self.operators:
            return self.operators[source.api]
        leaf, root = source.api.rpartition(".")[2], source.api.partition(".")[0]
        namesakes = [api for api in self.operators if api.startswith(f"{root}.") and api.endswith(f".{leaf}")]
        return [op for api in namesakes if self._is_same(api, source) for op in self.operators[api]]

    def _is_same(self, api: str, doc: Doc) -> bool:
        return api == doc.api or (not self.library.absence(api) and self.library[api].identity == doc.identity)

    def _drafted(self, source: Doc, pair: Pair) -> Operator:
        draft, failure = probe(from_doc(source), self.pool, pair.source)
        if failure:
            raise UsageError(f"{source.api} is not in the catalogue, and no drafted call of it works: {failure}")
        op = draft.operator
        jobs = [make_job(case, {op.name: op}, draft.framework) for case in sample(op, op.dtypes[0], 6, "repeat")]
        results = [[t.data.tobytes() for t in each.outputs or ()] for each in self.pool[pair.source].run(jobs * 2)]
        if results[: len(jobs)] != results[len(jobs) :] or "empty" in source.api:
            raise UsageError(f"{source.api} is not in the catalogue, and its results are random or not initialised")
        return op

    def _on(self, op: Operator, candidate: Candidate, pair: Pair) -> Verdict:
        """The best of the ways to call the target."""
        site = _principal(op, pair.source.framework)
        assert site is not None
        bound = bind(site, self.library[site.api])
        verdicts = []
        try:
            recorded = examples.fitted(op, bound, self.recorded[candidate.source])[-_MAX_EXAMPLES:]
            cases = experiment.cases_of(op, _defaults(bound, op), recorded)
            for verdict in self._attempts(op, site, bound, candidate, pair, cases):
                verdicts.append(verdict)
                if verdict.confidence == EQUIVALENT:
                    break
        except MappingError as error:
            verdicts.append(Verdict(UNTESTED, "execution", error.cause, operator=op.name))
        return min(verdicts, key=_rank)

    def _attempts(
        self, op: Operator, site: Site, bound: Bound, candidate: Candidate, pair: Pair, cases: list[Case]
    ) -> Iterator[Verdict]:
        source, target = op.bindings[pair.source.framework], self.library[candidate.target]
        text = ast.unparse(source.call.tree)
        # The catalogue is channels-first throughout, and a binding for TensorFlow moves the axis itself.
        is_last = pair.target.framework == "tf" and any(each.name == "data_format" for each in target.parameters)
        for moved in (False, True) if is_last else (False,):
            try:
                if (self.library[site.api].is_class and not site.applied) or bound.is_incomplete:
                    raise UntranslatableError(f"the arguments or the weights of {site.api} cannot be carried over")
                translation = translate(text, site, bound, target, candidate.renames, moved)
                binding = Binding(call=translation.call, returns=source.returns)  # type: ignore[arg-type]
                verdict = experiment.run(experiment.rebound(op, pair, binding), pair, self.pool, cases)
            except (UntranslatableError, MappingError) as error:
                yield Verdict(UNTESTED, "documentation", getattr(error, "cause", str(error)), operator=op.name)
                break
            yield verdict.under(*_documented(translation), *(["the channel axis is moved last"] if moved else []))
        written = op.bindings.get(pair.target.framework)
        apis = op.apis(pair.target.framework) if written and not written.composed else []
        if written and any(self._is_same(api, target) for api in apis if owner(api) == owner(target.api)):
            verdict = experiment.run(experiment.rebound(op, pair, written), pair, self.pool, cases)
            yield _as_written(verdict, written)


def _as_written(verdict: Verdict, binding: Binding) -> Verdict:
    """The catalogue's own call may rearrange, convert and add arguments, so it is never a plain replacement."""
    if verdict.confidence != UNTESTED and binding.when:
        verdict = replace(verdict, reason="", conditions=[binding.when.text] if verdict.conditions else [])
    return verdict.under(f"it is called as in {binding.call.text}")


def _principal(op: Operator, framework: str) -> Site | None:
    found = [each for each in sites(op, framework) if not each.api.endswith(".Tensor.clone")]
    found = found or list(sites(op, framework))
    return found[0] if len(found) == 1 and not op.bindings[framework].composed else None


def _defaults(bound: Bound, op: Operator) -> dict[str, Any]:
    """The source's defaults, for the operator's parameters that are passed as they are."""
    passed = ((bound.arguments.get(each.name), each.value) for each in bound.parameters if each.value is not UNKNOWN)
    return {
        node.id: value
        for node, value in passed
        if isinstance(node, ast.Name) and node.id in op.params and (value is not None or op.params[node.id].optional)
    }


def _documented(translation: Translation) -> Iterator[str]:
    for ours, theirs in translation.differing_defaults:
        yield f"{theirs.name} is given: its default is {theirs.default}, and that of {ours.name} is {ours.default}"
