"""Operators and programs under `pt@onnx` and `pt@export`."""

import importlib.util
from functools import partial

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.commands import doctor
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult, make_finding
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.origin import add_origin, call_at_stage
from pytest_craft.engine.programs.examiner import ProgramExaminer
from pytest_craft.engine.search import Batch, Search
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.runner.target import Pair, parse_pairs, parse_target
from pytest_craft.sources.operators import check_operator

pytestmark = pytest.mark.frameworks

ONNX, EXPORT = parse_target("pt@onnx"), parse_target("pt@export")
BRIEF = Options.model_validate({"shrink-time": "1"})


def negate(binding="-x"):
    entry = {"params": {"x": {"tensor": "float32"}}, "reference": "np.negative(x)", "pt": binding}
    return build_operator(entry, "negate", imports=("export_faults",))


def vectors(*lengths, start=1):
    return [Case.call("negate", {"x": dtypes.make(np.arange(start, start + n), "float32")}) for n in lengths]


def alone(op, side, pool):
    return Trial(op, Pair(side, side), pool)


@pytest.fixture
def switch(pool):
    """Calls a function of export_faults.py in a runner that no other test gets."""
    yield lambda side, name, *arguments: pool[side].request(f"export_faults:{name}", *arguments)
    for side in (ONNX, EXPORT):
        pool[side].replace()


@pytest.mark.parametrize(
    ("name", "severity", "symptom"),
    [
        ("atan2", "high", "wrong"),
        ("logaddexp", "high", "inf"),
        ("log1p", "medium", "wrong"),
        ("avg_pool3d", "high", "wrong"),
    ],
)
def test_a_wrong_export_is_found_from_generated_inputs(pool, operators, name, severity, symptom):
    result = check_operator(Engine(pool, BRIEF), operators[name], *parse_pairs(["pt:pt@onnx"]))
    assert result.outcome == "failed"
    found = {(each.side, each.severity, each.symptom, each.origin) for each in result.findings}
    assert ("pt@onnx", severity, symptom, "exporter") in found
    assert "gradient" not in result.judged


def test_the_shipped_findings_cover_a_wrong_export_and_its_script_shows_it(pool, operators, run_script):
    engine = Engine(pool, known=load_known(["builtin"]))
    result = check_operator(engine, operators["atan2"], *parse_pairs(["pt:pt@onnx"]))
    assert result.outcome == "xfailed"
    done = run_script(result.findings[0])
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, b"wrong")


@pytest.mark.parametrize("pair", ["pt:pt@onnx", "pt:pt@export"])
def test_a_layer_is_exported_and_passes(pool, operators, pair):
    result = check_operator(Engine(pool), operators["linear.layer"], *parse_pairs([pair]))
    assert (result.outcome, result.compared > 100) == ("passed", True)


def test_an_operator_with_no_translation_is_skipped_as_unsupported(pool, operators):
    result = check_operator(Engine(pool), operators["erfinv"], *parse_pairs(["pt:pt@onnx"]))
    assert result.outcome == "skipped"
    assert "No ONNX function found" in result.message


@pytest.mark.parametrize("dtype", ["bfloat16", "complex64", "bool"])
def test_a_dtype_that_numpy_or_onnx_lacks_comes_back_whole(pool, operators, dtype):
    x = dtypes.make(np.array([[1.5, 0], [-2, 4]]) * (1 + 1j if "complex" in dtype else 1), dtype)
    (result,) = alone(operators["clone"], ONNX, pool).run([Case.call("clone", {"x": x})])
    (output,) = result.outcomes[ONNX].outputs
    assert (output.dtype, output.data.tolist()) == (dtype, x.data.tolist())


def test_many_shapes_and_values_take_one_export(pool, switch):
    switch(ONNX, "count_exports")
    trial = alone(negate(), ONNX, pool)
    results = trial.run(vectors(*range(1, 11))) + trial.run(vectors(*range(1, 11), start=5))
    assert all(each.compared and not each.faults for each in results)
    assert switch(ONNX, "exports") == 1


