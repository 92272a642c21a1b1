import os
import signal
from dataclasses import replace

import numpy as np
import psutil
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.errors import RunnerError, UsageError
from pytest_craft.frameworks import Variant, frameworks
from pytest_craft.oracle.judge import Judge, run_fault
from pytest_craft.oracle.reference import Reference
from pytest_craft.program.case import Case
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner import devices
from pytest_craft.runner.job import Job, Step
from pytest_craft.runner.outcome import Outcome
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Target, parse_target
from pytest_craft.strategies.edges import probes
from pytest_craft.strategies.outside import outside_cases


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


def test_under_mig_workers_keep_their_slice_and_are_still_capped(write, monkeypatch):
    tool = write("#!/bin/sh\necho '0, GPU-aa, [N/A]'\n", "nvidia-smi")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=os.pathsep)
    memory = psutil.virtual_memory()
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory._replace(available=64 << 30))
    assert devices.worker_env(1, devices.visible_gpus()) == {}
    assert devices.most_workers(2, 1, devices.visible_gpus()) == 3


def verdict_of(target, error):
    op = build_operator({"params": {}, "pt": "torch.f()", "tf": "tf.f()", "pd": "paddle.f()"}, "op")
    return run_fault(op, Case.call("op", {}), parse_target(target), Outcome(error=error)).verdict


@pytest.mark.parametrize(
    "error",
    [
        "OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 MiB",
        "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
        "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`",
        "RuntimeError: cuDNN error: CUDNN_STATUS_ALLOC_FAILED",
        "RuntimeError: cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED",
        "RuntimeError: cuFFT error: CUFFT_ALLOC_FAILED",
        "RuntimeError: Unable to find a valid cuDNN algorithm to run convolution",
    ],
)
@pytest.mark.parametrize("target", ["pt@cuda", "pt@compile+cuda"])
def test_running_out_of_device_memory_is_a_resource_error(target, error):
    with pytest.raises(RunnerError, match="not a finding"):
        verdict_of(target, error)


@pytest.mark.parametrize(
    ("target", "error", "verdict"),
    [
        ("pt@cuda", "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_SUPPORTED. This error may appear if", "unsupported"),
        ("pt@compile+cuda", "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_SUPPORTED when calling", "unsupported"),
        ("pt@cuda", "RuntimeError: GET was unable to find an engine to execute this computation", "unsupported"),
        (
            "pt@cuda",
            "Error: Could not run 'aten::f.x' with arguments from the 'CUDA' backend",
            "unsupported",
        ),
        ("pd@cuda", "OSError: (External) CUDNN error(9), CUDNN_STATUS_NOT_SUPPORTED.", "unsupported"),
        ("tf@cuda", "InvalidArgumentError: Could not satisfy device specification '/device:GPU:0'.", "unsupported"),
        ("pt@cuda", "RuntimeError: cuDNN error: CUDNN_STATUS_EXECUTION_FAILED", "error"),
        ("pt@cuda", "RuntimeError: cuDNN error: CUDNN_STATUS_BAD_PARAM", "error"),
        ("pt@cuda", "AcceleratorError: CUDA error: an illegal memory access was encountered", "error"),
    ],
)
def test_a_missing_gpu_kernel_is_unsupported_and_a_failed_one_is_a_finding(target, error, verdict):
    assert verdict_of(target, error) == verdict


@pytest.mark.parametrize("text", ["pt@compile+cuda", "torch@CUDA+compile", "pt@compile + cuda"])
def test_a_mode_and_a_device_combine(text):
    target = parse_target(text)
    assert target == parse_target("pt@compile").on("cuda") == parse_target("pt@cuda").on("compile")
    assert (target.name, target.compiles, target.mode.device) == ("pt@compile+cuda", True, True)
    assert target.eager == parse_target("pt@cuda")
    assert target.binding_keys == ("pt@compile+cuda", "pt@compile", "pt@cuda")
    assert [target.is_a(each) for each in ("pt", "pt@compile", "pt@cuda", "pt@export")] == [True, True, True, False]
    assert not parse_target("pt@compile").is_a("pt@compile+cuda")


def test_a_named_compiler_keeps_its_device_when_it_runs_eagerly():
    named = {"mine": Target("mine", "pt", "compile"), "gpu": Target("gpu", "pt", "cuda")}
    assert parse_target("mine@cuda", named).eager == Target("mine@cuda@eager", "pt", "cuda")
    assert parse_target("gpu@compile", named).eager == named["gpu"]


@pytest.mark.parametrize("text", ["pt@onnx+cuda", "pt@compile+export", "tf@cuda+cpu1"])
def test_what_does_not_combine_is_refused(text):
    with pytest.raises(UsageError, match=r"cannot also run on \w+. Its modes on a device are: \w+\+cuda"):
        parse_target(text)


@pytest.mark.usefixtures("fakes")
def test_a_device_must_not_make_a_target_meet_itself(pytester):
    result = pytester.runpytest("--craft-pair=good:good@chip", "--craft-device=chip")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*compares good@chip with itself*"])


