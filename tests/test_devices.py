import os
import signal

import numpy as np
import psutil
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.errors import RunnerError
from pytest_craft.frameworks import frameworks
from pytest_craft.oracle.judge import run_fault
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner import devices
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target


@pytest.fixture
def three_gpus(write, monkeypatch):
    tool = write("#!/bin/sh\nprintf '0, GPU-aa, 8000\\n1, GPU-bb, 4000\\n2, GPU-cc, 8000\\n'\n", "nvidia-smi")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.mark.usefixtures("three_gpus")
def test_workers_take_the_visible_gpus_in_turn(monkeypatch):
    def assigned():
        return [devices.worker_env(n, devices.visible_gpus())["CUDA_VISIBLE_DEVICES"] for n in range(4)]

    assert assigned() == ["GPU-aa", "GPU-bb", "GPU-cc", "GPU-aa"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,GPU-b")
    assert assigned() == ["2", "GPU-b", "2", "GPU-b"]


@pytest.mark.usefixtures("three_gpus")
def test_workers_are_capped_by_the_memory_of_host_and_device(monkeypatch):
    memory = psutil.virtual_memory()
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory._replace(available=64 << 30))
    assert [devices.most_workers(2, on_gpu, devices.visible_gpus()) for on_gpu in (0, 1, 2)] == [34, 6, 3]


def test_running_out_of_device_memory_is_a_resource_error():
    op = build_operator({"params": {}, "pt": "torch.f()"}, "op")
    outcome = Outcome(error="OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 MiB")
    with pytest.raises(RunnerError, match="not a finding"):
        run_fault(op, Case.call("op", {}), Target("pt@cuda", "pt", "cuda"), outcome)


@pytest.mark.parametrize(
    ("framework", "version", "numpy", "count"),
    [
        ("ms", "2.10.0", "2.1.0", 1),
        ("ms", "2.10.0", "1.26.4", 0),
        ("tf", "2.22.0", "1.26.4", 1),
        ("tf", "2.21.0", "1.26.4", 0),
    ],
)
def test_known_clashes(framework, version, numpy, count):
    assert len(list(frameworks()[framework].clashes({"version": version, "numpy": numpy}))) == count


@pytest.mark.usefixtures("fakes")
@pytest.mark.parametrize("victims", [slice(1, 2), slice(0, 2)], ids=["runner", "template too"])
def test_a_runner_that_is_killed_while_idle_is_replaced_and_no_case_is_blamed(victims):
    step = Step("def call(x):\n    return -x\n", ["x"], ["out"])
    job = Job([step], {"x": Tensor("int32", np.ones(1, "int32"))}, ["out"])
    before = set(psutil.Process().children(recursive=True))
    with Pool() as pool:
        runner = pool[Target("good", "good")]
        runner.run([job])
        for process in [each for each in psutil.Process().children(recursive=True) if each not in before][victims]:
            process.send_signal(signal.SIGKILL)
        assert [each.outputs[0].data.tolist() for each in runner.run([job, job])] == [[-1], [-1]]


@pytest.mark.usefixtures("fakes")
def test_api_keys_do_not_reach_a_runner(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    with Pool() as pool:
        assert pool[Target("good", "good")].request("os:getenv", "OPENAI_API_KEY") is None
