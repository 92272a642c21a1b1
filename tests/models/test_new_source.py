"""The source of cases that docs/architecture.md gives as its example."""

import re
from pathlib import Path

import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.options import Options
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"


@pytest.fixture
def run_example(fakes):
    (text,) = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)
    module = {}
    exec(text, module)

    def run(binding):
        entry = {"params": {"x": {"tensor": "float32"}}, "reference": "np.tanh(x)", "grad": False}
        operators = {"tanh": build_operator(entry | {"good": "np.tanh(x)", "bad": binding}, "tanh")}
        task = module["tasks"](Options(), 1)[0]
        with Pool() as pool:
            return task.result(Context(Engine(pool), operators), *parse_pairs(["good:bad"]))

    return run


def test_it_passes_a_right_kernel(run_example):
    result = run_example("np.tanh(x)")
    assert (result.id, result.outcome, result.compared) == ("craft::twice::tanh[good-bad]", "passed", 3)


def test_it_gets_a_small_finding_with_a_script(run_example, run_script):
    result = run_example("np.tanh(x * 1.001)")
    (finding,) = result.findings
    assert (result.outcome, finding.operator, finding.blamed) == ("failed", "tanh", ["bad"])
    assert len(finding.case["nodes"]) == 1
    assert run_script(finding).returncode == 1
