"""What kind of thing a finding is: from running it again, from the documentation, and, if there is one, from an LLM."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pytest_craft.authoring.documentation.constraints import plain
from pytest_craft.authoring.documentation.manual import Manual
from pytest_craft.authoring.llm.endpoint import Endpoint, LlmError
from pytest_craft.authoring.repair.verify import SIGNATURE_ERROR, fresh_cases, left_out
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import Finding
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import LISTED
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.report.text import describe
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target

CLASSES = DEFECT, DOCUMENTED, MAPPING, TEST, UNDECIDED = (
    "framework defect",
    "documented difference",
    "wrong mapping",
    "test fault",
    "undecided",
)
#: The words by which documentation speaks of each class of input, or of each check.
_TOPICS = {
    "nan": r"\bNaNs?\b",
    "inf": r"\binf(s|inity|inite)?\b",
    "subnormal": "subnormal|denormal",
    "empty": r"\bempty\b|zero.(size|length|element)",
    "huge": "overflow|stab(le|ility)|precision",
    "tiny": "underflow|precision|accura",
    "negzero": r"-0\b|signed zero|negative zero",
    "domain": "domain|undefined|outside",
    "outside": r"\bmust\b|raise",
    "gradient": "gradient|backward|differentiab",
    "dtype": r"same (data ?|d)?type",
}
_MAX_QUOTES, _QUOTE_LENGTH, _LEAST_QUOTE = 4, 300, 12
#: Shares of plain cases that fail.
_MANY, _MOST = 0.1, 0.5
#: Characters of each side's documentation that an LLM sees.
_TEXT_LENGTH = 1200
_REPLY_TOKENS = 250
_INSTRUCTIONS = f"""You diagnose a failed test of a deep-learning API. Answer with one JSON object and nothing else:
{{"class": "<one of: {", ".join(CLASSES[:4])}>", "quote": "<the sentence of the documentation that decides it>", \
"reason": "<one sentence>", "advice": "<one sentence for someone who ports code to this API>"}}"""


@dataclass
class Diagnosis:
    finding: Finding
    kind: str = UNDECIDED
    reason: str = ""
    evidence: list[str] = field(default_factory=list)
    #: An API, and words of its documentation.
    quotes: list[tuple[str, str]] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    #: The LLM's model, class, reason, quote and advice; or its model and the problem. It never changes the above.
    opinion: dict[str, str] = field(default_factory=dict)


def _fails(result: Result, side: Target) -> bool:
    return any(each.side == side and each.verdict not in LISTED for each in result.faults)


class Diagnoser:
    def __init__(self, finding: Finding, pair: Pair, operators: Mapping[str, Operator], pool: Pool) -> None:
        self.finding, self.pair, self.operators, self.pool = finding, pair, operators, pool
        self.side, self.other = pair.sides if finding.side == pair.source.name else pair.sides[::-1]
        self.case = codec.decode_case(finding.case)
        self.manuals = {side.name: Manual(pool, side.eager) for side in pair.sides if not side.recording}
        self.diagnosis = Diagnosis(finding)
        self.op = self._operator()

    def _operator(self) -> Operator | None:
        """None unless the finding is one call, and the mappings still hold the bindings that it came from."""
        op, sides = self.operators.get(self.finding.operator), self.pair.sides
        if op is None or len(self.case.program.nodes) > 1 or any(each.recording for each in sides):
            return None
        is_same = all(e.framework in op.bindings and op.api(e.framework) == self.finding.apis[e.name] for e in sides)
        return op if is_same and self.case.args.keys() == op.params.keys() else None

    def _run(self, op: Operator, cases: list[Case], side: Target) -> list[Result]:
        try:
            return Trial(op, self.pair, self.pool).run(cases, only=side if op.reference else None)
        except MappingError:
            return []

    def _wrong_share(self, op: Operator, side: Target) -> float:
        """Of cases with standard normal values, in the dtypes that the side takes."""
        results = self._run(op, fresh_cases(op, self.pair, "explain", ["normal"]), side)
        judged = [each for each in results if each.compared or _fails(each, side)]
        wrong = sum(_fails(each, side) for each in judged)
        self.diagnosis.evidence.append(
            f"{side.name} fails {wrong} of {len(judged)} fresh cases of standard normal values."
        )
        return wrong / max(len(judged), 1)

    def diagnose(self) -> Diagnosis:
        found = self.diagnosis
        if self.op is None:
            found.evidence.append("It was not run again: it is not one call of a binding in the mappings given.")
        elif any(_fails(each, self.side) for each in self._run(self.op, [self.case], self.side)):
            found.evidence.append(
                f"It fails again with {self.finding.package} {self.pool[self.side].facts['version']}."
            )
        else:
            found.evidence.append("It does not fail now, with these mappings and the installed versions.")
        found.kind, found.reason = self._classify()
        found.quotes += self._quotes()
        found.advice += self._advice()
        return found

    def _classify(self) -> tuple[str, str]:
        finding, op = self.finding, self.op
        is_misfit = op is None or self.manuals[finding.side].misfits(op)
        if finding.verdict == "error" and SIGNATURE_ERROR.search(finding.detail) and is_misfit:
            return MAPPING, "The call does not fit the API's signature."
        if finding.verdict == "crash":
            return DEFECT, "The process died. Even an input that is not valid should give an exception."
        if finding.known:
            return DEFECT, f"It is a known finding: {finding.reason}"
        if finding.verdict == "flaky":
            return UNDECIDED, "Fresh runners do not agree on it: look for stray memory, threads or unseeded randomness."
        if op and not self.case.outside and (objection := self.manuals[finding.side].objection(op, self.case)):
            return DOCUMENTED, f"{objection}, and this input is outside that."
        if op and finding.check != "gradient" and (doubt := self._doubt(op)):
            return doubt
        if op and op.bindings[self.side.framework].composed:
            return MAPPING, "The binding is composed of several calls, and the composition may be what goes wrong."
        if not finding.blamed:
            return UNDECIDED, "The sides differ, and no reference says which is right."
        if finding.values.get(self.other.name, ()) == finding.values.get(finding.side):
            return UNDECIDED, "Both sides give the same result: they share a defect, or the reference is wrong."
        return (
            DEFECT,
            "The fault was confirmed in fresh runners, and no documented limit was found that the input breaks.",
        )

    def _doubt(self, op: Operator) -> tuple[str, str] | None:
        """A framework is seldom wrong on the plainest input, and a new mapping often is. The catalogue's are tested."""
        if (share := self._wrong_share(op, self.side)) < _MANY or op.shipped:
            return None
        if share >= _MOST and op.reference and self._wrong_share(op, self.other) >= _MOST:
            return TEST, "Both sides fail most plain cases, so the reference or the constraints are likely wrong."
        if names := left_out(op, self.side, self.other):
            return MAPPING, f"It fails on plain cases, and its binding does not use {', '.join(names)}."
        if self.finding.verdict == "error" and share < 1:
            return None
        if share >= _MOST:
            return MAPPING, "It fails most plain cases, so the binding likely computes something else."
        return UNDECIDED, "It fails many plain cases. Check that each option means the same on both sides."

    def _text(self, side: str) -> str:
        """Without the examples. A report may name anything, so only the framework's own names are looked up."""
        api, manual = self.finding.apis[side], self.manuals.get(side)
        is_known = manual and (self.op or api.startswith(f"{manual.side.spec.root}."))
        text = manual.library.text(api) if manual and is_known and re.fullmatch(r"[\w.]+", api) else ""
        return "\n\n".join(each for each in re.split(r"\n\s*\n", text) if ">>>" not in each)

    def _quotes(self) -> Iterator[tuple[str, str]]:
        """What the API is for, and the sentences on this kind of input or on what the diagnosis names."""
        finding = self.finding
        topics = [_TOPICS[each] for each in (*finding.inputs, finding.check) if each in _TOPICS]
        topics += [rf"^{re.escape(name)}\b" for name in re.findall(r'for "(\w+)"', self.diagnosis.reason)]
        for side in (finding.side, self.other.name):
            text, api = self._text(side), finding.apis[side]
            pieces = re.split(r"\n\s*\n|\n(?=\s*\w+(?: \(.*?\))?: )|(?<=[a-z)`]\.)\s+(?=[A-Z])", text)
            found = [each for each in map(plain, pieces) if any(re.search(e, each, re.IGNORECASE) for e in topics)]
            if text and side == finding.side:
                found.insert(0, self.manuals[side].library[api].summary)
            yield from ((api, each[:_QUOTE_LENGTH]) for each in list(dict.fromkeys(filter(None, found)))[:_MAX_QUOTES])

    def _advice(self) -> Iterator[str]:
        finding, kind = self.finding, self.diagnosis.kind
        api = finding.apis[finding.side]
        if kind == MAPPING:
            yield f"Correct the {self.side.framework} binding. `pytest-craft docs {api}` shows what the API takes."
        elif kind == TEST:
            yield "Check the operator's reference and constraints. Nothing here speaks against either framework."
        elif kind == DOCUMENTED:
            yield f"Keep such input from {api} in ported code, and give the binding a `when` or `dtypes` that says so."
        else:
            inputs = "ordinary" if finding.inputs == ["ordinary"] else " or ".join(finding.inputs)
            what = "the gradient of " * (finding.check == "gradient") + api
            where = f" in {', '.join(finding.seen_in)}" if finding.dtype else ""
            yield f"In ported code, do not rely on {what} for {inputs} input like this{where}."
            yield from self._ways_round(self.op) if self.op and self.op.reference and not self.case.outside else ()

    def _is_right(self, op: Operator, case: Case) -> bool:
        return any(each.compared and not _fails(each, self.side) for each in self._run(op, [case], self.side))

    def _ways_round(self, op: Operator) -> Iterator[str]:
        """Only what gives the right result on this very input."""
        framework, base = self.side.framework, op.form_of or op.name
        for other in self.operators.values():
            is_sibling = base in (other.name, other.form_of) and other is not op and other.params == op.params
            if is_sibling and framework in other.bindings.keys() - other.inherited:
                case = Case.call(other.name, self.case.args, self.case.wrt)
                yield from [f"`{other.bindings[framework].call.text}` is right on it."] * self._is_right(other, case)
        dtype = self.finding.dtype
        if dtypes.kind(dtype) == "float" and dtype != "float64" and "float64" in op.dtypes:
            wide = {name: dtypes.make(t.data, "float64") for name, t in self.case.tensors.items() if t.dtype == dtype}
            is_right = self._is_right(op, self.case.with_args(wide))
            yield "The same values in float64 come out right." if is_right else "Casting to float64 does not help."

    def ask(self, endpoint: Endpoint) -> None:
        """A quote is kept only if the documentation holds it."""
        texts = {self.finding.apis[side]: plain(self._text(side)) for side in (self.other.name, self.side.name)}
        parts = [f"Documentation of {api}: {text[:_TEXT_LENGTH]}" for api, text in texts.items()]
        if self.op:
            parts += [f"{each.name} calls {self.op.bindings[each.framework].call.text}" for each in self.pair.sides]
        parts += [f"The test: {describe(self.finding)}", *self.diagnosis.evidence]
        messages = [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": "\n".join(parts)}]
        opinion = self.diagnosis.opinion = {"model": endpoint.model}
        try:
            answer = endpoint.parse(endpoint.ask(messages, _REPLY_TOKENS))
            said = {key: " ".join(str(answer.get(key) or "").split()) for key in ("class", "reason", "quote", "advice")}
            said["class"] = re.sub("[_-]", " ", said["class"].lower())
            if said["class"] not in CLASSES:
                raise endpoint.problem("malformed reply", f'"{said["class"]}" is not one of {", ".join(CLASSES)}')
        except LlmError as error:
            opinion["problem"] = str(error)
            return
        quote = plain(said.pop("quote"))
        source = next((api for api, text in texts.items() if len(quote) >= _LEAST_QUOTE and quote in text), "")
        opinion |= said | ({"quote": quote, "api": source} if source else {})
