"""A finding as a script that needs only NumPy and the frameworks, and exits non-zero while the fault is there."""

from __future__ import annotations

import re
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pytest_craft.catalog.schema import Operator
from pytest_craft.engine.backends.hooks import setup_lines
from pytest_craft.engine.excerpt import defines, excerpt
from pytest_craft.oracle.reference import Reference
from pytest_craft.oracle.signature import allowed_dtypes
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import codec, views
from pytest_craft.program.case import Case
from pytest_craft.program.layers import BUILDER, has_builder
from pytest_craft.program.source import literal
from pytest_craft.program.tensor import Array, Tensor
from pytest_craft.program.usage import DERIVATIVES
from pytest_craft.runner.adapters import calling
from pytest_craft.runner.imports import is_prelude
from pytest_craft.runner.job import Job
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.process import adapter_path, target_env
from pytest_craft.runner.target import Target

CHECKED_ELEMENTS = 8
_HANG_SECONDS = 30
#: In a prelude. A script holds the functions that it needs of such a module.
_OWN_IMPORT = re.compile(r"^from pytest_craft\.runner\.adapters\.(\w+) import \*\n", re.MULTILINE)
_WIDE = "def wide(a):\n    return a.astype({'f': 'float64', 'c': 'complex128'}.get(a.dtype.kind, a.dtype))\n\n"


def array_source(data: Array) -> str:
    is_complex = data.dtype.kind == "c"

    def number(value: object) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(number, value))}]"
        if not isinstance(value, str):
            return repr(value)
        if is_complex:
            return f"complex({value!r})"
        return f"float({value!r})"

    if data.dtype in (np.longdouble, np.clongdouble):
        with np.errstate(all="ignore"):
            data = data.astype(np.complex128 if is_complex else np.float64)
    if not data.size:
        return f'np.zeros({data.shape}, "{data.dtype}")'
    if data.size > 4 and codec.is_uniform(data):
        return f'np.full({data.shape}, {number(codec.plain_values(data.reshape(-1)[0]))}, "{data.dtype}")'
    cycle = codec.cycle_of(data)
    if cycle is not None:
        return f"np.resize({array_source(cycle)}, {data.shape})"
    if data.size > codec.PACKED_FROM:
        raw = f'__import__("base64").b64decode("{codec.packed(data)}")'
        return f'np.frombuffer({raw}, "{data.dtype}").reshape({data.shape})'
    return f'np.array({number(codec.plain_values(data))}, "{data.dtype}")'


def call_lines(job: Job, case: Case, side: Target) -> list[str]:
    """Lines that define `call`, the inputs as arrays, and `arguments`. The job must be of one step."""
    return [*_function_lines(job, side), *_argument_lines(job, case)]


def _function_lines(job: Job, side: Target) -> list[str]:
    (step,) = job.steps
    lines = [step.source, ""]
    if side.hooks.compile:
        lines.append("call = converted(compile_hook, call)")
    elif side.mode.exports:
        lines.append(f"call = exported(call, {side.mode_name!r})")
    elif side.compiles:
        lines.append(f"call = {_compiling(job, side)}")
    return lines


def _compiling(job: Job, side: Target) -> str:
    if not defines(adapter_path(side.spec), "torch_compiled"):
        return f"compiled(call, {side.mode_name!r})"
    compiled = f"torch_compiled(call, {side.mode_name!r})"
    return f"training({compiled}, {job.wrt_positions})" if job.wrt else compiled


def _argument_lines(job: Job, case: Case) -> list[str]:
    lines = []
    arguments = []
    for name, tensor in case.tensors.items():
        lines.append(f"{name} = {array_source(tensor.data)}")
        if name in job.tensors:
            arguments.append(_tensor_source(name, tensor))
    if has_builder(job.steps[0].source):
        lines.append(f"{BUILDER}({', '.join(arguments)})")
    if job.seed:
        lines.append(f"seed({job.seed})")
    if job.aliasing:
        lines.append(f"make_arguments = lambda: [{', '.join(arguments)}]")
    lines.append(f"arguments = [{', '.join(arguments)}]")
    if job.directions:
        along = [f'tensor({array_source(each.data)}, "{each.dtype}")' for each in job.directions]
        lines.append(f"directions = [{', '.join(along)}]")
    return lines