@pytest.mark.usefixtures("fakes")
@pytest.mark.parametrize(("chip", "status"), [("", 4), ("broken", 1), ("1", 0)])
def test_only_a_missing_device_keeps_items_from_running(pytester, monkeypatch, chip, status):
    monkeypatch.setenv("FAKE_CHIP", chip)
    mapping = "format: 1\noperators:\n  negate:\n    params: {x: {tensor: float32}}\n    reference: -x\n"
    pytester.makefile(".yaml", mine=f"{mapping}    grad: false\n    good: fake.negate(x)\n")
    result = pytester.runpytest("--craft-pair=good:good@chip", "--craft-mappings=mine.yaml", "--craft-effort=quick")
    assert result.ret == status
    assert ("the driver is too old" in result.stdout.str()) == (chip == "broken")


@pytest.mark.usefixtures("fakes")
@pytest.mark.parametrize("forks", [True, False])
def test_a_device_that_the_import_starts_gets_runners_that_import_for_themselves(monkeypatch, write, forks):
    monkeypatch.setenv("FAKE_CHIP", "started by the import")
    variants = {"chip": Variant(device=True, forks=forks)}
    monkeypatch.setitem(frameworks(), "good", replace(frameworks()["good"], variants=variants))
    source = "def call(x):\n    return -x if x else __import__('os').abort()\n"
    jobs = [Job([Step(source, ["x"], ["out"])], {"x": Tensor("int64", np.array(n))}, ["out"]) for n in (1, 0, 2)]
    with Pool() as pool:
        runner = pool[parse_target("good@chip")]
        if forks:
            with pytest.raises(RunnerError, match="cannot be used after a fork"):
                runner.run(jobs)
            return
        first, second, third = runner.run(jobs)
        assert (first.outputs[0].data, second.death, third.outputs[0].data) == (-1, "crash", -2)
        script = write("import sys, craft_adapter\ncraft_adapter.setup('chip')\nsys.exit(7)", "script.py")
        assert runner.run_script(script).status == 7


def test_only_paddles_gpu_runners_are_not_forked():
    names = ("pd", "pd@cuda", "pd@static+cuda", "pt@cuda")
    assert [parse_target(each).forks for each in names] == [True, False, False, True]


def past_the_end(op):
    return [each for each in outside_cases(op, op.dtypes[0]) if "past the end" in each.outside]


def by_loop(name, x, index, values):
    """What TensorFlow documents for a GPU, written out."""
    if name == "gather_nd":
        rows = [x[tuple(at)] if (at < x.shape[: len(at)]).all() else 0 * x[(0,) * len(at)] for at in index]
        return np.array(rows)
    if name == "embedding":
        return np.where(index[..., None] < len(x), x[index % len(x)], 0)
    result = x.copy()
    for at, value in zip(index.reshape(len(index), -1), values, strict=True):
        if (at < x.shape[: len(at)]).all():
            result[tuple(at)] += value
    return result


@pytest.mark.parametrize("name", ["gather_nd", "embedding", "scatter_nd_add", "index_add"])
def test_tensorflows_handling_of_a_bad_index_on_a_gpu_is_expected_and_no_other_is(operators, name):
    op = operators[name]
    (case,) = past_the_end(op)
    options = {"padding_idx": None, "scale_grad_by_freq": False, "axis": 0, "alpha": 1}
    x = case.tensors.get("x") or case.tensors["weight"]
    index = np.zeros_like(case.tensors["index"].data)
    index.reshape(-1)[-1] = max(x.shape[: index.shape[-1]]) if "_nd" in name else len(x.data)
    changes = {key: value for key, value in options.items() if key in case.args}
    if name == "index_add":
        changes["values"] = Tensor(x.dtype, np.ones((len(index), *x.shape[1:]), x.dtype))
    case = case.with_args(changes | {"index": replace(case.tensors["index"], data=index)})
    values = case.tensors["values"].data if "values" in case.tensors else None
    documented = by_loop(name, x.data, index, values).astype(x.dtype)

    def verdicts(target, data):
        outcome = Outcome(outputs=[Tensor(x.dtype, data)])
        return [each.verdict for each in Judge(op, case, op.reference).faults(parse_target(target), outcome)]

    assert verdicts("tf@cuda", documented) == ["convention"]
    assert verdicts("tf@cuda", documented + 1) == verdicts("tf", documented) == ["defect"]


def test_every_formula_for_a_bad_index_gives_a_result(operators):
    tried = []
    for op in operators.values():
        for convention in op.conventions:
            if "tf@cuda" in convention.targets and convention.behaves_as and op.has_binding("tf"):
                for case in past_the_end(op):
                    valid = next(iter(probes(op, op.dtypes[0])))
                    for each in (case, valid):
                        (output,) = Reference(op, each, convention.behaves_as).outputs
                    np.testing.assert_allclose(output, Reference(op, valid, op.reference).outputs[0])
                    tried.append(op.name)
    assert len(tried) >= 15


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
