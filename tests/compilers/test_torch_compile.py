"""Operators' items under `pt@compile`."""

from pathlib import Path

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.finding import make_finding
from pytest_craft.engine.options import Options
from pytest_craft.engine.trial import Trial
from pytest_craft.oracle.verdict import Fault
from pytest_craft.program import dtypes
from pytest_craft.program.case import Case
from pytest_craft.report.summary import summary_lines
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.target import Pair, parse_target
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.edges import probes
from pytest_craft.strategies.values import make_case

pytestmark = pytest.mark.frameworks

COMPILE = parse_target("pt@compile")
PAIR = Pair(COMPILE.eager, COMPILE)
QUICK = Options.model_validate({"effort": "quick", "shrink-time": "1", "phases": "edges"})


def negate(binding):
    entry = {"params": {"x": {"tensor": "float32"}}, "reference": "np.negative(x)", "grad": False, "pt": binding}
    return build_operator(entry, "negate", imports=("inductor_faults",))


def ordinary(result):
    (finding,) = [each for each in result.findings if each.severity == "high"][:1]
    return finding


def test_kernels_share_one_build_and_a_bad_one_spoils_no_other(pool):
    good = ["out[0] = 1;", 'throw std::runtime_error("out of range");', "out[0] = 3;"]
    build = "inductor_faults:build_together"
    assert pool[COMPILE].request(build, good) == [[1, "out of range", 3], 1]
    (first, bad, last), builds = pool[COMPILE].request(build, [good[0], "out[0] = missing;", good[2]])
    assert (first, last, builds) == (1, 3, 2)
    assert bad.startswith("CppCompileError: ")
    assert "missing" in bad


def test_a_kernel_raises_the_same_alone_and_among_others(pool):
    op = negate("x[(x + 5).long()]")
    jobs = [make_job(Case.call("negate", {"x": dtypes.make(np.ones(n), "float32")}), op, COMPILE) for n in (2, 3)]
    pool[COMPILE].replace()
    (alone,) = pool[COMPILE].run(jobs[:1])
    pool[COMPILE].replace()
    assert pool[COMPILE].run(jobs)[0].error == alone.error
    assert "index out of bounds" in alone.error


@pytest.mark.parametrize(
    ("name", "verdict", "origin"),
    [("captured", "defect", "dynamo"), ("lowered", "defect", "inductor"), ("crashing", "error", "inductor")],
)
def test_a_finding_names_the_first_wrong_stage(pool, name, verdict, origin):
    op = negate(f"inductor_faults.{name}(x)")
    op = op.model_copy(update={"examples": [{"x": {"dtype": "float32", "values": [2.0]}}]})
    finding = ordinary(check_operator(Engine(pool, QUICK.model_copy(update={"phases": ("examples",)})), op, PAIR))
    assert (finding.verdict, finding.blamed, finding.origin) == (verdict, ["pt@compile"], origin)


def test_the_front_end_finds_a_fault_in_a_layout_that_the_whole_compiler_was_not_given(pool, run_script):
    op = negate("inductor_faults.decomposed(x)")
    options = QUICK.model_copy(update={"effort": "default"})
    one_layout = op.model_copy(update={"form_of": "neg"})
    result = check_operator(Engine(pool, options), one_layout, PAIR)
    finding = ordinary(result)
    assert (finding.origin, finding.found_after > 1) == ("front", True)
    assert result.details["compiler"]["layouts"] > 1
    assert any(line.startswith("screened by the compiler's front end") for line in summary_lines([result]))
    done = run_script(finding, PYTHONPATH=str(Path(__file__).parent))
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, b"wrong")


def test_a_fault_that_needs_another_function_of_its_batch_is_reported_with_that(pool):
    examples = [{"x": {"dtype": "float32", "values": [2.0] * length}} for length in (1, 3, 2)]
    op = negate("inductor_faults.wrong_after_a_neighbour(x)").model_copy(update={"examples": examples})
    finding = ordinary(check_operator(Engine(pool, QUICK.model_copy(update={"phases": ("examples",)})), op, PAIR))
    assert finding.blamed == ["pt@compile"]
    assert len(finding.case["after"]["tensors"]["x"]["values"]) == 3


def test_a_graph_break_is_a_refusal(pool, operators):
    result = check_operator(Engine(pool, QUICK), operators["equal"], PAIR)
    assert (result.outcome, result.findings) == ("skipped", [])
    assert "GraphBreakError" in result.message


def test_an_outcome_says_whether_generated_code_ran(pool):
    case = Case.call("negate", {"x": dtypes.make(np.eye(3), "float32")})
    jobs = [make_job(case, negate(binding), COMPILE) for binding in ("-x", "torch.cumsum(x, 0)")]
    assert [each.generated for each in pool[COMPILE].run(jobs)] == [True, False]


def test_a_layer_is_built_outside_the_compiled_function(pool, operators, run_script):
    op = operators["prelu.layer"]
    trial = Trial(op, PAIR, pool)
    (result,) = trial.run([make_case(op, probes(op, "float32")[0].args, gradients=True)])
    assert (result.compared, result.has_gradients, result.faults) == (True, True, [])
    assert result.outcomes[COMPILE].generated
    done = run_script(make_finding("item", trial, result, Fault("error", COMPILE, "gradient")))
    assert done.returncode == 0, done.stderr


def test_a_graph_that_was_compiled_ahead_has_its_first_call_still_to_come(pool):
    """PyTorch runs that call under a dispatch mode, and a fault may show there alone."""
    op = negate("inductor_faults.modes_in_force(x)")
    job = make_job(Case.call("negate", {"x": dtypes.make(np.ones(2), "float32")}), op, COMPILE)
    runner = pool[COMPILE]
    runner.replace()
    as_in_a_script = [each.outputs[0].data.tolist() for each in runner.run([job, job])]
    assert as_in_a_script == [[1, 1], [0, 0]]
    runner.replace()
    runner.run([make_job(Case.call("negate", {"x": dtypes.make(np.ones(2), "float32")}), negate("x"), COMPILE)])
    assert [each.outputs[0].data.tolist() for each in runner.run([job, job])] == as_in_a_script
