"""examples/adapter, installed by pip and used as docs/adapters.md says."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_craft.report.folder import read_report

EXAMPLE = Path(__file__).parents[2] / "examples" / "adapter"


@pytest.mark.frameworks
def test_the_example_adapter_is_found_and_its_gradients_are_checked(pytester, monkeypatch):
    source, site = shutil.copytree(EXAMPLE, pytester.path / "source"), pytester.path / "site"
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile"]
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *offline, "--target", site, source], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    options = [f"--craft-mappings={EXAMPLE / 'mappings.yaml'}", "--craft-examples=20", "--craft-report=out"]
    # PyTorch's matmul has a known finding.
    pytester.runpytest_subprocess("--craft-pair=pt:ag", *options).assert_outcomes(passed=1, xfailed=1, failed=1)
    report = read_report(pytester.path / "out")
    assert min(each.compared for each in report.items) > 20
    # Autograd's derivative of sinc divides by x, and so is NaN at 0.
    (finding,) = (each for each in report.findings if each.side == "ag" and each.symptom == "nan")
    assert (finding.operator, finding.check, finding.values["pt"]) == ("sinc", "gradient", [0])
    script = subprocess.run([sys.executable, Path("out", finding.repro)], capture_output=True, text=True)
    assert (script.returncode, script.stderr.splitlines()[-1]) == (1, "wrong")
