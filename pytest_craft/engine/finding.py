"""Findings and item results, as the plain data that crosses from xdist workers into report.json."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.judged import Judged
from pytest_craft.engine.known import Known
from pytest_craft.engine.script import script_for
from pytest_craft.engine.trial import Result, Trial
from pytest_craft.oracle.excuses import argument_of
from pytest_craft.oracle.reference import NoReferenceError, Reference, widen
from pytest_craft.oracle.verdict import ORDINARY, Fault
from pytest_craft.program import codec, dtypes
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Array
from pytest_craft.program.usage import DERIVATIVES
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.target import Target

#: A larger output is reported by its first wrong elements.
_MAX_WHOLE = 24
_MAX_WRONG = 6
#: File systems allow a name 255 bytes, and the draft of a file has a longer one than the file.
_MAX_NAME_BYTES = 200


@dataclass
class Finding:
    id: str
    item: str
    operator: str
    apis: dict[str, str]
    verdict: str
    check: str
    blamed: list[str]
    dtype: str
    severity: str
    known: bool
    #: The script's path, relative to the report folder.
    repro: str
    #: The side that the verdict is about, even if it is not blamed; its framework and variant; and its release.
    side: str
    kind: str
    package: str
    version: str
    symptom: str
    inputs: list[str]
    detail: str
    #: Every dtype in which, and every symptom with which, the search met this fault.
    seen_in: list[str]
    symptoms: list[str]
    case: dict[str, Any]
    #: Which output or gradient the values below belong to, where there is more than one.
    output: str = ""
    #: The indices of the first wrong elements.
    at: list[list[int]] = field(default_factory=list)
    #: `reference` and each target -> the whole output if `whole`, or else the elements at `at`.
    values: dict[str, Any] = field(default_factory=dict)
    whole: bool = True
    off_by: float | None = None
    reason: str = ""
    script: str = ""
    #: How many cases an operator's item had run when it first met this fault; 0 for a known one.
    found_after: int = 0
    #: Each side's error as one input is scaled. See `engine.calls.curve`.
    curve: dict[str, Any] = field(default_factory=dict)
    #: For a fault in a model, that model: see `engine.programs.graph`. `case` is what it was reduced to.
    graph: dict[str, Any] = field(default_factory=dict)
    #: For a gradient, the weights of the first elements of an output.
    cotangent: list[float] = field(default_factory=list)
    #: How far the search saw a fault of values reach: see `engine.extent`.
    extent: dict[str, Any] = field(default_factory=dict)
    #: Whether the binding calls a module of the user's own, so that the framework's version says little.
    custom: bool = False
    #: What the call needs in order to fail besides its values, as in "only when weight is transposed".
    conditions: list[str] = field(default_factory=list)
    #: For a new finding of an exporter or a backend, who is at fault: see `engine.origin` and `engine.backends.blame`.
    origin: str = ""
    #: Whether the side runs the user's own code for this operator.
    backend: bool = False
    #: For a backend, the operators or functions in which it goes wrong, and all that the call reaches.
    kernels: list[str] = field(default_factory=list)
    reached: list[str] = field(default_factory=list)
    #: For a fault of a whole module, each target's dotted path of the innermost one at fault. "" is the root.
    module: dict[str, str] = field(default_factory=dict)


@dataclass
class Note:
    """Cases that pass and are listed: imprecise, convention, unsupported, invalid, or a fault seen only once."""

    verdict: str
    target: str
    detail: str
    dtypes: list[str] = field(default_factory=list)
    cases: int = 0
    #: For `imprecise`, the largest error as a share of the right value. `detail` shows that case.
    error: float = 0.0


@dataclass
class ItemResult:
    id: str
    operator: str
    source: str
    target: str
    #: passed, failed, xfailed, skipped or error.
    outcome: str = "passed"
    message: str = ""
    #: Attempts; those that the source accepted; and those for which both sides gave a result.
    cases: int = 0
    valid: int = 0
    compared: int = 0
    #: Cases that break a constraint on purpose. They are not among the attempts.
    outside: int = 0
    judged: Judged = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    #: For each target with hooks that gave any result, in how many cases they took part.
    through: dict[str, int] = field(default_factory=dict)
    #: For an operator, each backend's state in each dtype: see `engine.backends.coverage`.
    coverage: dict[str, dict[str, str]] = field(default_factory=dict)
    #: Known findings whose example no longer fails.
    stale: list[str] = field(default_factory=list)
    #: The user's known findings that cover any wrong value, each with the `extent` of what it covered here.
    unbounded: list[dict[str, Any]] = field(default_factory=list)
    versions: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: Each has at least `operator`, `target`, `by` and `accepted`.
    repairs: list[dict[str, Any]] = field(default_factory=list)
    #: Each has at least `method`, `attempted`, `valid` and `curves`, which maps a name to `[round, value]` points.
    campaigns: list[dict[str, Any]] = field(default_factory=list)
    #: For an item that checks one model, that model and its error at each node: see `engine.programs.graph`.
    graph: dict[str, Any] = field(default_factory=dict)
    #: Figures that only one kind of item has, under that kind's name.
    details: dict[str, Any] = field(default_factory=dict)
    #: Text for the terminal's summary.
    lines: list[str] = field(default_factory=list)
    #: Text files for the report folder, by relative path.
    files: dict[str, str] = field(default_factory=dict)
    #: Wall time by phase.
    seconds: dict[str, float] = field(default_factory=dict, compare=False)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> ItemResult:
        nested: dict[str, Any] = {
            "findings": [Finding(**e) for e in data["findings"]],
            "notes": [Note(**e) for e in data["notes"]],
        }
        return cls(**data | nested)


def signature(op: Operator, case: Case, fault: Fault) -> tuple[str, ...]:
    """Faults with the same signature are one finding. The more ordinary the input, the finer they are told apart."""
    side, verdict, check, symptom, words = fault.kind
    dtype = op.dtype_of(case.args)
    group = dtypes.kind(dtype)
    if fault.input_class == ORDINARY and group == "float" and verdict != "error":
        group = "half" if dtype in dtypes.HALVES else dtype
    if fault.severity == "low" and verdict == "defect" and symptom != "flush":
        symptom = ""
        if is_of_mask(op, case, fault):
            symptom = "-inf"
    return side, verdict, check, symptom, words, group, fault.input_class, *sorted(case.features)


def is_of_mask(op: Operator, case: Case, fault: Fault) -> bool:
    """Masks are written with -inf, so that is a fault of its own beside one with +inf."""
    if fault.input_class != "inf" or op.elementwise:
        return False
    return any((tensor.data == -np.inf).any() for tensor in case.tensors.values())


def finding_id(operator: str, side: Target, identity: object) -> str:
    return f"{operator}-{side.name}-{hashlib.blake2b(repr(identity).encode(), digest_size=3).hexdigest()}"


def make_finding(item: str, trial: Trial, result: Result, fault: Fault, known: Known | None = None) -> Finding:
    op, case, side = trial.op, result.case, fault.side
    name = op.name
    if op.key_of(side) in op.inherited:
        name = op.form_of
    identity: object = signature(op, case, fault)
    if known:
        identity = (known.operator, known.example, fault.kind[:3])
    finding = new_finding(
        finding_id(name, side, (name, identity)), item, trial, case, fault, op.dtype_of(case.args), known
    )
    if fault.positions.size and fault.expected is not None and fault.observed is not None:
        _compare(finding, trial, result, fault, fault.expected, fault.observed)
    title = f"{fault.verdict} in {op.api(side)}, {place_of(finding)}"
    other = trial.pair.source if is_between(trial, fault) else None
    finding.script = script_for(op, case, fault, title, other)
    return finding


def place_of(finding: Finding) -> str:
    release = f"{finding.package} {finding.version}"
    if finding.backend:
        return f"backend {finding.side} on {release}"
    return release


def new_finding(
    label: str, item: str, trial: Trial, case: Case, fault: Fault, dtype: str, known: Known | None
) -> Finding:
    op, side = trial.op, fault.side
    finding = bare_finding(label, item, op.name, case, fault, dtype, trial.pool[side].facts["version"])
    finding.apis = {each.name: op.api(each) for each in trial.pair.sides}
    finding.backend = side.is_backend_for(op)
    finding.custom = _is_custom(op, side) or finding.backend
    if known:
        finding.known, finding.reason = True, known.reason
    return finding


def bare_finding(label: str, item: str, operator: str, case: Case, fault: Fault, dtype: str, version: str) -> Finding:
    """What the fault itself tells."""
    side = fault.side
    return Finding(
        id=label,
        item=item,
        operator=operator,
        apis={},
        verdict=fault.verdict,
        check=fault.check,
        blamed=[side.name] if fault.blamed else [],
        dtype=dtype,
        severity=fault.severity,
        known=False,
        repro=script_path(label),
        side=side.name,
        kind=side.kind,
        package=side.spec.module,
        version=version,
        symptom=fault.symptom,
        inputs=sorted(fault.inputs),
        detail=fault.detail,
        seen_in=[dtype],
        symptoms=[fault.symptom],
        case=codec.encode_case(case),
    )


def script_path(label: str) -> str:
    name = label.encode()
    if len(name) > _MAX_NAME_BYTES:
        start = name[: _MAX_NAME_BYTES // 2].decode(errors="ignore")
        label = f"{start}-{hashlib.blake2b(name, digest_size=6).hexdigest()}"
    return f"repro/{label}.py"


def _is_custom(op: Operator, side: Target) -> bool:
    modules = {module.partition(".")[0] for module in op.imports} - {side.spec.root}
    return not op.shipped and bool(op.preludes or modules & op.binding(side).call.names)


def is_between(trial: Trial, fault: Fault) -> bool:
    """Whether the fault's expected values are the source's, not a reference's."""
    return fault.verdict == "disagree" and not trial.separable and fault.side == trial.pair.target


