"""A user's model under an exporter."""

from pathlib import Path

import numpy as np
import pytest

from pytest_craft.cli import main
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.modules.judge import Eager, module_fault
from pytest_craft.engine.options import Options
from pytest_craft.program import dtypes
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.model import tasks

NETS = Path(__file__).with_name("exported_nets.py")


def checked(pool, name, pair="pt:pt@onnx"):
    options = Options(model=(f"{NETS}:{name}",))
    (task,) = tasks(options, 1)
    return task.result(Context(Engine(pool, options), {}), *parse_pairs([pair]))


@pytest.mark.frameworks
@pytest.mark.parametrize(("name", "pair"), [("cnn", "pt:pt@onnx"), ("bert", "pt:pt@onnx"), ("pooling", "pt:pt@export")])
def test_a_right_export_passes(pool, name, pair):
    result = checked(pool, name, pair)
    assert (result.outcome, result.judged["value"]["judged"]) == ("passed", 1)


@pytest.mark.frameworks
def test_the_first_and_innermost_wrong_module_is_named_with_a_script(pool, run_script, write_report, tmp_path, capsys):
    result = checked(pool, "pooling")
    (finding,) = result.findings
    assert (result.outcome, finding.origin) == ("failed", "exporter")
    assert finding.module == {"pt": "blocks.1.pool", "pt@onnx": "blocks.1.pool"}
    done = run_script(finding)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, b"wrong")

    write_report(tmp_path / "report", result)
    assert main(["accept", str(tmp_path / "report"), str(tmp_path / "known.yaml")]) == 0
    assert f"{finding.id} is left out" in capsys.readouterr().out


@pytest.mark.frameworks
def test_an_error_of_a_thousandth_in_the_models_own_branch_is_seen(pool):
    (finding,) = checked(pool, "slightly_off", "pt:pt@export").findings
    assert (finding.module["pt@export"], finding.symptom, finding.origin) == ("2", "inexact", "decomposition")


@pytest.mark.frameworks
def test_a_fault_in_no_module_is_the_roots(pool):
    (finding,) = checked(pool, "own_code").findings
    assert finding.module["pt@onnx"] == ""


@pytest.mark.frameworks
@pytest.mark.parametrize(
    ("name", "outcome", "words"),
    [
        ("untranslated", "skipped", "first module that pt@onnx does not take: 1 (Apply)"),
        ("random", "skipped", "nothing was judged"),
        ("cn", "error", 'has no function "cn". Did you mean "cnn"?'),
    ],
)
def test_a_model_that_was_not_judged_does_not_pass(pool, name, outcome, words):
    result = checked(pool, name)
    assert result.outcome == outcome
    assert words in "\n".join([result.message, *result.lines])


@pytest.mark.parametrize(
    ("got", "dtype", "expected"),
    [
        ([1.000001, 2], "float32", None),
        ([1, 2.5], "float32", None),
        ([1.001, 2], "float32", "inexact"),
        ([np.nan, 2], "float32", "nan"),
        ([1, 2], "float16", "dtype"),
        ([1], "float32", "shape"),
    ],
)
def test_an_output_may_follow_eager_or_float64_and_nothing_else(got, dtype, expected):
    outputs, wide, spreads = (
        [dtypes.make([1, 2], "float32")],
        [dtypes.make([1, 2.5], "float64")],
        [dtypes.make([1e-6] * 2, "float64")],
    )
    fault = module_fault(
        parse_target("pt@onnx"), [dtypes.make(got, dtype)], Eager({}, "", outputs, wide, spreads), None
    )
    assert (fault and fault.symptom) == expected