def _tensor_source(name: str, tensor: Tensor) -> str:
    plain = f'tensor({name}.copy(), "{tensor.dtype}")'
    if not tensor.view:
        return plain
    if tensor.view == views.ANY:
        return f"strided({plain})"
    strides, offset = views.geometry(tensor.view, tensor.data)
    return f'viewed(adapter, {name}, "{tensor.dtype}", strides={strides}, offset={offset})'


def _derivative_source(job: Job, fault: Fault) -> str:
    """An expression for the gradients, or for the derivative that the fault is in."""
    wrt = job.wrt_positions
    if not job.cotangent and not job.derivative:
        return f"vjp(call, arguments, {wrt})"
    weigh = f"weighing(adapter, {'uniform_' * (job.cotangent == 'expanded')}cotangent)"
    if fault.check in ("tangent", "second_order"):
        return f"differentiated(adapter, {job.derivative!r}, call, arguments, {wrt}, {weigh}, directions)"
    return f"pullback(call, arguments, {wrt}, weigh, again='')"


def _cotangent_lines(job: Job) -> list[str]:
    """Lines that define `weigh`, which keeps each cotangent in `cotangents` beside its values."""
    weights = "uniform_cotangent" if job.cotangent == "expanded" else "cotangent"
    view = job.cotangent.removeprefix("contiguous")
    return [
        "cotangents = []",
        "def weigh(output):",
        f"    values, dtype = to_numpy(weighing(adapter, {weights})(output))",
        f"    cotangents.append((values.copy(), viewed(adapter, values, dtype, *geometry({view!r}, values))))",
        "    return cotangents[-1][1]",
    ]


def run_lines(job: Job, fault: Fault) -> str:
    """Code that leaves the outputs or gradients in `results`, as arrays, and their dtypes in `dtypes`."""
    run = "flatten(call(*arguments))"
    before = []
    if fault.check in DERIVATIVES.values() or (fault.check == "mutation" and job.wrt):
        run = _derivative_source(job, fault)
        if run.startswith("pullback"):
            before = _cotangent_lines(job)
        if fault.check == "mutation" or job.derivative:
            size = 0 if fault.observed is None else fault.observed.size
            run = f"[np.zeros({size}) if each is None else each for each in {run}]"
        elif fault.symptom == "missing" or fault.verdict == "disagree":
            run = f"[np.zeros(arguments[n].shape) if g is None else g for n, g in zip({job.wrt_positions}, {run})]"
    read = "to_numpy(each) if is_tensor(each) else (np.asarray(each), np.asarray(each).dtype.name)"
    code = "\n".join([*before, f"results, dtypes = zip(*[{read} for each in {run}])"])
    if fault.verdict == "timeout":
        return f"import faulthandler\nfaulthandler.dump_traceback_later({_HANG_SECONDS}, exit=True)\n{code}"
    return code


def _side_source(op: Operator, case: Case, side: Target, fault: Fault, ending: str) -> str:
    job = make_job(case, op, side)
    lines = []
    if job.after and case.after:
        lines.append("# The fault needs the state that this earlier call leaves behind.")
        lines += call_lines(job.after, case.after, side)
        lines += ["try:\n    call(*arguments)\nexcept Exception:\n    pass", ""]
    # A runner converts a function once for each layout, and what it was converted on may be the state.
    if not (side.hooks.compile and case.after and case.after.layout == case.layout):
        lines += _function_lines(job, side)
    lines += _argument_lines(job, case)
    body = run_lines(job, fault)
    if case.outside:
        body = f"try:\n{textwrap.indent(body, '    ')}\nexcept Exception as error:\n"
        body += '    print("rejected, as it should be:", error)\n    sys.exit(0)'
    lines.append(body)
    if op.observe and fault.check == "value" and not case.outside and fault.symptom != "tie":
        lines = [_WIDE, *lines, *_observe_lines(case, op.observe.text)]
    lines.append(ending)
    if fault.repeats:
        attempt = textwrap.indent("\n".join(lines), " " * 8)
        again = "    except SystemExit as end:\n        if end.code:\n            raise"
        lines = ["# The fault comes and goes.", f"for _ in range({fault.repeats}):\n    try:\n{attempt}\n{again}"]
    return standalone(lines, side, job.imports)


def _observe_lines(case: Case, observe: str) -> list[str]:
    """Lines that put what the operator's `observe` makes of the outputs in their place."""
    lines = []
    for name, value in case.program.nodes[0].options.items():
        lines.append(f"{name} = {literal(value)}")
    for name in case.tensors:
        lines.append(f"{name} = wide({name})")
    lines.append("out = wide(results[0]) if len(results) == 1 else [wide(each) for each in results]")
    lines.append(f"results = flatten({observe})")
    return lines


