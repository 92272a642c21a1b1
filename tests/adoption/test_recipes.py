"""The workflows of examples/workflows. Their own `run` steps are run by bash, all but those that install."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pytest_craft.report.folder import read_report

WORKFLOWS = Path(__file__).parents[2] / "examples" / "workflows"
MAPPING = """
format: 1
family: toy
defaults:
  {params: {x: {tensor: float32}}, reference: np.negative(x), good: fake.negate(x), grad: false,
   examples: [{x: {dtype: float32, values: [500]}}]}
operators:
  right: {bad: fake.negate(x)}
  wrong: {bad: fake.wrong_value(x)}
"""


@pytest.fixture
def job(pytester, monkeypatch):
    """Runs a job, and gives the names of its steps that failed. `installs` says what a step changes in its place."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(pytester.path / "page.md"))
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "0")
    pytester.makefile(".yaml", **{"craft-known": "format: 1\nfindings: []"})

    def run(file, name, installs=None, **variables):
        workflow = yaml.safe_load((WORKFLOWS / file).read_text())
        declared = workflow["env"] | workflow["jobs"][name].get("env", {})
        assert variables.keys() <= declared.keys()
        env, failed = os.environ | declared | variables, []
        for step in (step for step in workflow["jobs"][name]["steps"] if "run" in step):
            if step["name"].startswith("Install"):
                env |= (installs or {}).get(step["name"], {})
            elif (not failed or "if" in step) and subprocess.run(["bash", "-e", "-c", step["run"]], env=env).returncode:
                failed.append(step["name"])
        return failed

    return run


@pytest.fixture
def toy(pytester, fakes, monkeypatch):
    pytester.makefile(".yaml", toy=MAPPING)
    pytester.makepyprojecttoml('[tool.pytest-craft]\nmappings = "toy.yaml"\nphases = "examples"\nshrink-time = "0.1s"')
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p xdist -p craft")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def test_the_pull_request_check_fails_on_a_new_fault(job, toy):
    assert job("pull-request.yml", "quick", PAIR="good:bad") == ["Test"]
    assert "**1 new**" in Path("page.md").read_text()


@pytest.mark.parametrize("file", sorted(WORKFLOWS.glob("*.yml")), ids=lambda file: file.name)
def test_a_workflow_pins_the_tested_versions(file):
    tested = (WORKFLOWS.parents[1] / "constraints.txt").read_text().split()
    installed = re.findall(r"(?<!--pre) ((?:torch|paddlepaddle)\S*) ", file.read_text())
    assert installed
    assert set(installed) <= set(tested)


def test_the_check_of_a_merge_joins_its_shards(job, toy):
    shards = [job("merge.yml", "shard", PAIR="good:bad", SHARD=str(index)) for index in (1, 2, 3, 4)]
    assert shards == [[], ["Test"], [], []]
    assert job("merge.yml", "report") == ["Merge"]
    page = Path("page.md").read_text()
    assert ("2 items" in page, "**1 new**" in page, "Incomplete" in page) == (True, True, False)


def test_release_against_nightly_fails_on_a_regression(job, toy):
    builds = {"Install the release": {"FAKE_FIXED": "1"}, "Install the nightly build": {"FAKE_FIXED": ""}}
    assert job("release-against-nightly.yml", "compare", builds, PAIR="good:bad") == ["Compare"]
    assert Path("page.md").read_text().startswith("## pytest-craft: 1 new, 0 fixed")


def test_the_gpu_job_runs_on_a_stand_in_for_the_device(job, toy, monkeypatch):
    monkeypatch.setenv("FAKE_CHIP", "1")
    assert job("gpu.yml", "gpu", {"Install": {"FAKE_FIXED": "1"}}, DEVICE="chip") == []
    assert "| `bad:bad@chip` | 0 | 0 | 0 | 0 | 2 |" in Path("page.md").read_text()


@pytest.mark.actionlint
@pytest.mark.frameworks
def test_the_nightly_campaign_searches_operators_and_models(job, pytester):
    pytester.makepyprojecttoml('[tool.pytest-craft]\nop = ["tanh", "relu"]\nnodes = 6\nshrink-time = "2s"')
    failed = job("nightly.yml", "campaign", SEED="1", BUDGET="3s")
    operators, models = (read_report(Path("craft-report", name)) for name in ("operators", "models"))
    assert all(each.compared for each in (*operators.items, *models.items))
    assert models.items[0].campaigns[0]["method"] == "guided"
    steps = {"Search operators": operators, "Search models": models}
    assert failed == [name for name, report in steps.items() if report.status == "failed"]
    assert Path("page.md").read_text().count("## pytest-craft") == 2


@pytest.mark.actionlint
def test_the_workflows_pass_actionlint():
    assert shutil.which("actionlint"), "install actionlint"
    files = sorted(WORKFLOWS.glob("*.yml"))
    result = subprocess.run(["actionlint", *files], capture_output=True, text=True)
    assert (len(files), result.returncode, result.stdout) == (5, 0, "")
