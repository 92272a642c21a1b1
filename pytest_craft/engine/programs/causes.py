"""From a suspect in a program to the finding that is its cause: one call if that is enough, or else the fewest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, partial

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.curve import curve
from pytest_craft.engine.extent import Extent
from pytest_craft.engine.finding import Finding, make_finding, signature
from pytest_craft.engine.investigate import Investigation
from pytest_craft.engine.known import Known
from pytest_craft.engine.ledger import Ledger
from pytest_craft.engine.programs import forward
from pytest_craft.engine.programs.check import Checker
from pytest_craft.engine.programs.evaluate import producer
from pytest_craft.engine.programs.finding import cause_of, program_finding
from pytest_craft.engine.programs.reduce import Evidence, Reducer
from pytest_craft.engine.programs.suspect import Checked, Suspect
from pytest_craft.engine.search import Engine
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.reference import holds, values_of
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import codec
from pytest_craft.program.case import Case, Program
from pytest_craft.runner.target import Pair
from pytest_craft.strategies.validity import shape_violation

#: Programs that reducing one fault may try. Each death costs a new process, and each program a compilation.
_RUNS, _RUNS_AFTER_DEATHS, _COMPILATIONS = 250, 60, 24
#: A kind of suspect that came to nothing this often is no longer looked into.
_FRUITLESS = 3
_DEATHS = ("crash", "timeout")

Link = tuple[str, str]


def links(program: Program, suspect: Suspect) -> Counter[Link]:
    """Its operators, which feeds which, and what feeds the node at fault.

    A model that holds all the links of a reduced program is taken to fail for the same cause.
    """
    operator = {node.output: node.operator for node in program.nodes}
    found = Counter(("", node.operator) for node in program.nodes)
    for node in program.nodes:
        place = "at fault" if suspect.call and node.output == suspect.node.output else node.operator
        feeds = [operator[name] for name in map(producer, node.inputs.values()) if name in operator]
        feeds += ["one tensor twice"] * (len(set(node.inputs.values())) < len(node.inputs))
        found += Counter({(feed, each) for feed in feeds for each in (place, node.operator)})
    return found


@dataclass(frozen=True)
class Unexplained:
    """A suspect that is no finding, and is listed under this verdict."""

    verdict: str
    detail: str


class Causes:
    """What is known of the faults of one pair. It lasts as long as the process, so a cause is reduced only once."""

    def __init__(self, engine: Engine, operators: Mapping[str, Operator], pair: Pair) -> None:
        self.engine, self.operators, self.pair = engine, operators, pair
        self.checker = Checker(engine.pool, operators, pair, engine.options)
        self.ledger = cache(self._ledger)
        self._calls: dict[tuple[str, ...], Finding] = {}
        self._programs: dict[tuple[str, ...], list[tuple[Counter[Link], Finding]]] = defaultdict(list)
        self._fruitless: dict[tuple[str, ...], list[Unexplained]] = defaultdict(list)
        self._replayed: dict[str, Evidence | None] = {}
        self._known: dict[str, Finding] = {}

    def _ledger(self, operator: str) -> Ledger:
        trial = Trial(self.operators[operator], self.pair, self.engine.pool, self.engine.options.rule)
        return Ledger(trial, self.engine.known)

    def without_known(self, suspect: Suspect) -> tuple[Suspect | None, list[Finding]]:
        """What is left of a node's fault beside the known findings, and those of them that took a part."""
        if suspect.call is None:
            return suspect, []
        rest, taken = self.ledger(suspect.operator).split(suspect.call, suspect.fault)
        found = [finding for entry, part in taken for finding in self._known_call(entry, part)]
        return replace(suspect, fault=rest) if rest else None, found

    def _known_call(self, entry: Known, fault: Fault) -> list[Finding]:
        key = f"{entry.place} {fault.side.name}"
        if key not in self._known and entry.operator in self.operators:
            ledger = self.ledger(entry.operator)
            for evidence in ledger.reproduced:
                if evidence[2] is entry and evidence[1].side == fault.side:
                    self._known[key] = make_finding("", ledger.trial, *evidence)
        return [self._known[key]] if key in self._known else []

    def explain(self, checked: Checked, suspect: Suspect, seconds: float) -> Finding | Unexplained:
        """Shrinking takes `seconds` at most."""
        key = self._key(suspect)
        if key in self._calls and self._fails_alone(suspect):
            return self._calls[key]
        held = links(checked.case.program, suspect)
        if seen := next((finding for pattern, finding in self._programs[key] if pattern <= held), None):
            return seen
        if len(self._fruitless[key]) >= _FRUITLESS:
            return self._fruitless[key][-1]
        with self.ledger(suspect.operator).trial.expecting(suspect.fault.verdict, suspect.fault.side):
            cause = self._as_call(suspect, seconds) or self._as_program(checked, suspect, seconds)
        if isinstance(cause, Unexplained):
            self._fruitless[key].append(cause)
        return cause

    def _key(self, suspect: Suspect) -> tuple[str, ...]:
        if suspect.call is None:
            return suspect.fault.kind
        return suspect.operator, *signature(self.operators[suspect.operator], Result(suspect.call), suspect.fault)

    def _fails_alone(self, suspect: Suspect) -> bool:
        """A compilation is too dear for the question, and so is a death."""
        if suspect.fault.side.compiles or suspect.fault.verdict in _DEATHS or suspect.call is None:
            return True
        results = self.ledger(suspect.operator).trial.run([suspect.call], only=suspect.fault.side)
        return suspect.fault.verdict == "disagree" or any(
            e.kind == suspect.fault.kind for r in results for e in r.faults
        )

    def _as_call(self, suspect: Suspect, seconds: float) -> Finding | Unexplained | None:
        """The finding that the operator's own item would make, if the call goes wrong by itself."""
        if suspect.call is None:
            return None
        ledger = self.ledger(suspect.operator)
        inquiry = Investigation(ledger.trial, ledger, suspect.fault, seconds, {})
        shrunk = inquiry.shrink(suspect.call)
        evidence = next(filter(None, (inquiry.confirm(each.case) for each, _ in shrunk or ())), None)
        if evidence is None:
            return None
        result, fault = evidence
        if fault.verdict not in _DEATHS and (cause := shape_violation(ledger.op, result.case.args)):
            if fault.verdict == "error":
                return Unexplained("unsupported", f"outside the mapping's constraints ({cause}): {fault.detail}")
            detail = (
                f"{fault.detail} The call is outside the mapping's constraints, so the binding may be at fault: {cause}"
            )
            fault = replace(fault, verdict="disagree", detail=detail.strip())
        finding = self._calls[self._key(suspect)] = make_finding("", ledger.trial, result, fault)
        finding.curve = curve(ledger.trial, result, fault)
        if extent := Extent.of(ledger.op, result.case, fault):
            finding.extent = asdict(extent)
        return finding

    def _same_fault(self, suspect: Suspect, case: Case) -> Evidence | None:
        (checked,) = self.checker.check([case])
        for each in checked.faults:
            same_place = each.call is None if suspect.call is None else each.node.output == suspect.node.output
            # Whether a value has two right digits changes with every cut.
            same_way = each.fault.kind == suspect.fault.kind or (
                each.fault.kind[:3] == suspect.fault.kind[:3]
                and {each.fault.symptom, suspect.fault.symptom} <= {"wrong", "inexact"}
            )
            if same_place and same_way and (rest := self.without_known(each)[0]):
                return checked, rest
        return None

    def _as_program(self, checked: Checked, suspect: Suspect, seconds: float) -> Finding | Unexplained:
        fault, attempt = suspect.fault, partial(self._same_fault, suspect)
        runs = _RUNS_AFTER_DEATHS if fault.verdict in _DEATHS else _RUNS
        runs = _COMPILATIONS if fault.side.compiles else runs
        smallest = Reducer(self.operators, attempt, runs, seconds).reduce((checked, suspect))
        evidence = self._confirmed(suspect, smallest[0].case)
        if evidence is None and (first := self._confirmed(suspect, checked.case)):
            # What earlier runs left in the runner has misled the reduction, so now each run gets a fresh one.
            afresh = partial(self._confirmed, suspect, times=1)
            smallest = Reducer(self.operators, afresh, min(runs, _RUNS_AFTER_DEATHS), seconds).reduce(first)
            evidence = self._confirmed(suspect, smallest[0].case) or first
        if evidence is None:
            return Unexplained("unconfirmed", f"{fault.verdict} ({fault.symptom}) that no fresh runner shows")
        small, last = evidence
        if len(small.case.program.nodes) == 1 and (cause := self._as_reduced_call(small, last, seconds)):
            if isinstance(cause, Finding):
                self._programs[self._key(suspect)].append((links(small.case.program, last), cause))
            return cause
        known = next(self._known_programs(small, last), None)
        last = replace(last, fault=forward.unblamed_if_composed(last.fault, small.case, self.operators))
        finding = program_finding("", self.ledger(last.operator).trial, self.operators, small, last, known)
        self._programs[self._key(suspect)].append((links(small.case.program, last), finding))
        return finding

    def _as_reduced_call(self, checked: Checked, suspect: Suspect, seconds: float) -> Finding | Unexplained | None:
        """A fault of the whole that came down to one node is that operator's, and may be known as such."""
        (node,), case = checked.case.program.nodes, checked.case
        wrt = tuple(param for param, name in node.inputs.items() if name in case.wrt)
        call = Case.call(
            node.operator, {p: case.tensors[name] for p, name in node.inputs.items()} | {**node.options}, wrt
        )
        trial = self.ledger(node.operator).trial
        for fault in (each for result in trial.run([call]) for each in result.faults):
            if fault.kind[:3] == suspect.fault.kind[:3]:
                rest, known = self.without_known(Suspect(fault, node, call))
                return self._as_call(rest, seconds) if rest else next(iter(known), Unexplained("known", fault.detail))
        return None if suspect.call is None or len(set(node.inputs.values())) < len(node.inputs) else _CLEARED

    def _confirmed(self, suspect: Suspect, case: Case, times: int = 2) -> Evidence | None:
        evidence = None
        for _ in range(times):
            self.engine.pool[suspect.fault.side].replace()
            if (evidence := self._same_fault(suspect, case)) is None:
                break
        return evidence

    def _known_programs(self, checked: Checked, suspect: Suspect) -> Iterator[Known]:
        """The entries for this very chain of operators whose own program still fails."""
        fault, side = suspect.fault, suspect.fault.side
        version = self.engine.pool[side].facts["version"]
        for entry in self.engine.known:
            if entry.program is None or not entry.applies(self.operators[suspect.operator], side, version):
                continue
            example = codec.decode_case(entry.program)
            if _is_kind(entry, fault) and self._has_chain(entry, example.program, checked.case.program, suspect):
                key = f"{entry.place} {side.name}"
                if key not in self._replayed:
                    (replay,) = self.checker.check([example])
                    again = (each for each in replay.faults if each.fault.side == side and _is_kind(entry, each.fault))
                    self._replayed[key] = next(((replay, each) for each in again), None)
                if self._replayed[key] or entry.holds_unseen(side, version):
                    yield entry

    def _has_chain(self, entry: Known, theirs: Program, ours: Program, suspect: Suspect) -> bool:
        """Operators beside the entry's own need its `also`, and then all of its own must be there too."""
        if not all(node.operator in self.operators for node in theirs.nodes):
            return False
        if entry.operator not in ([suspect.operator] if suspect.call else [node.operator for node in ours.nodes]):
            return False
        if suspect.call and not holds(entry.when, values_of(self.operators[entry.operator], suspect.call)).any():
            return False
        known, found = cause_of(theirs, self.operators), cause_of(ours, self.operators)
        others = found - known
        return not others or (known <= found and all(any(fnmatchcase(e, glob) for glob in entry.also) for e in others))


_CLEARED = Unexplained("imprecise", "a wider reference shows it to be rounding")


def _is_kind(entry: Known, fault: Fault) -> bool:
    verdicts = {"disagree": ("defect", "disagree")}.get(entry.verdict, (entry.verdict,))
    same = fault.verdict in verdicts and fault.check == entry.check and entry.message in fault.detail
    return same and (not entry.symptoms or fault.symptom in entry.symptoms)
