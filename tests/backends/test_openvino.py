"""examples/openvino on the real runtime."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_craft.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "openvino"


@pytest.mark.openvino
def test_openvino_is_right_on_abs_and_rounds_a_large_integer_in_remainder(pytester, monkeypatch, capsys):
    assert importlib.util.find_spec("openvino_telemetry") is None, "it would report each conversion"
    packages = pytester.path / "packages"
    install = ["install", "--quiet", "--no-deps", "--target", packages, "openvino==2026.5.*"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    shutil.copytree(EXAMPLE, pytester.path, dirs_exist_ok=True)
    options = ["--craft-op=abs,remainder", "--craft-phases=edges", "--craft-effort=quick", "--craft-report=out"]
    pytester.runpytest("--craft-pair=pt:openvino", *options).assert_outcomes(passed=1, failed=1)

    report = json.loads(Path("out/report.json").read_text())
    coverage = report["coverage"]["openvino"]
    states = coverage["abs"]["float32"], coverage["abs"]["float64"], coverage["remainder"]["int32"]
    assert states == ("right", "unsupported", "wrong")
    finding = next(each for each in report["findings"] if each["dtype"] == "int32" and not each["known"])
    assert (finding["blamed"], finding["origin"]) == (["openvino"], "backend")
    assert main(["replay", "out", f"--only={finding['id']}"]) == 1
    assert "still fails: 1" in capsys.readouterr().out
