"""What kind of thing a finding is: from running it again, from the documentation, and, if there is one, from an LLM."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pytest_craft.authoring.documentation.constraints import plain
from pytest_craft.authoring.documentation.manual import SIGNATURE_ERROR, Manual
from pytest_craft.authoring.llm.endpoint import Endpoint, LlmError
from pytest_craft.authoring.scoring import Effect, Score, Scorer, fresh_cases, is_exception, unused_inputs
from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.finding import Finding
from pytest_craft.errors import MappingError
from pytest_craft.oracle.verdict import LISTED, Fault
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
_SENTENCE_END = re.compile(r"\n\s*\n|\n(?=\s*\w+(?: \(.*?\))?: )|(?<=[a-z)`]\.)\s+(?=[A-Z])")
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


class Diagnoser:
    def __init__(self, finding: Finding, pair: Pair, operators: Mapping[str, Operator], pool: Pool) -> None:
        self.finding, self.pair, self.operators, self.pool = finding, pair, operators, pool
        self.side, self.other = pair.target, pair.source
        if finding.side == pair.source.name:
            self.side, self.other = pair.source, pair.target
        self.case = completed_case(codec.decode_case(finding.case), operators)
        self.manuals = {side.name: Manual(pool, side.eager) for side in pair.sides if not side.recording}
        self.diagnosis = Diagnosis(finding)
        self.op = self._operator()

    def _operator(self) -> Operator | None:
        """None unless the finding is one call, and the mappings still hold the bindings that it came from."""
        op = self.operators.get(self.finding.operator)
        if op is None or len(self.case.program.nodes) > 1 or self.case.args.keys() != op.params.keys():
            return None
        for side in self.pair.sides:
            if side.recording or not op.has_binding(side):
                return None
            if op.api(side) != self.finding.apis[side.name]:
                return None
        return op

    def _score(self, op: Operator, cases: list[Case], side: Target) -> Score:
        def effect(fault: Fault, takes_dtype: bool) -> Effect:
            if fault.side != side or fault.verdict in LISTED:
                return Effect.IGNORE
            # With no reference, it is the source that says which inputs are valid.
            if side == self.pair.source and not op.reference and is_exception(fault):
                return Effect.IGNORE
            return Effect.FAIL

        try:
            return Scorer(op, self.pair, side, self.pool).score(cases, effect, alone=op.reference is not None)
        except MappingError:
            return Score()

    def _wrong_share(self, op: Operator, side: Target) -> float:
        """Of cases with standard normal values, in the dtypes that the side takes."""
        score = self._score(op, fresh_cases(op, self.pair, "explain", ["normal"]), side)
        wrong = len(score.failed)
        judged = wrong + len(score.agreed)
        self.diagnosis.evidence.append(f"{side.name} fails {wrong} of {judged} fresh cases of standard normal values.")
        return wrong / max(judged, 1)

    def diagnose(self) -> Diagnosis:
        found = self.diagnosis
        if self.op is None:
            found.evidence.append("It was not run again: it is not one call of a binding in the mappings given.")
        elif self._score(self.op, [self.case], self.side).failed:
            version = self.pool[self.side].facts["version"]
            found.evidence.append(f"It fails again with {self.finding.package} {version}.")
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
        if op and not self.case.outside:
            objection = self.manuals[finding.side].objection(op, self.case)
            if objection:
                return DOCUMENTED, f"{objection}, and this input is outside that."
        if op and finding.check != "gradient":
            doubt = self._doubt(op)
            if doubt:
                return doubt
        if op and op.binding(self.side).composed:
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
        share = self._wrong_share(op, self.side)
        if share < _MANY or op.shipped:
            return None
        if share >= _MOST and op.reference and self._wrong_share(op, self.other) >= _MOST:
            return TEST, "Both sides fail most plain cases, so the reference or the constraints are likely wrong."
        names = unused_inputs(op, self.side, self.other)
        if names:
            return MAPPING, f"It fails on plain cases, and its binding does not use {', '.join(names)}."
        if self.finding.verdict == "error" and share < 1:
            return None
        if share >= _MOST:
            return MAPPING, "It fails most plain cases, so the binding likely computes something else."
        return UNDECIDED, "It fails many plain cases. Check that each option means the same on both sides."

    def _text(self, side: str) -> str:
        """Without the examples. A report may name anything, so only the framework's own names are looked up."""
        api, manual = self.finding.apis[side], self.manuals.get(side)
        if manual is None or not re.fullmatch(r"[\w.]+", api):
            return ""
        if not self.op and not api.startswith(f"{manual.side.spec.root}."):
            return ""
        paragraphs = re.split(r"\n\s*\n", manual.library.text(api))
        return "\n\n".join(paragraph for paragraph in paragraphs if ">>>" not in paragraph)

    def _topics(self) -> list[str]:
        """Patterns for sentences on this kind of input, or on a parameter that the diagnosis names."""
        topics = []
        for subject in (*self.finding.inputs, self.finding.check):
            if subject in _TOPICS:
                topics.append(_TOPICS[subject])
        for name in re.findall(r'for "(\w+)"', self.diagnosis.reason):
            topics.append(rf"^{re.escape(name)}\b")
        return topics

    def _quotes(self) -> Iterator[tuple[str, str]]:
        """What the API is for, and the sentences on the finding's topics."""
        topics = self._topics()
        for side in (self.finding.side, self.other.name):
            text, api = self._text(side), self.finding.apis[side]
            found = []
            if text and side == self.finding.side:
                found.append(self.manuals[side].library[api].summary)
            for sentence in map(plain, _SENTENCE_END.split(text)):
                if any(re.search(topic, sentence, re.IGNORECASE) for topic in topics):
                    found.append(sentence)
            distinct = list(dict.fromkeys(filter(None, found)))
            for quote in distinct[:_MAX_QUOTES]:
                yield api, quote[:_QUOTE_LENGTH]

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
            what = f"the gradient of {api}" if finding.check == "gradient" else api
            where = f" in {', '.join(finding.seen_in)}" if finding.dtype else ""
            yield f"In ported code, do not rely on {what} for {' or '.join(finding.inputs)} input like this{where}."
            if self.op and self.op.reference and not self.case.outside:
                yield from self._workarounds(self.op)

    def _is_right(self, op: Operator, case: Case) -> bool:
        return bool(self._score(op, [case], self.side).agreed)

    def _workarounds(self, op: Operator) -> Iterator[str]:
        """Only what gives the right result on this very input."""
        framework = self.side.framework
        base = op.form_of or op.name
        for other in self.operators.values():
            is_sibling = base in (other.name, other.form_of) and other is not op and other.params == op.params
            if not is_sibling or framework not in other.bindings or framework in other.inherited:
                continue
            if self._is_right(other, Case.call(other.name, self.case.args, self.case.wrt)):
                yield f"`{other.bindings[framework].call.text}` is right on it."
        dtype = self.finding.dtype
        if dtypes.kind(dtype) != "float" or dtype == "float64" or "float64" not in op.dtypes:
            return
        wide = {}
        for name, tensor in self.case.tensors.items():
            if tensor.dtype == dtype:
                wide[name] = dtypes.make(tensor.data, "float64")
        if self._is_right(op, self.case.with_args(wide)):
            yield "The same values in float64 come out right."
        else:
            yield "Casting to float64 does not help."

    def _question(self, texts: Mapping[str, str]) -> str:
        lines = []
        for api, text in texts.items():
            lines.append(f"Documentation of {api}: {text[:_TEXT_LENGTH]}")
        if self.op:
            for side in self.pair.sides:
                lines.append(f"{side.name} calls {self.op.binding(side).call.text}")
        lines.append(f"The test: {describe(self.finding)}")
        return "\n".join(lines + self.diagnosis.evidence)

    def ask(self, endpoint: Endpoint) -> None:
        """A quote is kept only if the documentation holds it."""
        texts = {self.finding.apis[side]: plain(self._text(side)) for side in (self.other.name, self.side.name)}
        messages = [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": self._question(texts)}]
        opinion = self.diagnosis.opinion = {"model": endpoint.model}
        try:
            said = _opinion(endpoint, endpoint.ask(messages, _REPLY_TOKENS))
        except LlmError as error:
            opinion["problem"] = str(error)
            return
        quote = plain(said.pop("quote"))
        opinion.update(said)
        for api, text in texts.items():
            if len(quote) >= _LEAST_QUOTE and quote in text:
                opinion.update(quote=quote, api=api)
                break


def _opinion(endpoint: Endpoint, reply: str) -> dict[str, str]:
    answer = endpoint.parse(reply)
    said = {}
    for key in ("class", "reason", "quote", "advice"):
        said[key] = " ".join(str(answer.get(key) or "").split())
    said["class"] = re.sub("[_-]", " ", said["class"].lower())
    if said["class"] not in CLASSES:
        raise endpoint.problem("malformed reply", f'"{said["class"]}" is not one of {", ".join(CLASSES)}')
    return said
