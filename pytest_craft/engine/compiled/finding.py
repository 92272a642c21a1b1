"""The finding, with its script, of a function that is compiled wrongly."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_craft.engine import script
from pytest_craft.engine.compiled.judge import Difference
from pytest_craft.engine.compiled.runs import Runs, Survey, as_written_path
from pytest_craft.engine.compiled.scenario import Scenario
from pytest_craft.engine.compiled.spread import Spread
from pytest_craft.engine.finding import Finding, add_values, bare_finding, finding_id
from pytest_craft.engine.modules.finding import BUILDING_IMPORTS, building_lines
from pytest_craft.engine.modules.model import ModuleCall
from pytest_craft.engine.search import Search
from pytest_craft.oracle.inputs import case_classes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.adapters import as_written

_ARGUMENT = re.compile(r"(?:kw)?args\[[^]]*\]")


@dataclass(frozen=True)
class Miscompiled:
    scenario: Scenario
    difference: Difference
    spread: Spread
    survey: Survey
    #: The module that is wrong alone, if the scenario is of one.
    call: ModuleCall | None = None


def label_of(path: str, survey: Survey) -> str:
    """An expression of a script, in the user's words."""
    name = path
    if path.startswith(("gradients[", "weights_of(model)[")):
        name = path.partition("[")[2][1:-2]
    name = _ARGUMENT.sub(lambda match: survey.names.get(match[0], match[0]), name)
    if path.startswith("gradients"):
        return f"gradient of {name}"
    if path.startswith("result"):
        return name
    return f"{name} after the call"


def case_of(name: str, survey: Survey) -> Case:
    inputs = {label_of(path, survey).removesuffix(" after the call"): each for path, each in survey.inputs.items()}
    return Case(Program((Node(name, {each: each for each in inputs}, {}, "result"),)), inputs)


def compiled_finding(search: Search, runs: Runs, found: Miscompiled, remarks: Sequence[str]) -> Finding:
    side, difference, survey, item = runs.side, found.difference, found.survey, search.result
    name, path, place = item.operator, "", runs.spec
    if found.call:
        name, path, place = found.call.kind, found.call.path, f"module {found.call.place}"
    case = case_of(name, survey)
    fault = replace(difference.fault, inputs=case_classes(case))
    if fault.check == "alias":
        result, other = (label_of(each, survey).removesuffix(" after the call") for each in difference.paths)
        fault = replace(fault, detail=f"{result} shares its memory with {other}, and eagerly it does not")
    eager = found.spread.eager.calls[difference.call].values.get(difference.paths[0])
    label = finding_id(item.operator, side, (path, name, fault.kind[:3]))
    version = runs.compiler_runner.facts["version"]
    finding = bare_finding(label, item.id, name, case, fault, eager.dtype if eager else "", version)
    for each in search.pair.sides:
        finding.apis[each.name], finding.module[each.name] = place, path
    finding.conditions = list(filter(None, [found.scenario.calls[difference.call].condition, *remarks]))
    if eager and fault.check != "alias":
        finding.output = label_of(difference.paths[0], survey)
    if eager and fault.expected is not None and fault.observed is not None:
        rows = {side.eager.name: eager.data, side.name: fault.observed}
        if found.spread.of((difference.call, difference.paths[0])).wide:
            rows = {"reference": fault.expected} | rows
        add_values(finding, fault, rows)
    elif finding.output:
        finding.detail = f"{finding.output}: {finding.detail}"
    title = f"{fault.verdict} in {place}, {finding.package} {finding.version} as {side.name}"
    own = [Path(as_written.__file__), as_written_path(side)]
    body = script.standalone(_lines(runs, found.scenario.up_to(difference.call), difference), side, (), own)
    detail = "; ".join(filter(None, [finding.detail, *finding.conditions]))
    finding.script = script.headed(body, title, replace(fault, detail=detail))
    return finding


def _function(name: str, runs: Runs, scenario: Scenario, mode: str, returned: str) -> str:
    lines = [*building_lines(runs.request), *scenario.preparation]
    for call in scenario.lines(mode):
        lines += call
    body = textwrap.indent("\n".join([*lines, f"return {returned}"]), "    ")
    return f"def {name}():\n{body}\n\n"


def _lines(runs: Runs, scenario: Scenario, difference: Difference) -> list[str]:
    """The compiled side runs first, since running eagerly switches compilers off."""
    fault, side = difference.fault, runs.side
    eager, compiled = _read(difference)
    lines = [*BUILDING_IMPORTS, "", _function("when_compiled", runs, scenario, side.mode_name, compiled)]
    if fault.verdict in ("error", "crash") or not (difference.paths[0] or fault.symptom == "count"):
        return [*lines, "when_compiled()"]
    lines.append(_function("when_eager", runs, scenario, "", eager))
    lines.append("compiled_value, eager_value = when_compiled(), when_eager()")
    if not fault.positions.size:
        return [*lines, 'sys.exit(0 if compiled_value == eager_value else f"{compiled_value}, not {eager_value}")']
    return [*lines, "results = [compiled_value]", *script.element_check(fault, "np.ravel(eager_value)[at]")]


def _read(difference: Difference) -> list[str]:
    """What the eager and the compiled function of a script return."""
    fault, paths = difference.fault, difference.paths
    if fault.check == "alias":
        return [f'"shared" if address({paths[0]}) == address({paths[1]}) else "apart"'] * 2
    if fault.symptom == "count":
        return ['len(leaves_of(result, "result"))'] * 2
    if not paths[0]:
        return ["result"] * 2
    template = "to_numpy({0}) if is_tensor({0}) else (np.asarray({0}), type({0}).__name__)"
    if not fault.positions.size:
        return [f"[(value.shape, dtype) for value, dtype in [{template.format(path)}]]" for path in paths]
    if fault.check == "gradient":
        return [f"thinned(to_numpy({path})[0])" for path in paths]
    return [f"np.array(to_numpy({path})[0] if is_tensor({path}) else {path})" for path in paths]
