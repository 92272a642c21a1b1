"""The zoo, and mining and testing on real frameworks."""

import json
import subprocess
import sys
from importlib.util import find_spec

import pytest

from pytest_craft.cli import main
from pytest_craft.sources.subgraphs.corpus import load
from pytest_craft.tracing.capture.zoo_table import ZOO

pytestmark = [pytest.mark.frameworks, pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")]

MODELS = """
import torch

class Block(torch.nn.Module):
    def __init__(self, width):
        super().__init__()
        self.first, self.second = (torch.nn.Conv2d(width, width, 3, padding=1) for _ in range(2))

    def forward(self, x):
        x = self.first(x)
        return x + self.second(x.relu())

def narrow(): return Block(8), (torch.randn(1, 8, 20, 20),)
def wide(): return Block(48), (torch.randn(2, 48, 14, 14),)
def broken(): raise ValueError("no weights here")
"""
EVERY_SMALL_MODEL = """
import json, sys, wave
import numpy as np, torch
from PIL import Image
from pytest_craft.errors import UsageError
from pytest_craft.tracing.capture import zoo

torch.set_num_threads(1)
Image.fromarray(np.arange(1200, dtype="uint8").reshape(30, 40)).save("grey.png")
with wave.open("stereo.wav", "wb") as sound:
    sound.setparams((2, 2, 44100, 0, "NONE", ""))
    sound.writeframes((3000 * np.sin(np.arange(88200) / 20)).astype("<i2").tobytes())
found = {}
for name in zoo.ZOO:
    model, inputs, facts = zoo.described(name, "small", "grey.png", "stereo.wav")
    output = model(**inputs)[0][0]
    found[name] = facts | {"finite": bool(output.isfinite().all()), "varies": bool(output.std() > 0)}
for name in ("vit", "hubert"):
    try:
        zoo.build(name, "small", image="stereo.wav", audio="grey.png")
    except UsageError as error:
        found[name]["refusal"] = str(error)
json.dump(found, sys.stdout)
"""


@pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `models`")
def test_every_small_model_of_the_zoo_runs(tmp_path):
    done = subprocess.run([sys.executable, "-c", EVERY_SMALL_MODEL], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert [name for name in ZOO if not (found[name]["finite"] and found[name]["varies"])] == []
    assert {(each["weights"], each["parameters"] < 60_000) for each in found.values()} == {("random", True)}
    assert {each["inputs"] for each in found.values()} == {"grey.png", "stereo.wav", "random tokens"}
    assert "stereo.wav: cannot read it as an image" in found["vit"]["refusal"]
    assert "grey.png: cannot read it as a WAV file" in found["hubert"]["refusal"]


def test_a_users_models_are_mined_and_tested(pytester, capsys):
    pytester.makepyfile(nets=MODELS)
    mine = ["mine", "nets:narrow", "nets:wide", "--support=2", "--traces=traces", "-o", "own.json.gz"]
    assert main([*mine[:3], "nets:broken", *mine[3:]]) == 2
    assert "no weights here" in capsys.readouterr().err
    pytester.makepyfile(nets="raise ImportError('the traces that were finished are not made again')")
    assert main(mine) == 0
    corpus = load("own.json.gz")
    assert corpus.operators(corpus.subgraphs[0]) == ["conv2d", "relu", "conv2d", "add"]
    result = pytester.runpytest_subprocess("--craft-pair=pt:pt@scalar", "--craft-subgraphs=own.json.gz")
    result.assert_outcomes(passed=len(corpus.subgraphs))
    result.stdout.fnmatch_lines(["* cases: 100.0% valid, *"])
