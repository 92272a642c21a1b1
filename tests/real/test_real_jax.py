"""JAX gets few layouts, and each check still sees a fault that is planted in it."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pytest_craft import promotion
from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.options import Options
from pytest_craft.engine.trial import Trial
from pytest_craft.program import dtypes
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target, parse_target
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.values import make_case

pytestmark = pytest.mark.frameworks

JAX = parse_target("jx")
PLANTED = """
import os
import time

import jax
import jax.numpy as jnp


def with_slope(slope):
    function = jax.custom_jvp(jnp.sin)
    function.defjvp(lambda primals, tangents: (jnp.sin(primals[0]), slope(primals[0]) * tangents[0]))
    return function


right = with_slope(jnp.cos)
wrong_slope = with_slope(lambda x: jnp.cos(x) * 1.01)
flat_slope = with_slope(lambda x: jax.lax.stop_gradient(jnp.cos(x)))
conjugate_slope = with_slope(lambda x: jnp.cos(x).conj())


def wrong_total(x):
    return wrong_slope(x).sum()


def short_sum(x):
    return x[..., :128].sum(-1)


def slow_to_build(x):
    end = time.process_time() + 1.5
    while time.process_time() < end:
        pass
    return jnp.sin(x)


def dying(x):
    os.abort()


def sign_of_subnormals(x):
    return jnp.where(x == 0, 7, jnp.sign(x))


def without_the_last(x):
    return jnp.argwhere(x)[:-1]


def result_types(pairs):
    numbers = {"bool": True, "int64": 1, "float64": 1.0, "complex128": 1j}
    return [jnp.result_type(first, numbers[second] if is_number else second).name for first, second, is_number in pairs]


def kernels_after_tidying():
    import craft_adapter

    jnp.sin(jnp.ones(3))
    craft_adapter._MOST_KERNELS, most = 0, craft_adapter._MOST_KERNELS
    client = jax.devices()[0].client
    before = len(client.live_executables())
    craft_adapter.tidy()
    craft_adapter._MOST_KERNELS = most
    return before, len(client.live_executables())
