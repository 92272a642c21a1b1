"""One seed of benchmarks/calibration.py, and a sample of benchmarks/sweep.py."""

import runpy
from pathlib import Path

import pytest

from pytest_craft.oracle.reference import quiet

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
calibration, sweep = (runpy.run_path(str(BENCHMARKS / name)) for name in ("calibration.py", "sweep.py"))


@pytest.mark.parametrize("dtype", calibration["DTYPES"])
def test_no_right_result_is_a_defect(dtype):
    verdicts = dict(calibration["right_results"](0, dtype, (2, 67)))
    assert len(verdicts) > 400
    assert [name for name, verdict in verdicts.items() if verdict == "defect"] == []


@pytest.mark.parametrize("dtype", calibration["DTYPES"])
def test_every_wrong_result_is(dtype):
    verdicts = dict(calibration["wrong_results"](0, dtype, (7, 67)))
    assert len(verdicts) > 80
    assert [name for name, verdict in verdicts.items() if verdict != "defect"] == []


@pytest.mark.parametrize("name", ["gelu", "softmax", "layer_norm", "conv1d", "det", "max", "scatter_add", "mse_loss"])
def test_an_operator_catches_the_promised_error_in_its_value_and_its_gradient(operators, name):
    with quiet:
        rows = list(sweep["sweep"](operators[name]))
    assert {each.part.split()[0] for each in rows} == {"output", "gradient"}
    assert [each for each in rows if each.falls_short] == []
