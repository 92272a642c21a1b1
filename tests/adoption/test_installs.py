"""The package as a user gets it: in a new environment outside the checkout, with only two frameworks."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pytest_craft.report.folder import read_report

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
#: Where the sources are, and where the wheel must have them.
PACKAGES = {
    "pytest_craft": "pytest_craft",
    "mappings": "pytest_craft/mappings",
    "strategies": "pytest_craft/strategies",
}


def run(*command, status=0, **options):
    env = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTEST_ADDOPTS")}
    result = subprocess.run(command, capture_output=True, text=True, env=env, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """What is committed. A build in the checkout would also pick up whatever lies about there."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", "--quiet", ROOT, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, clone)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_and_no_other_top_level_name(clone, wheel):
    listed = {source: run("git", "ls-files", cwd=clone / source).split() for source in PACKAGES}
    wanted = {f"{PACKAGES[source]}/{name}" for source, names in listed.items() for name in names}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def follow_the_guides(clone, tools, folder):
    """Their examples, as they stand there. Each has a mistake to find."""
    for guide in ("kernel", "port"):
        page = (clone / "docs" / f"guide-{guide}.md").read_text("utf-8")
        for name, code in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", page, re.DOTALL):
            (folder / name).write_text(code)
    assert "defect (high) in fused_rms_norm" in run(tools / "pytest", "test_rms_norm.py", cwd=folder, status=1)
    run(tools / "pytest-craft", "weights", "net:build", "net_paddle:build", "--to=pd", "-o", "net.pdparams", cwd=folder)
    port = "--craft-pair=pt:pd", "--craft-model=net:build", "--craft-port=net_paddle:build"
    assert "epsilon is 0.001 here" in run(tools / "pytest", *port, "--ignore=test_rms_norm.py", cwd=folder, status=1)


@pytest.mark.parametrize(
    ("origin", "python", "numpy", "extras"),
    [
        ("wheel", "3.11", "1", "torch,paddle"),
        ("git", "3.11", "2", "torch,paddle"),
        ("wheel", "3.12", "2", "tensorflow,paddle"),
    ],
)
def test_the_main_job_runs(clone, wheel, tmp_path, origin, python, numpy, extras):
    assert shutil.which(f"python{python}"), f"put python{python} on PATH"
    tools, source = tmp_path / "env" / "bin", wheel.as_uri() if origin == "wheel" else f"git+file://localhost{clone}"
    pins = [line for line in (clone / "constraints.txt").read_text().splitlines() if not line.startswith("numpy")]
    (tmp_path / "pins.txt").write_text("\n".join([*pins, f"numpy=={numpy}.*"]))
    try:
        run(f"python{python}", "-m", "venv", tools.parent)
        run(tools / "pip", "install", "--no-compile", "-c", tmp_path / "pins.txt", f"pytest-craft[{extras}] @ {source}")
        operators = "--craft-op=log_softmax,matmul,cumsum,conv2d,tanh"
        run(tools / "pytest", "--craft-pair=all", operators, "--craft-report=out", cwd=tmp_path)
        replayed = run(tools / "pytest-craft", "replay", "out", "--only=log_softmax-pd-*", cwd=tmp_path, status=1)
        if "torch" in extras:
            follow_the_guides(clone, tools, tmp_path)
    finally:
        shutil.rmtree(tools.parent, ignore_errors=True)
    report = read_report(tmp_path / "out")
    assert (len(report.targets), report.status) == (2, "passed")
    assert len([each for each in report.items if each.compared > 40]) >= 10
    assert replayed.splitlines()[-1].startswith("still fails: ")
    facts = report.targets["pd"]
    assert (facts["python"].rpartition(".")[0], facts["numpy"][0]) == (python, numpy)