def standalone(lines: list[str], side: Target, modules: Sequence[str], parts: Sequence[Path] = ()) -> str:
    """The lines, after the environment, imports and definitions that they need, of the adapter and of `parts`."""
    prelude = "\n".join(Path(each).read_text("utf-8") for each in modules if is_prelude(each))
    further = [Path(calling.__file__).with_stem(name) for name in _OWN_IMPORT.findall(prelude)]
    if prelude:
        lines = [_OWN_IMPORT.sub("", prelude), *lines]
    modules = [each for each in modules if not is_prelude(each)]
    code = "\n".join([*setup_lines(side), *lines])
    if "(adapter, " in code or "shield(adapter)" in code:
        code = f"adapter = sys.modules[__name__]\n{code}"
    env = {name: value for name, value in target_env(side).items() if not name.startswith("PYTHON")}
    head = [f"os.environ.update({env!r})"]
    paths = dict(side.env).get("PYTHONPATH")
    if paths:
        head.append(f"sys.path += {paths!r}.split(os.pathsep)")
    if modules:
        head.append("sys.path.append(os.getcwd())")
    for module in modules:
        head.append(f"import {module}")
    head.append(excerpt(adapter_path(side.spec), code, further=[*further, *parts]))
    return "\n".join(head) + f"\n\n\n{code}"


def element_check(fault: Fault, expected: str) -> list[str]:
    assert fault.allowed is not None
    assert fault.observed is not None
    positions = fault.positions[:CHECKED_ELEMENTS]
    with np.errstate(over="ignore"):  # A budget in extended precision can pass the range of float64.
        allowed = np.broadcast_to(fault.allowed, fault.observed.shape).reshape(-1)[positions].astype(float)
    rounded = "got.dtype"
    if fault.expected is not None and np.iscomplexobj(fault.expected) and not np.iscomplexobj(fault.observed):
        rounded = "np.result_type(got, np.complex64)"  # A real dtype would drop what the result lacks.
    return [
        f"at = {positions.tolist()}",
        f"got = np.ravel(results[{fault.output}])[at]",
        f"expected = {expected}",
        f"allowed = np.array({literal([float(f'{each:.6g}') for each in allowed])})",
        'print("at", at, "got", got.tolist(), "expected", expected.tolist())',
        "right = (got == expected) | ((got != got) & (expected != expected))",
        'if got.dtype.kind in "fc":',
        '    with np.errstate(all="ignore"):',
        f"        right |= (abs(got - expected) <= allowed) | (np.isinf(got) & (got == expected.astype({rounded})))",
        'sys.exit(0 if right.all() else "wrong")',
    ]


def _mutation_check(job: Job, fault: Fault) -> list[str]:
    pairs = [f"({name}, arguments[{number}])" for number, name in enumerate(job.tensors) if name in job.kept]
    watched = "cotangents" if fault.symptom == "cotangent" else f"[{', '.join(pairs)}]"
    return [
        f"for before, after in {watched}:",
        "    if not np.array_equal(before, to_numpy(after)[0], equal_nan=True):",
        '        sys.exit(f"{before} has become {to_numpy(after)[0]}")',
    ]


