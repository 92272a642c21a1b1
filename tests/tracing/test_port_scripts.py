from dataclasses import replace

import numpy as np
import pytest

from pytest_craft import cli
from pytest_craft.program.tensor import Tensor
from pytest_craft.runner.target import parse_target
from pytest_craft.tracing.port import Port

pytestmark = pytest.mark.frameworks

#: Runs a script in a runner, which has its framework imported already.
DRIVER = """
import contextlib, io, runpy

def run(path, scale):
    script = runpy.run_path(path)
    try:
        if scale != 1:
            w = script["load"]()
            script["forward"](w, *(w["inputs/" + name] * scale for name in script["INPUTS"]))
            return [0, ""]
        with contextlib.redirect_stdout(io.StringIO()) as said:
            return [script["main"](), said.getvalue()]
    except ValueError as error:
        return [2, str(error)]
"""


@pytest.fixture
def ported(pool, operators, write):
    def port(trace, framework):
        made = Port(trace, operators, parse_target(framework))
        write(made.weights(), "model.npz")
        script = write(made.script("model.npz").encode(), "model.py")

        def run(scale=1):
            runner = pool[made.target]
            runner.request("site:addsitedir", str(write(DRIVER, "driver.py").parent))
            try:
                return tuple(runner.request("driver:run", str(script), scale))
            finally:
                runner.replace()

        return made, script.read_text(), run

    return port


def test_the_command_writes_a_script_that_runs_by_itself(spec, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["trace", spec("residual"), "-o", "net.trace", "--nodes"]) == 0
    assert "v5 = add(x=v4, y=v2)  # float32 [2, 4, 3, 3]; torch.Tensor.add_ in 3" in capsys.readouterr().out
    assert cli.main(["port", "net.trace", "--to", "pd"]) == 0
    assert "output matches the source" in capsys.readouterr().out
    script = (tmp_path / "net_pd.py").read_text()
    assert "v3 = paddle.nn.functional.conv2d(v2, w['3.conv.weight'], None, 1, 1, 1, 1)" in script
    assert "pytest_craft" not in script
    assert np.load(tmp_path / "net_pd.npz")["3.conv.weight"].shape == (4, 4, 3, 3)


@pytest.mark.parametrize(
    ("function", "source", "target"),
    [
        *(("layers", "pt", each) for each in ("tf", "pd", "ms")),
        ("mixed", "pt", "jx"),
        *(("residual", each, "pt") for each in ("tf", "pd", "ms")),
        *(("forms", "pt", each) for each in ("tf", "pd", "ms")),
    ],
)
def test_a_ported_model_matches_its_source(traced, ported, function, source, target):
    status, said = ported(traced(function, source), target)[2]()
    assert status == 0, said


def test_a_wrong_weight_is_noticed(traced, ported):
    trace = traced("residual")
    weight = trace.case.tensors["w_3_conv_weight"]
    tensors = {**trace.case.tensors, "w_3_conv_weight": Tensor("float32", weight.data.swapaxes(2, 3))}
    status, said = ported(replace(trace, case=replace(trace.case, tensors=tensors)), "pt")[2]()
    assert (status, said.split()[:2]) == (1, ["output", "DIFFERS"])


@pytest.mark.parametrize(("function", "factor", "status"), [("sensitive", 1 + 2**-23, 0), ("residual", 1.02, 1)])
def test_only_a_models_own_sensitivity_widens_the_tolerance(traced, ported, function, factor, status):
    trace = traced(function)
    moved = {name: Tensor("float32", trace.case.tensors[name].data * np.float32(factor)) for name in trace.inputs}
    found, said = ported(replace(trace, case=replace(trace.case, tensors={**trace.case.tensors, **moved})), "pt")[2]()
    assert (found, "widened" in said) == (status, not status), said


def test_a_script_with_a_bridge_says_so_and_refuses_other_inputs(traced, ported):
    port, script, run = ported(traced("foreign"), "pd")
    assert "ONLY FOR THE TRACED INPUTS" in port.notes[-1]
    assert port.notes[-1] in script
    assert "# BRIDGED in memory: torch.lstm(v0, v1, v2, w['memory.weight_ih_l0']," in script
    assert (run()[0], run(scale=2)[0]) == (0, 2)


def test_a_script_refuses_inputs_that_would_take_another_path(traced, ported):
    run = ported(traced("branching"), "pd")[2]
    assert run(scale=2)[0] == 0
    assert "torch_nets.py" in run(scale=-1)[1]


def test_a_call_that_the_target_lacks_is_bridged(traced, ported):
    port, _, run = ported(traced("ceiling"), "tf")
    (bridge,) = port.bridged
    assert bridge.reason.startswith("the tf binding of avg_pool2d needs not ceil_mode")
    assert run()[0] == 0
