"""The real frameworks at their tested versions: known faults are found from scratch, and rounding raises no alarm."""

import json
import sys

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.known import load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.trial import Trial
from pytest_craft.program import codec, dtypes
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.values import make_case

pytestmark = pytest.mark.frameworks


def new_findings(pool, op, pair):
    return check_operator(Engine(pool, Options(phases=("edges", "random"))), op, *parse_pairs([pair])).findings


def sizes(finding):
    return [each.data.size for each in codec.decode_case(finding.case).tensors.values()]


def test_paddle_clips_log_softmax(pool, operators, run_script):
    found = new_findings(pool, operators["log_softmax"], "pt:pd")
    finding = next(each for each in found if each.severity == "high" and each.check == "value")
    assert (finding.verdict, finding.blamed, sizes(finding)) == ("defect", ["pd"], [2])
    assert -64 in np.ravel(finding.values["pd"])
    assert run_script(finding).stderr.strip().endswith(b"wrong")


def test_paddle_dies_of_the_least_integer_modulo_minus_one(pool, operators, run_script):
    finding = next(each for each in new_findings(pool, operators["remainder"], "pt:pd") if each.verdict == "crash")
    assert (finding.blamed, finding.symptom, finding.dtype, sizes(finding)) == (["pd"], "SIGFPE", "int32", [1, 1])
    assert [np.ravel(each["values"]).tolist() for each in finding.case["tensors"].values()] == [[-(2**31)], [-1]]
    assert run_script(finding).returncode != 0


def test_a_float64_result_without_input_tensors_is_shown_with_all_its_digits(pool, operators):
    finding = next(each for each in new_findings(pool, operators["fftfreq"], "pt:ms") if each.check == "value")
    assert finding.values["ms"] != finding.values["reference"]


def test_a_fault_on_a_masked_row_is_not_folded_into_one_on_plus_infinity(pool, operators):
    found = [each for each in new_findings(pool, operators["logsumexp"], "pt:pd") if each.blamed == ["pd"]]
    inputs = [np.ravel(each.case["tensors"]["x"]["values"]).tolist() for each in found]
    assert ["inf"] in inputs
    assert ["-inf"] in inputs


def test_shipped_findings_turn_those_into_xfails(pool, operators):
    engine = Engine(pool, known=load_known(["builtin"]))
    for name in ("log_softmax", "remainder"):
        assert check_operator(engine, operators[name], *parse_pairs(["pt:pd"])).outcome == "xfailed"


def ill_conditioned(rng, digits):
    left, right = (np.linalg.qr(rng.standard_normal((32, 32)))[0] for _ in range(2))
    return left * np.logspace(0, -digits, 32) @ right


HARD = {
    "sum": (
        {
            "reference": "np.sum(a, 0)",
            "pt": "a.sum(0)",
            "tf": "tf.reduce_sum(a, 0)",
            "pd": "a.sum(0)",
            "ms": "a.sum(0)",
        },
        lambda rng, n: {"a": [0.1, 100, 0][n] + [0, 1, 100][n] * rng.standard_normal((100_000, 2))},
    ),
    "matmul": (
        {"reference": "a @ b", "pt": "a @ b", "tf": "a @ b", "pd": "a @ b", "ms": "a @ b"},
        lambda rng, n: {"a": 10**n * rng.standard_normal((64, 4096)) + n, "b": rng.standard_normal((4096, 64))},
    ),
    "solve": (
        {"reference": "np.linalg.solve(a, b)", "accuracy": "normwise", "pt": "torch.linalg.solve(a, b)"}
        | {"tf": "tf.linalg.solve(a, b)", "pd": "paddle.linalg.solve(a, b)", "ms": "mindspore.ops.matrix_solve(a, b)"},
        lambda rng, n: {"a": ill_conditioned(rng, 3 + n), "b": rng.standard_normal((32, 2))},
    ),
}


@pytest.mark.parametrize("pair", ["pt:tf", "pd:ms"])
@pytest.mark.parametrize("name", HARD)
def test_rounding_raises_no_alarm(pool, name, pair):
    entry, draw = HARD[name]
    arrays = [draw(np.random.default_rng(number), number) for number in range(3)]
    op = build_operator({"params": {key: {"tensor": "float32"} for key in arrays[0]}, **entry}, name)
    cases = [make_case(op, {key: dtypes.make(data, "float32") for key, data in each.items()}) for each in arrays]
    results = Trial(op, *parse_pairs([pair]), pool).run(cases)
    assert [(each.compared, each.faults) for each in results] == [(True, [])] * 3


def test_a_wrong_mapping_of_real_apis_is_caught(pool):
    entry = {"params": {"x": {"tensor": "float32", "range": [0.5, 9]}}, "reference": "np.log2(x)"}
    op = build_operator(entry | {"pt": "torch.log2(x)", "tf": "tf.math.log(x)"}, "log2")
    assert {tuple(each.blamed) for each in new_findings(pool, op, "pt:tf")} == {("tf",)}


def test_every_direction_runs_in_an_empty_folder(pytester):
    result = pytester.runpytest_subprocess("--craft-pair=all", "--craft-op=matmul,conv2d,sort", "--craft-report=out")
    report = json.loads((pytester.path / "out" / "report.json").read_text())
    assert (result.ret, len(report["items"])) == (0, 3 * 20)
    assert all(item["compared"] > 50 for item in report["items"])
    assert sum(item["valid"] for item in report["items"]) >= 0.97 * sum(item["cases"] for item in report["items"])


def test_the_public_function(pytester):
    script = pytester.makepyfile("""
        import numpy as np, pytest_craft
        pytest_craft.assert_equivalent("log_softmax", "pt:pd", x=np.float32([0, -7]), axis=0)
        print("the first agrees")
        pytest_craft.assert_equivalent("log_softmax", "pt:pd", x=np.float32([0, -70]), axis=0)
    """)
    result = pytester.runpython(script)
    assert result.outlines == ["the first agrees"]
    assert "  pd          [0, -64]   <- wrong at [1], off by 6" in result.errlines


def test_doctor_runs_each_framework(pytester):
    result = pytester.run(sys.executable, "-m", "pytest_craft", "doctor")
    assert result.ret == 0
    result.stdout.fnmatch_lines(
        ["pt *torch 2.*devices: cpu*", "tf *tensorflow 2.*", "pd *paddle 3.*", "ms *mindspore 2.*"]
    )
