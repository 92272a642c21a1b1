"""The finding, with its script, of a module that is exported wrongly."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from pytest_craft.engine import script
from pytest_craft.engine.excerpt import defines
from pytest_craft.engine.finding import Finding, add_values, bare_finding, finding_id
from pytest_craft.engine.modules.model import ExportedModel, ModuleCall, ModuleResult
from pytest_craft.engine.origin import add_origin
from pytest_craft.engine.search import Search
from pytest_craft.engine.suspect import Evidence
from pytest_craft.frameworks import frameworks
from pytest_craft.oracle.verdict import Fault
from pytest_craft.runner.process import adapter_path

BUILDING_IMPORTS = ("import importlib", "import random", "import runpy", "")


def module_finding(search: Search, model: ExportedModel, evidence: Evidence[ModuleResult]) -> Finding:
    result, fault, side = evidence.result, evidence.fault, model.side
    call, eager, item = result.call, result.eager, search.result
    label = finding_id(item.operator, side, (call.path, call.kind, fault.kind[:3]))
    dtype, options = "", ""
    if eager:
        dtype, options = eager.outputs[fault.output].dtype, eager.options
    finding = bare_finding(label, item.id, call.kind, result.case, fault, dtype, model.runner.facts["version"])
    for each in search.pair.sides:
        finding.apis[each.name] = f"module {call.place}" if call.path else call.place
        finding.module[each.name] = call.path
    if options:
        finding.conditions = [f"the module is {call.kind}({options})"]
    if eager and fault.expected is not None and fault.observed is not None:
        rows = {"reference": fault.expected, side.eager.name: eager.outputs[fault.output].data}
        add_values(finding, fault, rows | {side.name: fault.observed})
        if len(eager.outputs) > 1:
            finding.output = f"output {fault.output}"
    title = f"{fault.verdict} in {call.place} of {model.spec}, {finding.package} {finding.version}"
    finding.script = script.headed(script.standalone(_lines(model, call, fault), side, ()), title, fault)
    add_origin(finding, fault, partial(_at_stage, model, call))
    return finding


def _at_stage(model: ExportedModel, call: ModuleCall, stage: str) -> list[Fault]:
    fault = model.check(call, stage).fault
    return [fault] if fault else []


def build_lines(request: Mapping[str, Any]) -> list[str]:
    """Lines that leave in `built` what the user's function returns. A script with them needs the user's code."""
    return [*BUILDING_IMPORTS, *building_lines(request)]


def building_lines(request: Mapping[str, Any]) -> list[str]:
    location, function = request["module"], request["function"]
    lines = ["random.seed(0)", "np.random.seed(0)", "seed(0)"]
    if defines(adapter_path(frameworks()[request["framework"]]), "before_model"):
        lines.append("before_model()")
    if location.endswith(".py"):
        lines.append(f"sys.path[:0] = [os.path.dirname(os.path.abspath({location!r})), os.getcwd()]")
        lines.append(f"built = runpy.run_path({location!r})[{function!r}]()")
    else:
        lines.append(f"sys.path[:0] = [os.getcwd(), {request['folder']!r}]")
        lines.append(f"built = importlib.import_module({location!r}).{function}()")
    return lines


def _lines(model: ExportedModel, call: ModuleCall, fault: Fault) -> list[str]:
    lines = build_lines(model.request)
    lines += [
        f"model, arguments = prepared(built[0], built[1], training={model.is_training})",
        f"module, arguments = module_call(model, arguments, {call.path!r}, number={call.number})",
        f"graph = exported_module(module, *copy.deepcopy(arguments), {model.side.mode_name!r}, on_runtime)",
        "outputs = tensors_in(called(graph, arguments))",
    ]
    if fault.positions.size and fault.expected is not None:
        expected = script.array_source(fault.expected.reshape(-1)[fault.positions[: script.CHECKED_ELEMENTS]])
        return [*lines, "results = [to_numpy(each)[0] for each in outputs]", *script.element_check(fault, expected)]
    return [
        *lines,
        "got = [(each.dtype, each.shape) for each in outputs]",
        "right = [(each.dtype, each.shape) for each in tensors_in(called(module, arguments))]",
        'sys.exit(0 if got == right else f"the outputs are {got}, not {right}")',
    ]
