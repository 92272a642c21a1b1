"""A user's function is compiled as it is written. Each check meets a planted fault, and right functions pass."""

from pathlib import Path

import pytest

from pytest_craft.engine.compiled.runs import Runs
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.model import tasks
from pytest_craft.sources.model_compile import CompileSource

pytestmark = pytest.mark.frameworks

HERE = Path(__file__).parent
SHARED = Path(__file__).parents[3] / "shared" / "faults" / "compiled" / "miscompiled.py"


@pytest.fixture
def check(pool, operators):
    def run(name, pair="pt:pt@compile", path=None, effort="default"):
        path = path or HERE / ("torch_functions.py" if pair.startswith("pt") else "other_functions.py")
        options = Options.model_validate({"model": [f"{path}:{name}"], "effort": effort})
        (task,) = tasks(options, 1)
        return task.result(Context(Engine(pool, options), operators), *parse_pairs([pair]))

    return run


@pytest.fixture
def dynamo_alone(monkeypatch):
    """The planted faults are in what Dynamo captures, so they need no C++ compiler and no trace."""
    compiled = Runs.compiled
    monkeypatch.setattr(Runs, "compiled", lambda self, scenario, stage="": compiled(self, scenario, "dynamo"))
    monkeypatch.setattr(CompileSource, "_check_trace", lambda self, pair: None)


@pytest.mark.usefixtures("dynamo_alone")
@pytest.mark.parametrize(
    ("name", "kind", "output", "condition"),
    [
        ("wrong_result", "value", "result[1]", ""),
        ("wrong_dtype", "dtype", "result", ""),
        ("wrong_rounding_of_a_half", "value", "result", ""),
        ("wrong_where_noise_cannot_go", "value", "result", ""),
        ("lost_write", "mutation", "cache after the call", ""),
        ("lost_state", "mutation", "steps after the call", ""),
        ("lost_copy", "alias", "", ""),
        ("wrong_gradient", "gradient", "gradient of weight", "when gradients are wanted"),
        ("wrong_complex_gradient", "gradient", "gradient of z", "when gradients are wanted"),
        ("wrong_at_the_second_call", "value", "result", "at the second call"),
        ("wrong_at_another_size", "value", "result", "at a later call, with 3 rows in place of 4"),
    ],
)
def test_a_planted_fault_is_blamed_on_the_compiler(check, name, kind, output, condition):
    result = check(name)
    (finding,) = result.findings
    assert (result.outcome, finding.blamed, finding.check, finding.output) == ("failed", ["pt@compile"], kind, output)
    assert finding.conditions[0].startswith(condition or "the first stage of the compiler that is wrong: Dynamo")


@pytest.mark.usefixtures("dynamo_alone")
@pytest.mark.parametrize("name", ["wrong_dtype", "lost_copy", "lost_state", "wrong_gradient", "wrong_module"])
def test_a_script_fails_with_the_fault_and_passes_without_the_compiler(check, run_script, name):
    (finding,) = check(name, effort="quick").findings
    finding.script = finding.script.replace("'inductor'", "'eager'")
    ended = run_script(finding)
    assert (ended.returncode, b"Traceback" in ended.stderr) == (1, False)
    if name == "wrong_module":
        assert finding.module["pt@compile"] == "1.0"
        assert run_script(finding, TORCHDYNAMO_DISABLE="1").returncode == 0


@pytest.mark.usefixtures("dynamo_alone")
@pytest.mark.parametrize(
    ("name", "outcome", "message"),
    [
        ("right_graph_break", "passed", ""),
        ("never_compiled", "skipped", "it compiled no part of the function"),
        ("unfit_inputs", "error", "failed on its example inputs: RuntimeError: mat1 and mat2"),
    ],
)
def test_only_a_function_that_was_compiled_passes(check, name, outcome, message):
    result = check(name)
    assert (result.outcome, result.findings) == (outcome, [])
    assert message in result.message


