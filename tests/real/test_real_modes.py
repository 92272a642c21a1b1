"""Every variant runs as asked, and says so when it does not."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from pytest_craft.catalog.loader import build_operator
from pytest_craft.engine.context import Engine
from pytest_craft.engine.options import Options
from pytest_craft.engine.trial import Trial
from pytest_craft.errors import RunnerError
from pytest_craft.program import dtypes
from pytest_craft.runner.client import RunnerOptions
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import Pair, Target, parse_pairs, parse_target
from pytest_craft.sources.operators import check_operator
from pytest_craft.strategies.values import make_case

pytestmark = pytest.mark.frameworks

SQUARE = {"params": {"x": {"tensor": "float32"}}, "reference": "np.square(x)", "pt": "torch.square(x)"}
SQUARE |= {"tf": "tf.square(x)", "pd": "paddle.square(x)", "ms": "mindspore.ops.square(x)", "jx": "jax.lax.square(x)"}
OP = build_operator(SQUARE, "square")


def run(pool, target, length=3, gradients=True):
    case = make_case(OP, {"x": dtypes.make(np.arange(length), "float32")}, gradients)
    return Trial(OP, Pair(target, target), pool).run([case])[0]


# Each is a switch that a user's environment or a library may have set, and that the framework obeys in silence.
EAGER = {
    "pt@compile": "import torch; torch.compile = lambda function, **options: function",
    "tf@graph": "import tensorflow as tf; tf.config.run_functions_eagerly(True)",
    "tf@xla": "import tensorflow as tf; plain = tf.function; tf.function = lambda f, **options: plain(f)",
    "tf@cpu1": "import tensorflow as tf; globals().update(scope=tf.device('CPU:0')); scope.__enter__()",
    "pd@static": "import paddle; paddle.jit.enable_to_static(False)",
    "jx@jit": "import jax; jax.config.update('jax_disable_jit', True)",
    "ms@graph": "import os; os.environ['MS_JIT'] = '0'",
}


@pytest.mark.parametrize("name", EAGER)
def test_a_mode_runs_and_its_fallback_is_caught(name, tmp_path):
    (tmp_path / "switch.py").write_text(f"def flip():\n    {EAGER[name]}\n")
    target = parse_target(name)
    with Pool(RunnerOptions(paths=(str(tmp_path),))) as pool:
        result = run(pool, target)
        assert (result.compared, result.faults) == (True, [])
        assert result.outcomes[target].gradients[0].data.tolist() == [0, -1, 8]
        pool[target].request("switch:flip")
        with pytest.raises(RunnerError, match="did not run as asked"):
            run(pool, target, length=4)


def test_torch_compile_keeps_compiling_past_its_limit_of_shapes(tmp_path):
    switch = "def flip():\n    import torch._dynamo\n    torch._dynamo.config.recompile_limit = 1\n"
    (tmp_path / "switch.py").write_text(switch)
    target = parse_target("pt@compile")
    with Pool(RunnerOptions(paths=(str(tmp_path),))) as pool:
        pool[target].request("switch:flip")
        assert all(run(pool, target, length, gradients=False).compared for length in (2, 3, 4))


def test_scalar_kernels_are_proven():
    target = parse_target("pt@scalar")
    vectorised = replace(target, name="vectorised", env=(("ATEN_CPU_CAPABILITY", "avx2"),))
    with Pool() as pool:
        assert run(pool, target).compared
        with pytest.raises(RunnerError, match="not scalar ones"):
            run(pool, vectorised)


def test_a_compiled_shape_serves_many_values(pool):
    result = check_operator(Engine(pool), OP, *parse_pairs(["tf:tf@xla"]))
    assert result.outcome == "passed"
    assert result.compared > 4 * parse_target("tf@xla").max_shapes


def test_torch_tensors_are_placed_on_the_device_and_results_are_checked():
    """Meta and fake tensors have a device and no data, so placement can be followed with no GPU."""
    script = """
import numpy as np, pytest, torch
from torch._subclasses import FakeTensorMode
from pytest_craft.runner.adapters import pt
pt.STATE["device"] = "meta"
assert {pt.tensor(np.ones(2, "float32"), dtype).device.type for dtype in ("float32", "bfloat16")} == {"meta"}
pt.STATE["device"] = "cuda"
with FakeTensorMode():
    pt.check_placement(torch.tanh(torch.empty(2, 3, device="cuda")))
with pytest.raises(pt.FallbackError):
    pt.check_placement(torch.ones(1))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_cuda_without_a_gpu_is_never_a_green_run(pytester, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = pytester.runpytest_subprocess("-n", "auto", "--craft-device=cuda")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"  {name}@cuda: * sees no CUDA device" for name in ("pt", "tf", "pd", "ms", "jx")])


@pytest.mark.gpu
@pytest.mark.parametrize("framework", ["pt", "tf", "pd", "ms"])
def test_a_gpu_agrees_with_the_cpu(pool, operators, framework):
    if not pool[parse_target(framework)].facts["gpus"]:
        pytest.skip(f"this build of {framework} has no CUDA device")
    result = check_operator(
        Engine(pool, Options.model_validate({"fail-on": "high"})),
        operators["matmul"],
        *parse_pairs([f"{framework}:{framework}@cuda"]),
    )
    assert (result.outcome, result.versions[result.target]["tf32"]) == ("passed", False)


@pytest.mark.second_env
def test_numpy_1_is_compared_with_numpy_2(pool, operators):
    folder = Path(os.environ.get("CRAFT_SECOND_ENV", Path(__file__).parents[2] / ".venv-numpy2"))
    python = folder / "bin" / "python"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "tensorflow-cpu==2.22.*", "numpy>=2"], check=True)
        (folder / "ready").touch()
    pair = Pair(parse_target("ms"), Target("tf22", "tf", python=str(python)))
    for name in ("matmul", "log_softmax"):
        result = check_operator(Engine(pool), operators[name], pair)
        assert result.compared > 100
        assert not [each for each in result.findings if each.side == "tf22" and each.severity == "high"]
    old, new = result.versions["ms"], result.versions["tf22"]
    assert (old["numpy"][:4], new["numpy"][:2], new["version"][:4]) == ("1.26", "2.", "2.22")