def _check(op: Operator, case: Case, fault: Fault) -> list[str]:
    """Lines that end the script with the right status. An exception or a crash does that by itself."""
    shapes = "shapes = [list(np.shape(each)) for each in results]"
    if fault.check == "mutation":
        return _mutation_check(make_job(case, op, fault.side), fault)
    if (fault.check, fault.symptom) == ("alias", "gradient"):
        backward = f"gradients_of(adapter, call, {make_job(case, op, fault.side).wrt_positions})"
        shared = f"shared = shared_memory(adapter, {backward}, make_arguments)"
        return [shared, 'sys.exit("the gradients of two calls share their memory" if -1 in shared else 0)']
    if fault.check == "alias":
        names = [*case.tensors, "an earlier result"]
        shared = f"shared = [{names}[n] for n in shared_memory(adapter, call, make_arguments)]"
        return [shared, 'sys.exit(f"the result shares its memory with {shared}" if shared else 0)']
    if fault.symptom == "layout" and fault.check != "gradient":
        right = fault.detail.rpartition("not ")[2]
        return [shapes, f'sys.exit(0 if shapes[{fault.output}] == {right} else f"the shapes are {{shapes}}")']
    if fault.positions.size and fault.expected is not None:
        return element_check(fault, array_source(fault.expected.reshape(-1)[fault.positions[:CHECKED_ELEMENTS]]))
    if fault.symptom == "distribution" and fault.expected is not None and fault.allowed is not None:
        least, most = fault.allowed.tolist()
        share = f"share = np.mean(results[0] <= {array_source(fault.expected)})"
        return [share, f'sys.exit(0 if {least} <= share <= {most} else f"{{share:.1%}} are at or below the quantile")']
    if fault.symptom == "accepted":
        return [shapes, 'sys.exit(f"returned {shapes} for invalid input" if any(map(np.size, results)) else 0)']
    if fault.symptom == "layout":
        name = case.wrt[fault.output]
        right = f"({case.tensors[name].dtype!r}, {name}.shape)"
        got = f"(dtypes[{fault.output}], results[{fault.output}].shape)"
        return [f'sys.exit(0 if {got} == {right} else f"the gradient is {{{got}}}")']
    if fault.check in ("shape", "dtype") and op.reference and fault.verdict in ("defect", "disagree", "flaky"):
        outputs = Reference(op, case, op.reference).outputs
        if fault.check == "shape":
            right = str([list(each.shape) for each in outputs])
            return [shapes, f'sys.exit(0 if shapes == {right} else f"the shapes are {{shapes}}, not {right}")']
        allowed = allowed_dtypes(op, case, fault.side, fault.output, outputs[fault.output])
        got = f"dtypes[{fault.output}]"
        return [f'sys.exit(0 if {got} in {allowed} else f"the dtype is {{{got}}}, not {" or ".join(allowed)}")']
    return ['print("returned", results)']


_SAVE = "np.savez(sys.argv[2], *results, dtypes=dtypes)\nsys.exit(0)"
_RUN_SIDES = """
import subprocess
import tempfile

import numpy as np


def run(side, python):
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "results.npz")
        subprocess.run([python if os.path.exists(python) else sys.executable, __file__, side, path], check=True)
        with np.load(path) as saved:
            return [saved[name] for name in saved.files if name != "dtypes"], saved["dtypes"].tolist()

"""


def _interpreter(side: Target) -> str:
    """Empty for pytest's own, so that the script uses whichever runs it."""
    if side.python == sys.executable:
        return ""
    return side.python


def _two_sides(op: Operator, case: Case, fault: Fault, other: Target) -> str:
    """Some frameworks cannot share a process, so the script runs itself once for each side."""
    lines = []
    for name, side in (("source", other), ("target", fault.side)):
        lines += [
            f'if sys.argv[1:2] == ["{name}"]:',
            textwrap.indent(_side_source(op, case, side, fault, _SAVE), "    "),
        ]
    lines.append(_RUN_SIDES)
    lines.append(f'theirs, their_dtypes = run("source", {_interpreter(other)!r})')
    lines.append(f'results, dtypes = run("target", {_interpreter(fault.side)!r})')
    if fault.positions.size:
        return "\n".join(lines + element_check(fault, f"np.ravel(theirs[{fault.output}])[at]"))
    sides = "[(dtypes, [each.shape for each in results]), (their_dtypes, [each.shape for each in theirs])]"
    return "\n".join([*lines, f"sides = {sides}", 'sys.exit(0 if sides[0] == sides[1] else f"they differ: {sides}")'])


def script_for(op: Operator, case: Case, fault: Fault, title: str, other: Target | None = None) -> str:
    """With `other`, the script compares the faulty side with that one instead of with reference values."""
    if other:
        return headed(_two_sides(op, case, fault, other), title, fault)
    return headed(_side_source(op, case, fault.side, fault, "\n".join(_check(op, case, fault))), title, fault)


def headed(body: str, title: str, fault: Fault) -> str:
    notes = [title, fault.detail[:300], "This script exits non-zero while the fault is there."]
    head = ""
    for note in filter(None, notes):
        # A comment ends at any line break, so text from a mapping or a framework must hold none.
        printable = "".join(each if each.isprintable() else " " for each in note)
        head += f"# {printable}\n"
    return f"# -*- coding: utf-8 -*-\n{head}import os\nimport sys\n\n{body}\n"
