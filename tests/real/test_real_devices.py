"""The path to a GPU, as far as it can be followed without one."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from pytest_craft.engine.context import Engine
from pytest_craft.engine.options import Options
from pytest_craft.frameworks import frameworks
from pytest_craft.report.folder import read_report
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs, parse_target
from pytest_craft.sources.operators import check_operator

pytestmark = pytest.mark.frameworks

STAND_IN = Path(__file__).parents[1] / "fakes" / "stand_in"


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    """Gives the counts of runners and poisonings since it was last asked."""
    monkeypatch.syspath_prepend(STAND_IN)
    monkeypatch.setenv("PYTHONPATH", str(STAND_IN), prepend=os.pathsep)
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "log"))
    monkeypatch.setenv("STAND_IN_STICKY", "1")
    frameworks.cache_clear()

    def events():
        counts = Counter((tmp_path / "log").read_text().split())
        (tmp_path / "log").unlink()
        return counts

    yield events
    frameworks.cache_clear()


def test_a_device_with_sticky_errors_gives_the_results_of_a_healthy_one(stand_in, pytester, monkeypatch):
    results = []
    for sticky in ("", "1"):
        monkeypatch.setenv("STAND_IN_STICKY", sticky)
        operators = [f"--craft-op={name}" for name in ("gather", "embedding", "index_add", "take_along_axis")]
        options = "--craft-pair=pt:pt@cuda", "--craft-phases=edges", "--craft-report=report", "-p", "no:cacheprovider"
        pytester.runpytest(*options, *operators)
        items = read_report(pytester.path / "report").items
        results.append(([(each.id, each.outcome, each.judged, each.findings) for each in items], stand_in()))
    (healthy, usual), (poisoned, events) = results
    assert len(healthy) >= 4
    assert poisoned == healthy
    assert events["poisoned"] >= 3
    assert usual["runner"] < events["runner"] <= usual["runner"] + events["poisoned"]


def test_the_job_that_poisons_a_device_gets_the_error_even_if_it_reads_nothing(stand_in):
    bodies = (
        "torch.ones(1)",
        "torch.ones(1)[[5]]",
        "torch.ones(1)",
        "[torch.ones(1)[[5]]][:0]",
        "1 / 0",
        "torch.ones(1)",
    )
    jobs = [Job([Step(f"def call():\n    return {body}\n", [], ["out"])], {}, ["out"]) for body in bodies]
    with Pool() as pool:
        outcomes = pool[parse_target("pt@cuda")].run(jobs)
    assert ["device-side assert" in each.error for each in outcomes] == [False, True, False, True, False, False]
    assert [bool(each.outputs) for each in outcomes] == [True, False, True, False, False, True]
    assert stand_in() == {"runner": 3, "poisoned": 2}


@pytest.mark.parametrize("mode", ["graph", "xla"])
def test_a_compiler_runs_on_a_device(operators, mode):
    with Pool() as pool:
        engine = Engine(pool, Options.model_validate({"effort": "quick"}))
        result = check_operator(engine, operators["flip"], *parse_pairs([f"tf@cpu1:tf@{mode}+cpu1"]))
    assert (result.outcome, result.versions[result.target]["device"]) == ("passed", "cpu:1")


SWEEP = """
import torch
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.runner.adapters import pt
from pytest_craft.runner.functions import Functions
from pytest_craft.runner.outcome import make_job
from pytest_craft.strategies.edges import probes

pt.setup("", "meta")
functions = Functions(pt, "", False, ".", [])
for op in load_catalog().operators.values():
    for case in probes(op, op.dtypes[0]) if op.has_binding("pt") else ():
        job = make_job(case, op, "pt")
        (function,) = functions.of(job, None)
        try:
            outputs = function(*[pt.tensor(each.data.copy(), each.dtype) for each in job.tensors.values()])
        except Exception as error:
            # A meta tensor has no values, so a call that needs them raises.
            # A fused optimiser refuses the device itself, and lists those that it takes.
            is_refusal = isinstance(error, NotImplementedError) or "of supported devices" in str(error)
            if "cpu" in str(error).lower() and not is_refusal:
                print(op.name, "mixed")
            continue
        for each in filter(torch.is_tensor, pt.flatten(outputs)):
            print(op.name, each.device)
"""


def test_every_torch_binding_keeps_to_the_device_of_its_runner():
    done = subprocess.run([sys.executable, "-c", SWEEP], capture_output=True, text=True, check=True)
    places = {tuple(line.split()) for line in done.stdout.splitlines()}
    assert {name for name, place in places if place != "meta"} == set()
    assert len(places) > 650
