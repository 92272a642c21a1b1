"""What release 0.2.0 added to that which `test_released.py` holds every archive to."""

import inspect
import json
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

import pytest_craft
from pytest_craft.cli import main
from pytest_craft.report.folder import read_report

HERE = Path(__file__).parent
OFFERED = json.loads((HERE / "interface-0.2.0.json").read_text())
#: As release 0.1.0 had them.
FIRST_PARAMETERS = {
    "Framework": ["name", "module", "adapter", "alias", "extra", "variants", "env", "unsupported"],
    "Variant": ["device", "shapes", "env"],
}


def test_the_names():
    assert set(OFFERED["names"]) <= set(pytest_craft.__all__)


@pytest.mark.parametrize(("name", "then"), [*FIRST_PARAMETERS.items(), *OFFERED["parameters"].items()])
def test_parameters_keep_their_names_and_places(name, then):
    now = inspect.signature(getattr(pytest_craft, name)).parameters
    by_position = [each for each in then if now[each].kind < inspect.Parameter.VAR_POSITIONAL]
    assert list(now)[: len(by_position)] == by_position


def test_the_options(pytester):
    shown = pytester.runpytest("--help").stdout.str()
    assert [name for name in OFFERED["options"] if name not in shown] == []


@pytest.mark.parametrize("command", OFFERED["commands"])
def test_a_command_and_its_options(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    shown = capsys.readouterr().out
    assert [name for name in OFFERED["commands"][command] if name not in shown] == []


@pytest.mark.frameworks
def test_a_campaign_of_programs_resumes(pytester):
    with zipfile.ZipFile(HERE / "0.2.0.zip") as archive:
        archive.extractall(pytester.path)
    (path,) = (pytester.path / "state").glob("programs-*.json")
    if {release for _, release in json.loads(path.read_text())["identity"]["releases"]} != {version("tensorflow-cpu")}:
        pytest.skip("a campaign belongs to the framework releases that it ran on")
    campaign = "--craft-fuzz=programs", "--craft-rounds=32", "--craft-state=state"
    pytester.runpytest("--craft-pair=tf:tf@graph", *campaign, "--craft-report=now")
    (item,) = read_report(pytester.path / "now").items
    assert "resumed after round 16" in item.lines[0]
    assert item.compared == 32
