"""`--craft-kernel` and `check_kernel`, as a user runs them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_craft.cli import main
from pytest_craft.runner.adapters import kernels

pytestmark = pytest.mark.frameworks

HERE = Path(__file__).parent
KERNELS = """
import torch


def softmax():
    return lambda x: x[:, :128].sum(-1), lambda x: x.sum(-1), (torch.randn(3, 10),), {"dtypes": "float32"}


def sums():
    return lambda x: x.flip(-1).sum(-1), lambda x: x.sum(-1), (torch.randn(3, 10),), {"dtypes": "float32"}
"""


def test_a_finding_is_reported_run_again_and_accepted(pytester, findings):
    pytester.makepyfile(mine=KERNELS)
    options = ["--craft-kernel=mine:s*", "--craft-effort=quick"]
    result = pytester.runpytest(*options, "--craft-report=out")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["defect (high) in mine:softmax, torch *", "*only past 128 along B in the shape of x"])
    assert {(each["operator"], each["item"]) for each in findings("out")} == {
        ("softmax", "craft::kernel::softmax[pt-reference]")
    }
    assert main(["accept", "out", "known.yaml"]) == 0
    again = pytester.runpytest("craft::kernel::softmax[pt-reference]", *options, "--craft-known=known.yaml")
    again.assert_outcomes(xfailed=1)
    again.stdout.no_fnmatch_line("warning:*")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mine", "*names no function. Write module:function*"),
        ("mine:sofmax", '*mine has no function "sofmax". Did you mean "softmax"?'),
        ("absent:f", "*No module named 'absent'"),
        ("absent.py:f", "*there is no file absent.py"),
    ],
)
def test_a_kernel_that_is_not_there_is_a_usage_error(pytester, spec, message):
    pytester.makepyfile(mine="def softmax(): ...")
    result = pytester.runpytest(f"--craft-kernel={spec}")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_check_kernel_takes_local_functions_and_custom_operators(pytester):
    pytester.makepyprojecttoml('[tool.pytest-craft]\neffort = "quick"\nphases = "examples,sizes"\n')
    pytester.makepyfile(
        test_mine="""
        import pytest
        import torch

        import pytest_craft

        @torch.library.custom_op("mine::twice", mutates_args=())
        def twice(x: torch.Tensor) -> torch.Tensor:
            return x + x

        def test_right():
            factor = 2
            pytest_craft.check_kernel(lambda x: twice(x), lambda x: factor * x, (torch.randn(3, 4),))
            pytest_craft.check_kernel(torch.ops.mine.twice, lambda x: factor * x, (torch.randn(3, 4),))

        def test_wrong():
            pytest_craft.check_kernel(twice, lambda x: 3 * x, (torch.randn(3, 4),), dtypes="float32")

        def test_rejected():
            with pytest.raises(pytest_craft.UsageError, match="rejects its example"):
                pytest_craft.check_kernel(twice, lambda x: x @ x, (torch.randn(3, 4),))
        """
    )
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*defect (high) in twice, torch *", "*x = float32 [[][[]1[]][]]"])
    script = re.search(r"script +(\S+)", result.stdout.str())[1]
    ended = subprocess.run([sys.executable, script], cwd=Path(script).parent, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout.strip()) == (1, "at [0] got [2.0] expected [3.0]")


@pytest.mark.triton
def test_triton_kernels_under_the_interpreter(pytester, monkeypatch, findings):
    packages = pytester.path / "packages"
    install = ["install", "--quiet", "--no-deps", "--target", packages, "triton==3.9.*", "liger-kernel==0.8.7"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    monkeypatch.setenv("TRITON_INTERPRET", "1")
    options = [f"--craft-kernel={HERE / 'triton_kernels.py'}:case_*", "--craft-effort=quick", "--craft-report=out"]
    pytester.runpytest(*options).assert_outcomes(passed=2, failed=4)

    found = {(each["operator"], each["check"]): each for each in findings("out")}
    assert found["case_norm_without_tail", "value"]["conditions"] == ["only past 128 along B in the shape of x"]
    assert found["case_unmasked_store", "mutation"]["symptom"] == "bounds"
    assert found["case_liger_cross_entropy_undeclared", "mutation"]["symptom"] == "input"
    (condition,) = found["case_liger_cross_entropy", "gradient"]["conditions"]
    assert condition.startswith("only when logits is")


def test_the_watchers_hide_no_name_of_an_adapter():
    folder = Path(kernels.__file__).parent
    defined = {}
    for path in folder.glob("*.py"):
        defined[path.stem] = set(re.findall(r"^(?:def |class )(\w+)", path.read_text(), re.MULTILINE))
    own = defined.pop("kernels") | defined.pop("kernels_pt")
    assert len(defined) > 4
    assert own.isdisjoint(set().union(*defined.values()))
