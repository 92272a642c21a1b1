"""A mistake of a port as a finding, with a script that needs only the port."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pytest_craft.engine import script
from pytest_craft.engine.excerpt import excerpt
from pytest_craft.engine.finding import Finding, add_values, bare_finding, finding_id
from pytest_craft.engine.modules.finding import build_lines
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.tensor import Tensor
from pytest_craft.sources.ports.alignment import Alignment
from pytest_craft.sources.ports.mistake import Mistake
from pytest_craft.sources.ports.run import Run, Stimulus
from pytest_craft.sources.ports.side import ModelError, Side

#: A finding shows the inputs of up to this many elements.
_MOST_SHOWN = 1024
#: Beside the points inside the module at fault, a script first tries to do with this many before it.
_LEAD_IN = 2


def shows(port: Side, mistake: Mistake) -> bool:
    """Whether the mistake's runs give what its script fails on."""
    fault = mistake.fault
    try:
        runs = [port.run(stimulus, [mistake.key]) for stimulus in mistake.stimuli]
    except ModelError:
        return False
    result = runs[-1].results.get(mistake.key)
    if fault.expected is None or fault.allowed is None:
        return result is not None and str(list(result.data.shape)) in fault.detail.partition(", and")[0]
    got = np.zeros(fault.expected.shape) if result is None else result.data
    if got.shape != fault.expected.shape:
        return False
    at = fault.positions[: script.CHECKED_ELEMENTS]
    allowed = np.broadcast_to(fault.allowed, got.shape).reshape(-1)[at]
    with np.errstate(all="ignore"):
        return not (np.abs(got.reshape(-1)[at].astype(float) - fault.expected.reshape(-1)[at]) <= allowed).all()


def shrink(port: Side, run: Run, mistake: Mistake) -> None:
    """Leave out the forced values that the result does not depend on."""
    call, stimulus = mistake.ours, mistake.stimuli[-1]
    if mistake.is_training or not call.exits:
        return
    own = [run.position[key] for key in (*call.entries, *call.exits)]
    start, stop = min(own), run.position.get(mistake.key, max(own))
    before = [key for key in list(run.points)[:start] if key in stimulus.forced]
    whole = port.run(stimulus, [mistake.key]).results.get(mistake.key)
    for earlier in (before[-_LEAD_IN:], before):
        kept = {*run.root.entries, *earlier, *(key for key in run.points if start <= run.position[key] < stop)}
        smaller = Stimulus(
            {key: value for key, value in stimulus.forced.items() if key in kept},
            cotangents={key: value for key, value in stimulus.cotangents.items() if key in call.exits},
            leaves=[key for key in stimulus.leaves if key in call.entries],
        )
        try:
            result = port.run(smaller, [mistake.key]).results.get(mistake.key)
        except ModelError:
            continue
        if result is whole or (result and whole and result.data.tobytes() == whole.data.tobytes()):
            mistake.stimuli = [smaller]
            return


def case_of(run: Run, mistake: Mistake) -> Case:
    inputs = {}
    for number, key in enumerate(mistake.ours.entries):
        value = mistake.stimuli[-1].forced.get(key) or run.results[key]
        is_example = mistake.their_stimulus is None or key in mistake.stimuli[-1].forced
        if value.data.size <= _MOST_SHOWN and is_example and not mistake.is_training:
            inputs[f"x{number}"] = value.tensor
    node = Node(mistake.ours.kind, {name: name for name in inputs}, {}, "result", mistake.ours.path)
    return Case(Program((node,)), inputs)


def port_finding(item: str, name: str, alignment: Alignment, mistake: Mistake) -> Finding:
    source, port, fault = alignment.source, alignment.port, mistake.fault
    side, identity = port.target, (port.spec.rpartition("/")[2], mistake.ours.path, mistake.symptom)
    label = finding_id(name, side, identity)
    dtype = next((each.dtype for each in alignment.ours.results.values() if each.is_float), "float32")
    case, version = case_of(alignment.ours, mistake), port.runner.facts["version"]
    finding = replace(
        bare_finding(label, item, mistake.ours.kind, case, fault, dtype, version),
        apis={source.target.name: mistake.theirs.place, side.name: mistake.ours.place},
        check="port",
        blamed=[],
        symptom=mistake.symptom,
        symptoms=[mistake.symptom],
        detail="; ".join(filter(None, [*mistake.causes, fault.detail])),
        output=mistake.what,
        conditions=mistake.remarks,
        module={source.target.name: mistake.theirs.path, side.name: mistake.ours.path},
    )
    if fault.expected is not None and fault.observed is not None:
        their_name = source.target.name if source.target != side else "source"
        add_values(finding, fault, {their_name: fault.expected, side.name: fault.observed})
    title = f"{mistake.ours.place} of {port.spec} differs from {mistake.theirs.place} of {source.spec}"
    code = "\n".join(_lines(port, mistake))
    lines = [excerpt(port.subject_path, code), "", "", code]
    finding.script = script.headed(script.standalone(lines, side, ()), title, replace(fault, detail=finding.detail))
    return finding


def _source(value: Any) -> str:
    if isinstance(value, Tensor):
        return f"({script.array_source(value.data)}, {value.dtype!r})"
    if isinstance(value, Mapping):
        return "{" + "".join(f"\n    {key!r}: {_source(each)}," for key, each in value.items()) + "\n}"
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    return repr(value)


def _lines(port: Side, mistake: Mistake) -> list[str]:
    fault = mistake.fault
    lines = [*build_lines(port.request), "port = Model(built, tensor, to_numpy, is_tensor)"]
    lines.append("# These are the source's values, in the port's layouts.")
    for stimulus in mistake.stimuli:
        lines.append(f"done = port.run({_source(stimulus.plain())})")
    lines.append(f"print({mistake.what!r})")
    if fault.expected is None:
        right = fault.detail.rpartition("source's ")[2]
        lines.append(f"shape = list(done.results[{mistake.key!r}][0].shape)")
        return [*lines, f'sys.exit(0 if shape == {right} else f"the shape is {{shape}}, not {right}")']
    if mistake.symptom == "gradient":
        lines.append(f"results = done.results.get({mistake.key!r}, [np.zeros({fault.expected.size})])")
    elif mistake.symptom == "state":
        lines.append(f"results = port.copied(port.weights[{mistake.key.removeprefix('state ')!r}])")
    else:
        lines.append(f"results = done.results[{mistake.key!r}]")
    expected = fault.expected.reshape(-1)[fault.positions[: script.CHECKED_ELEMENTS]]
    return [*lines, *script.element_check(fault, script.array_source(expected))]
