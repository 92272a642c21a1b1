"""What each release stored still opens, and what it offered is still there.

An archive here holds one file of every format, as that release wrote it. Add one for a new format; never remake one.
"""

import json
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

import pytest_craft
from pytest_craft.cli import main
from pytest_craft.engine.store import Store
from pytest_craft.report.folder import read_report

HERE = Path(__file__).parent
MINE = "--craft-pair=pt:pd", "--craft-mappings=mine.yaml", "--craft-phases=examples,random", "--craft-examples=16"


@pytest.fixture(params=sorted(HERE.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, pytester):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(pytester.path)
    return pytester.path


@pytest.fixture
def run(stored, pytester):
    def items(*options):
        pytester.runpytest(*options, "--craft-report=now")
        return read_report(stored / "now").items

    return items


def test_a_report_is_written_again_whole(stored):
    assert main(["report", "report", "-o", "again"]) == 1
    then, now = (json.loads((stored / name / "report.json").read_text()) for name in ("report", "again"))
    for key in ("items", "findings", "repairs"):
        assert len(then[key]) > 0
        assert all(old.items() <= new.items() for old, new in zip(then[key], now[key], strict=True))
    assert (stored / "again" / now["findings"][0]["repro"]).exists()


def test_a_patch_applies(stored):
    assert main(["apply", "report"]) == 0
    assert "paddle.kthvalue(x, 1, axis=axis)" in (stored / "mine.yaml").read_text()


def test_an_imported_table(stored, capsys):
    assert main(["import", "imported.json", "--list"]) == 0
    assert "paddle.abs" in capsys.readouterr().out


def test_saved_failures(stored):
    (case,) = Store(stored / "failures").load("craft::mine::twice[pt-pd]")
    assert case.args["x"].data.tolist() == [1]


@pytest.mark.frameworks
def test_mappings_known_findings_and_cached_repairs(run):
    kth, twice = run(*MINE, "--craft-known=known.yaml", "--craft-repairs=repairs", "-pno:craft-rules")
    assert (kth.outcome, [each["cached"] for each in kth.repairs]) == ("passed", [True])
    assert twice.outcome == ("xfailed" if version("paddlepaddle").startswith("3.3.") else "failed")


@pytest.mark.frameworks
def test_a_recording(run):
    (item,) = run("--craft-recording=then=recording", "--craft-pair=then:pt", MINE[1], "--craft-op=twice")
    assert (item.outcome, item.compared) == ("passed", 61)


@pytest.mark.frameworks
@pytest.mark.parametrize(("option", "items"), [("--craft-model=net.trace", 1), ("--craft-subgraphs=corpus.json.gz", 4)])
def test_a_trace_and_a_corpus(run, option, items):
    assert [each.outcome for each in run("--craft-pair=pt:pd", option)] == ["passed"] * items


@pytest.mark.frameworks
@pytest.mark.parametrize("method", ["guided", "flow"])
def test_a_campaign_resumes(stored, run, method):
    (path,) = (stored / "state").glob(f"{method}-*.json")
    if [release for _, release in json.loads(path.read_text())["identity"]["releases"]] != [
        version("torch"),
        version("paddlepaddle"),
    ]:
        pytest.skip("a campaign belongs to the framework releases that it ran on")
    campaign = f"--craft-fuzz={method}", "--craft-rounds=32", "--craft-nodes=8", "--craft-state=state"
    (item,) = run("--craft-pair=pt:pd", *campaign)
    assert "resumed after round 16" in item.lines[0]
    assert item.compared == 32


def test_the_public_names_options_and_commands(pytester, capsys):
    offered = json.loads((HERE / "interface.json").read_text())
    assert [name for name in offered["names"] if not hasattr(pytest_craft, name)] == []
    shown = pytester.runpytest("--help").stdout.str()
    assert [name for name in offered["options"] if name not in shown] == []
    for command, options in offered["commands"].items():
        with pytest.raises(SystemExit, match="0"):
            main([command, "--help"])
        shown = capsys.readouterr().out
        assert [name for name in options if name not in shown] == [], command