@pytest.mark.parametrize(
    ("side", "trouble", "verdict"),
    [
        (ONNX, "no translation", "unsupported"),
        (ONNX, "no kernel", "unsupported"),
        (ONNX, "no decomposition", "unsupported"),
        (ONNX, "exception", "unsupported"),
        (ONNX, "crash", "crash"),
        (ONNX, "wrong", "defect"),
        (EXPORT, "wrong", "defect"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_trouble_of_one_case_is_not_its_neighbours(pool, side, trouble, verdict):
    trial = Trial(negate(f"export_faults.negate_but(x, 3, {trouble!r})"), Pair(side.eager, side), pool)
    results = trial.run(vectors(1, 2, 3, 4))
    assert [[fault.verdict for fault in each.faults] for each in results] == [[], [], [verdict], []]
    assert [each.compared for each in results] == [True, True, verdict == "defect", True]


@pytest.mark.parametrize("lengths", [(2,), (2, 3)])
@pytest.mark.parametrize("side", [ONNX, EXPORT], ids=lambda side: side.name)
def test_the_result_is_the_graphs_and_a_bypass_is_an_error(pool, switch, side, lengths):
    results = alone(negate("export_faults.negate_once_exported(x)"), side, pool).run(vectors(*lengths))
    assert all(each.compared and not each.faults for each in results)
    switch(side, "bypass_the_exporter")
    with pytest.raises(RunnerError, match="did not run as asked"):
        alone(negate(), side, pool).run(vectors(*lengths))


@pytest.mark.parametrize(
    ("side", "binding", "planted", "origin"),
    [
        (ONNX, "-x", ("spoil_the_runtime", False), "runtime"),
        (ONNX, "-x", ("spoil_the_runtime", True), "runtime optimisation"),
        (ONNX, "-x", ("spoil_the_optimiser",), "exporter optimisation"),
        (ONNX, "-x", ("spoil_the_runtime_and_lose_the_evaluator",), "unknown"),
        (ONNX, "export_faults.negate_but(x, 2, 'wrong')", (), "exporter"),
        (ONNX, "torch.abs(x)", (), "framework"),
        (EXPORT, "export_faults.negate_but(x, 2, 'wrong')", (), "decomposition"),
        (EXPORT, "torch.abs(x)", (), "framework"),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_a_finding_says_who_is_at_fault(pool, switch, side, binding, planted, origin):
    if planted:
        switch(side, *planted)
    trial = alone(negate(binding), side, pool)
    (result,) = trial.run(vectors(2))
    (fault,) = result.faults
    finding = make_finding("item", trial, result, fault)
    add_origin(finding, fault, partial(call_at_stage, trial, result.case, fault))
    assert finding.origin == origin
    assert finding.detail.partition(".")[0] in finding.script


def test_a_fault_that_eager_has_too_is_held_against_it_alone(pool):
    options = Options.model_validate({"shrink-time": "0.1", "effort": "quick"})
    result = check_operator(Engine(pool, options), negate("-x.clamp(max=2)"), *parse_pairs(["pt:pt@export"]))
    assert {each.side for each in result.findings} == {"pt"}


def test_a_graph_that_the_standard_forbids_is_the_exporters_error(pool, operators):
    trial = Trial(operators["squeeze"], Pair(ONNX.eager, ONNX), pool)
    (result,) = trial.run([Case.call("squeeze", {"x": dtypes.make([1, 2], "float32"), "axis": 0})])
    (fault,) = result.faults
    finding = make_finding("item", trial, result, fault)
    add_origin(finding, fault, partial(call_at_stage, trial, result.case, fault))
    assert (finding.verdict, finding.origin) == ("error", "invalid graph")


def test_a_wrong_node_of_a_program_is_blamed_and_no_gradient_is_asked(pool, operators):
    nodes = (
        Node("relu", {"x": "x"}, {}, "a"),
        Node("atan2", {"y": "a", "x": "x"}, {}, "b"),
        Node("neg", {"x": "b"}, {}, "c"),
    )
    case = Case(Program(nodes), {"x": dtypes.make([2, -1], "float32")}, wrt=("x",))
    search = Search(Context(Engine(pool, BRIEF), operators), *parse_pairs(["pt:pt@onnx"]), ItemResult("", "", "", ""))
    examiner = ProgramExaminer(search)
    (checked,) = examiner.examine(Batch([case]))
    assert [(each.operator, each.origin) for each in examiner.findings_of(checked)] == [("atan2", "exporter")]
    assert list(search.result.judged) == ["value"]


def test_a_missing_extra_is_named(pool, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "onnxscript" else find(name))
    advice = 'pt@onnx needs onnxscript. From a clone of pytest-craft, run: pip install ".[onnx]"'
    with pytest.raises(UsageError) as error:
        parse_pairs(["pt:pt@onnx"])
    assert str(error.value) == advice
    lines, works = doctor._examine(pool, parse_target("pt"))
    assert (advice in lines, works) == (True, True)
