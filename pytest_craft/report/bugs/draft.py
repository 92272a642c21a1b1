"""The report itself, as Markdown."""

from __future__ import annotations

import platform
import re
from collections.abc import Iterator

from pytest_craft.errors import printable
from pytest_craft.program import views
from pytest_craft.program.calling import IDENTITY
from pytest_craft.report.bugs.reproduction import Reproduction
from pytest_craft.report.bugs.sighting import Sighting
from pytest_craft.report.markup import block, link, prose, span
from pytest_craft.report.text import SUBJECTS

_SEEDS = {
    "gradient": "It is the gradient of the result weighted by `cotangent`.",
    "tangent": "It is the derivative along the given direction.",
    "second_order": "It is the second derivative along the given direction.",
}
_MAX_APIS, _MAX_FORMULA, _MAX_SPAN = 3, 160, 600
#: A runner's facts that are no versions.
_SETTINGS = ("version", "gpus", "tf32", "half_sums", "deterministic", "device")


def _apis(sighting: Sighting) -> str:
    apis = []
    for node in sighting.case.program.nodes:
        if node.operator != IDENTITY:
            apis.append(sighting.operators[node.operator].api(sighting.side))
    return ", ".join(list(dict.fromkeys(apis))[-_MAX_APIS:]) or "an assignment"


def _conditions(sighting: Sighting) -> Iterator[str]:
    case = sighting.case
    if sighting.is_call:
        yield sighting.op.dtype_of(case.args)
    for name, tensor in case.tensors.items():
        if tensor.view:
            yield f"{name} is {views.describe(tensor.view)}"
    yield from case.usage.conditions()
    if case.after:
        yield "after an earlier call"
    if sighting.side.variant:
        yield f"under {sighting.side.variant}"


def title(sighting: Sighting, reproduction: Reproduction) -> str:
    predicate, subject = reproduction.claim.predicate, span(_apis(sighting))
    if not sighting.is_call:
        subject = f"a function with {subject}"
    if sighting.fault.check in SUBJECTS:
        subject = SUBJECTS[sighting.fault.check].capitalize() + subject
    elif predicate.startswith(("is ", "has ")):
        subject = f"The result of {subject}"
    elif not sighting.is_call:
        subject = f"A{subject[1:]}"
    conditions = ", ".join(filter(None, _conditions(sighting)))
    return f"{subject} {predicate}" + f" ({prose(conditions)})" * bool(conditions)


def _oracle(sighting: Sighting) -> str:
    """Where the expected values come from."""
    op, fault = sighting.op, sighting.fault
    if fault.symptom in ("tie", "position", "support"):
        return f"{fault.detail[0].upper()}{fault.detail[1:]}."
    formula = "the definition"
    if sighting.is_call and op.reference:
        is_plain = op.reference.names <= {*op.params, "np", "math", "scipy"}
        if is_plain and len(op.reference.text) <= _MAX_FORMULA:
            formula = span(op.reference.text)
    return f"The expected value comes from {formula}, computed apart from the framework and in higher precision."


def _reasons(sighting: Sighting, reproduction: Reproduction) -> Iterator[str]:
    fault, case, claim = sighting.fault, sighting.case, reproduction.claim
    if case.outside:
        yield f"The input breaks a constraint: {prose(case.outside)}."
    elif sighting.is_missing:
        yield "The function has a derivative here that is not zero."
    elif fault.positions.size:
        yield _oracle(sighting)
        if "cotangent" in reproduction.script or fault.check != "gradient":
            yield _SEEDS.get(fault.check, "")
        if sighting.is_call and sighting.op.observe and fault.check == "value" and fault.symptom != "tie":
            yield "Several results may be right, so the script checks what they all have in common."
    elif fault.verdict in ("error", "crash", "timeout"):
        yield "The input is within the operator's constraints."
    elif fault.symptom == "layout":
        yield "A gradient has the shape and the dtype of its tensor."
    elif fault.check == "shape":
        yield _oracle(sighting).replace("value", "shape", 1).replace(" and in higher precision", "")
    elif fault.check == "dtype":
        yield "The expected dtype is the one that the inputs and the options call for."
    else:
        yield f"{prose(fault.detail[:1].upper() + fault.detail[1:]).rstrip('.')}."
    if claim.tolerance:
        yield f"Rounding explains an error of at most {claim.tolerance:g}."
    if sighting.eager_is_right:
        yield "Eager execution gives the expected result."
    if fault.verdict == "disagree":
        yield "The result takes several calls of the framework, and the fault may be in how they are put together."
    if sighting.is_unstable:
        yield "The actual result may differ from run to run."


def _versions(sighting: Sighting) -> str:
    facts, side = sighting.facts, sighting.side
    versions = [f"{side.spec.module} {facts['version']}"]
    for name, value in facts.items():
        if name not in _SETTINGS and isinstance(value, str):
            versions.append(f"{name} {value}")
    versions.append(f"{platform.system()} {platform.machine()}, on {facts.get('device', 'cpu')}")
    text = prose(", ".join(versions))
    if side.env:
        text += f". It ran with these variables set: {', '.join(span(name) for name, _ in side.env)}"
    return text


def markdown(sighting: Sighting, reproduction: Reproduction, cause: str = "", url: str = "") -> str:
    """`cause` and `url` are a known finding's."""
    claim = reproduction.claim
    actual = span(claim.actual, _MAX_SPAN) + f" ({claim.remark})" * bool(claim.remark)
    ending = span(re.sub(r"\s+", " ", reproduction.ending), _MAX_SPAN)
    facts = [f"**Expected:** {span(claim.expected, _MAX_SPAN)}", f"**Actual:** {actual}"]
    facts.append(f"**Why:** {' '.join(filter(None, _reasons(sighting, reproduction)))}")
    if cause:
        facts.append(f"**Likely cause:** {prose(cause)}")
    if link("", url):
        facts.append(f"**Already reported:** {link(prose(url), url)}")
    facts.append(f"**Versions:** {_versions(sighting)}")
    parts = [f"# {title(sighting, reproduction)}", block(reproduction.script, "python")]
    parts.append(f"This script was run as it stands, in a new process, and ended with {ending}.")
    parts.append("\n".join(f"- {fact}" for fact in facts))
    return printable("\n\n".join(parts)) + "\n"