@pytest.mark.parametrize(
    ("name", "pair", "outcome", "message"),
    [
        ("right_cancellation", "pt:pt@compile", "passed", ""),
        ("right_half", "pt:pt@compile", "passed", ""),
        ("random_function", "pt:pt@compile", "skipped", "it is random"),
        ("tf_half_and_branch", "tf:tf@xla", "passed", ""),
        ("tf_network", "tf:tf@graph", "passed", ""),
        ("tf_other_signs", "tf:tf@xla", "skipped", "tf.linalg.svd has several right answers"),
        ("tf_refused", "tf:tf@graph", "skipped", "does not support it: AttributeError: 'SymbolicTensor' object has no"),
        ("pd_network", "pd:pd@static", "passed", ""),
        ("ms_network", "ms:ms@graph", "passed", ""),
        ("ms_function", "ms:ms@graph", "passed", ""),
    ],
)
def test_what_a_compiler_may_change_is_no_finding(check, name, pair, outcome, message):
    result = check(name, pair, effort="quick")
    assert (result.outcome, result.findings) == (outcome, [])
    assert message in result.message
    if outcome == "passed":
        assert (result.judged["gradient"]["judged"], result.details["model"]["compared"] > 0) == (1, True)


@pytest.mark.parametrize(
    ("name", "pair", "kind"),
    [
        ("tf_lost_update", "tf:tf@graph", "mutation"),
        ("tf_wrong_gradient", "tf:tf@xla", "gradient"),
        ("pd_wrong_result", "pd:pd@static", "value"),
        ("ms_wrong_result", "ms:ms@graph", "value"),
    ],
)
def test_the_other_compilers_faults_are_found(check, name, pair, kind):
    (finding,) = check(name, pair).findings
    assert (finding.blamed, finding.check) == ([pair.partition(":")[2]], kind)


def test_a_function_that_is_compiled_already_keeps_its_options(check, monkeypatch):
    monkeypatch.setattr(CompileSource, "_check_trace", lambda self, pair: None)
    (finding,) = check("compiled_with_own_options", effort="quick").findings
    assert (finding.blamed, finding.off_by) == (["pt@compile"], pytest.approx(1))


@pytest.mark.skipif(not SHARED.exists(), reason="the folder of real miscompiled functions is not beside the checkout")
@pytest.mark.parametrize(
    ("name", "pair"),
    [
        ("shift", "pt:pt@compile"),
        ("overhanging_window", "pt:pt@compile"),
        ("argmin_of_relu", "tf:tf@graph"),
        ("stale_view", "pd:pd@static"),
    ],
)
def test_a_real_miscompilation_fails_with_a_script_that_shows_it(check, run_script, name, pair):
    result = check(name, pair, SHARED, "quick")
    assert result.outcome == "failed"
    assert {tuple(each.blamed) for each in result.findings} == {(pair.partition(":")[2],)}
    assert not any(each.endswith("Dynamo") for each in result.findings[0].conditions)
    ended = run_script(result.findings[0])
    assert (ended.returncode, ended.stderr.splitlines()[-1]) == (1, b"wrong")


def test_a_flax_model_is_compiled_with_its_weights(check):
    result = check("jx_network", "jx:jx@jit")
    assert (result.outcome, result.judged["gradient"]["judged"]) == ("passed", 1)
    assert "  gradients compared with eager mode: 3" in result.lines


def test_a_wrong_gradient_inside_a_tree_of_parameters_is_found_under_jit(check, run_script):
    (finding,) = check("jx_wrong_gradient", "jx:jx@jit").findings
    assert (finding.blamed, finding.output) == (["jx@jit"], "gradient of params.w")
    ended = run_script(finding)
    assert (ended.returncode, ended.stderr.splitlines()[-1]) == (1, b"wrong")


def test_a_jax_model_is_not_traced_for_another_framework(check):
    result = check("jx_network", "jx:pt")
    assert (result.outcome, result.message) == ("skipped", "models are not traced in jx")
