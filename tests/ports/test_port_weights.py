"""`pytest-craft weights`, and a port's item under pytest."""

import json
from pathlib import Path

import numpy as np
import pytest

from pytest_craft.cli import main

pytestmark = pytest.mark.frameworks
HERE = Path(__file__).parent


@pytest.mark.parametrize("port", ["decoder_pd", "decoder_keras"])
def test_fused_and_split_weights_land_where_a_person_would_put_them(copied, port):
    _, copy = copied("decoder_pt:build", f"{port}:untrained")
    by_hand, _ = copied("decoder_pt:build", f"{port}:correct")
    assert copy.is_right
    for name, weight in by_hand.weights.items():
        np.testing.assert_array_equal(copy.weights[name].data, weight.value.data)


def test_hints_are_obeyed_and_a_wrong_result_is_not_called_right(copied):
    _, copy = copied("decoder_pt:build", "decoder_pd:untrained__crossed")
    assert copy.links["model.layers.0.ffn.w2.weight"].sources == ("blocks.1.mlp.down.weight",)
    assert not copy.is_right


def test_from_an_untrained_port_to_a_report(pytester, monkeypatch, capsys):
    monkeypatch.setenv("CONVNET_WEIGHTS", str(pytester.path))
    model, port = f"{HERE / 'convnet_pt.py'}:", f"{HERE / 'convnet_pd.py'}:"
    command = ["weights", f"{model}build", f"{port}untrained", "--to=pd", "-o", "convnet.pdparams"]
    assert main(command) == 0
    assert "copied 9 weights" in capsys.readouterr().out
    assert main(command) != 0
    assert "exists already" in capsys.readouterr().err

    ports = [f"--craft-port={port}{name}" for name in ("sgd", "sgd__relu6")]
    run = pytester.runpytest("--craft-pair=pt:pd", f"--craft-model={model}sgd", *ports, "--craft-report=report")
    run.assert_outcomes(passed=1, failed=1)
    run.stdout.fnmatch_lines(["*it applies relu6 here, and relu in the source", "*training: 5 of 5 steps agree"])
    (finding,) = json.loads(Path("report/report.json").read_text())["findings"]
    assert (finding["item"], finding["module"]) == ("craft::port::sgd__relu6[pt-pd]", {"pt": "2", "pd": "2"})