"""


@pytest.fixture(scope="module")
def runners(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jax")
    (folder / "planted.py").write_text(PLANTED)
    with Pool(RunnerOptions(paths=(str(folder),))) as pool:
        yield pool


def operator(function, reference="np.sin(x)", **constraint):
    entry = {"params": {"x": {"tensor": "float32", **constraint}}, "reference": reference, "imports": ["planted"]}
    return build_operator(entry | {"jx": f"planted.{function}(x)"}, function)


def check(runners, op, phases):
    options = Options.model_validate({"effort": "quick", "phases": phases, "shrink-time": 1})
    return check_operator(Engine(runners, options), op, Pair(JAX, JAX))


def test_every_derivative_is_judged(runners):
    result = check(runners, operator("right", tensor=["float32", "complex64"], finite=True), "edges,usage")
    assert result.outcome == "passed"
    assert all(result.judged[each]["judged"] for each in ("value", "gradient", "tangent", "second_order"))
    assert result.details["compiler"]["layouts"] < 20


@pytest.mark.parametrize(
    ("function", "dtype", "wrong"),
    [("wrong_slope", "float32", "gradient"), ("flat_slope", "float32", "second_order")],
)
def test_a_wrong_derivative_is_found(runners, function, dtype, wrong):
    result = check(runners, operator(function, tensor=dtype, range=[-3, 3]), "edges,usage")
    assert wrong in {each.check for each in result.findings}


def test_a_complex_gradient_is_that_of_the_other_frameworks(runners):
    op = operator("conjugate_slope", tensor=["float32", "complex64"], finite=True)
    result = check(runners, op, "edges,usage")
    assert [each.check for each in result.findings] == ["gradient"]


def test_a_fault_past_a_block_is_found(runners, run_script):
    result = check(runners, operator("short_sum", "x.sum(-1)", shape=["M", "N"]), "edges,sizes")
    assert result.findings
    assert run_script(result.findings[0], PYTHONPATH=runners.options.paths[0]).returncode == 1


def test_a_layout_that_kills_the_runner_is_not_passed_over(runners):
    op = operator("dying", shape=[2])
    assert {each.verdict for each in check(runners, op, "edges").findings} == {"crash"}


def verdicts(runners, op, values, gradient=False, **options):
    case = make_case(op, {"x": dtypes.make(np.array(values), "float32"), **options}, gradient)
    (result,) = Trial(op, Pair(JAX, JAX), runners).run([case])
    return {each.verdict for each in result.faults}


def test_a_subnormal_may_be_read_as_zero_and_as_nothing_else(runners, operators):
    assert verdicts(runners, operators["floor"], [-1e-40]) == {"convention"}
    assert verdicts(runners, operator("sign_of_subnormals", "np.sign(x)"), [-1e-40]) == {"defect"}


def test_a_shape_may_follow_from_a_subnormal_read_as_zero(runners, operators):
    assert verdicts(runners, operators["nonzero"], [1, -1e-40], as_tuple=False) == {"convention"}
    assert verdicts(runners, operator("without_the_last", "np.argwhere(x)"), [1, -1e-40]) == {"defect"}


def test_a_gradient_may_follow_from_a_subnormal_read_as_zero(runners, operators):
    assert verdicts(runners, operators["ptp"], [-1e-40, -1e-39], True, axis=0, keepdims=False) == {"convention"}
    assert "defect" in verdicts(runners, operator("wrong_total", "np.sin(x).sum()"), [1, 1e-40], True)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [("cholesky.scipy", {"gradient"}), ("cholesky", set()), ("cholesky_solve.one_triangle", set())],
)
def test_a_triangle_that_is_not_read_must_get_no_gradient(runners, operators, name, wrong):
    """jax.numpy.linalg.cholesky documents that it reads both, and shares its gradient between them."""
    op = operators[name]
    assert not op.examples
    options = Options.model_validate({"effort": "quick", "phases": "edges", "shrink-time": 1, "known": ["off"]})
    result = check_operator(Engine(runners, options), op, Pair(JAX, JAX))
    assert result.judged["gradient"]["judged"]
    assert {each.check for each in result.findings} == wrong


def test_building_a_kernel_is_not_taken_for_the_hang_that_was_expected(runners):
    with runners[JAX].impatient():
        assert verdicts(runners, operator("slow_to_build"), [1.0]) == set()


def test_a_hang_that_is_expected_under_a_quick_compiler_is_not_waited_out(runners, operators):
    op, side = operators["igamma"], parse_target("jx@jit")
    large = dtypes.make([1e19], "float64")
    with runners[side].impatient():
        (outcome,) = runners[side].run([make_job(make_case(op, {"a": large, "x": large}), op, side)])
    assert outcome.error == "no result after 8 s"


def test_the_rule_of_promotion_is_that_of_jax(runners):
    pairs = [(first, second, False) for first, second in itertools.product(dtypes.CLASSES["any"], repeat=2)]
    pairs += itertools.product(dtypes.CLASSES["any"], ["bool", "int64", "float64", "complex128"], [True])
    ours = []
    for first, second, is_number in pairs:
        weight = promotion.NUMBER if is_number else promotion.ZERO_D
        ours += promotion.by_lattice([promotion.Operand(first, promotion.TENSOR), promotion.Operand(second, weight)])
    assert ours == runners[JAX].request("planted:result_types", pairs)


def test_a_runner_lets_go_of_its_kernels(runners):
    before, after = runners[JAX].request("planted:kernels_after_tidying")
    assert after < before


def test_without_flax_its_bindings_are_unsupported(operators, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\n\n"
        "class Absent:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'flax':\n"
        "            raise ModuleNotFoundError(f'No module named {name!r}')\n\n"
        "sys.meta_path.insert(0, Absent())\n"
    )
    alone = Target("alone", "jx", env=(("PYTHONPATH", str(tmp_path)),))
    with Pool() as pool:
        engine = Engine(pool, Options.model_validate({"effort": "quick"}))
        result = check_operator(engine, operators["dropout1d"], Pair(parse_target("pt"), alone))
    assert result.outcome == "skipped"
    assert "flax" in result.message


@pytest.mark.second_env
def test_the_newest_release_runs_in_another_interpreter(pool, operators):
    folder = Path(os.environ.get("CRAFT_NEWEST_JAX", Path(__file__).parents[2] / ".venv-jax"))
    python = folder / "bin" / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "jax"], check=True)
        (folder / "ready").touch()
    newest = Target("newest", "jx", python=str(python))
    for pair in (Pair(JAX, newest), Pair(newest, newest.on("jit"))):
        result = check_operator(Engine(pool), operators["matmul"], pair)
        assert result.outcome == "passed"
        assert result.compared > 50
    assert result.versions["newest"]["numpy"].startswith("2.")