def _compare(finding: Finding, trial: Trial, result: Result, fault: Fault, expected: Array, got: Array) -> None:
    rows = {}
    if not is_between(trial, fault):
        rows["reference"] = expected
    for side, outcome in result.outcomes.items():
        data: Array | None = got
        if side != fault.side:
            data = _comparable(trial.op, result, fault, outcome)
        if data is not None and data.shape == got.shape:
            rows[side.name] = data
    outputs = result.outcomes[fault.side].outputs or ()
    name = argument_of(result.case, fault)
    if name:
        finding.output = f"gradient of {name}" if fault.check == "gradient" else f"Hessian's product for {name}"
        size = sum(each.data.size for each in outputs[:1])
        weights = Reference(trial.op, result.case, lambda values: []).cotangent(fault.side)
        if not any(each.data.dtype.kind == "c" for each in outputs):
            finding.cotangent = weights((min(size, _MAX_WRONG + 1),)).tolist()
    elif trial.op.observe and fault.symptom != "tie":
        finding.output = f"output {fault.output} of {trial.op.observe.text}"
    elif len(outputs) > 1:
        finding.output = f"output {fault.output}"
    add_values(finding, fault, rows)


@np.errstate(all="ignore")
def add_values(finding: Finding, fault: Fault, rows: dict[str, Array]) -> None:
    """`rows` holds the whole output of the reference and of each side that has one."""
    got, expected, positions = fault.observed, fault.expected, fault.positions[:_MAX_WRONG]
    assert got is not None
    assert expected is not None
    finding.at = [list(map(int, np.unravel_index(position, got.shape))) for position in positions]
    finding.whole = got.size <= _MAX_WHOLE and not (fault.check == "gradient" and np.isnan(expected).any())
    # No dtype but float64 holds more than float32 shows.
    shown_as = {"f": "float32", "c": "complex64"}
    if "float64" in (dtypes.real_part(finding.dtype), fault.precision):
        shown_as = {"f": "float64", "c": "complex128"}
    for name, data in rows.items():
        if not finding.whole:
            data = data.reshape(-1)[positions]
        finding.values[name] = codec.plain_values(data.astype(shown_as.get(data.dtype.kind, data.dtype)))
    error = float(abs(got.reshape(-1)[positions[0]].item() - expected.reshape(-1)[positions[0]].item()))
    if np.isfinite(error):
        finding.off_by = error


def _comparable(op: Operator, result: Result, fault: Fault, outcome: Outcome) -> Array | None:
    """The other side's values for the output that the fault is in."""
    try:
        if fault.symptom == "tie" and fault.check != "gradient":
            return (outcome.outputs or ())[fault.output].data
        return observed_part(Reference(op, result.case, lambda values: []), outcome, fault)
    except (NoReferenceError, IndexError):
        return None


def observed_part(reference: Reference, outcome: Outcome, fault: Fault) -> Array | None:
    """The outcome's values for the gradient, or the observed output, that the fault is in."""
    if fault.check in DERIVATIVES.values():
        results = outcome.gradients if fault.check == "gradient" else outcome.derivatives
        gradient = results[fault.output] if results else None
        return gradient.data if gradient else None
    if outcome.outputs is None:
        return None
    return reference.observe([widen(each.data) for each in outcome.outputs], reference.values)[fault.output]
