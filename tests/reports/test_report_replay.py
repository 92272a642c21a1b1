import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pytest_craft.cli import main
from pytest_craft.report import replay


@pytest.fixture
def run(capsys, fakes):
    def replay_(folder, *args):
        status = main(["replay", str(folder), *args])
        lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  ")]
        return status, [line[2:19].strip() for line in lines]

    return replay_


@pytest.mark.parametrize("function", ["wrong_value", "raises", "aborts"])
def test_a_real_finding_fails_until_it_is_fixed(search, saved, run, monkeypatch, function):
    entry = {"examples": [{"x": {"dtype": "float32", "values": [500]}}]}
    folder = saved("out", search(function, entry, phases="examples", shrink_time=0.1))
    assert run(folder) == (1, ["still fails"])
    monkeypatch.setenv("FAKE_FIXED", "1")
    assert run(folder) == (0, ["passes"])


@pytest.mark.parametrize(
    ("fields", "status", "state"),
    [
        ({"script": "import not_installed_here"}, 2, "not run"),
        ({"script": ""}, 2, "not run"),
        ({"side": "nightly", "apis": {"nightly": "fake.negate"}, "values": {}}, 2, "not run"),
        ({"script": "raise AttributeError('the API is gone')"}, 1, "fails differently"),
        ({"script": "import os; os.abort()"}, 1, "fails differently"),
        ({"script": "import time; time.sleep(600)", "verdict": "timeout"}, 1, "still fails"),
    ],
)
def test_not_every_failure_of_a_script_is_the_fault(saved, item, finding, run, monkeypatch, fields, status, state):
    if fields.get("verdict") == "timeout":
        monkeypatch.setattr(replay, "_SECONDS", 0.1)
    assert run(saved("out", item("negate", finding(**fields)))) == (status, [state])


def test_each_script_has_a_process_of_its_own(saved, item, finding, run):
    script = "import fake\nfake.CALLS.append(1)\nraise SystemExit(len(fake.CALLS) - 1)"
    folder = saved("out", item("negate", finding(script=script), finding(tail="b", script=script, known=True)))
    assert run(folder) == (0, ["passes", "passes"])
    assert run(folder, "--new") == run(folder, "--only=*-b") == (0, ["passes"])


def test_findings_can_be_replayed_on_another_build(saved, item, finding, run, write, monkeypatch):
    settings = write('[tool.pytest-craft.targets.next]\nframework = "bad"\nenv = {FAKE_FIXED = "1"}', "pyproject.toml")
    monkeypatch.chdir(settings.parent)
    folder = saved("out", item("negate", finding(script="import os\nraise SystemExit('FAKE_FIXED' not in os.environ)")))
    assert (run(folder), run(folder, "--on=next")) == ((1, ["still fails"]), (0, ["passes"]))


def test_a_hanging_script_does_not_outlive_the_command(saved, item, finding, fakes, tmp_path):
    folder = saved("out", item("negate", finding(script="import time; time.sleep(600)")))
    command = [sys.executable, "-m", "pytest_craft", "replay", folder]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}, start_new_session=True) as process:
        while len(family := psutil.Process(process.pid).children(recursive=True)) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGTERM)
    _, alive = psutil.wait_procs(family, timeout=20)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("function", ["wrong_value", "raises"])
def test_a_script_that_was_emptied_or_cut_short_does_not_pass(search, saved, run, monkeypatch, function):
    entry = {"examples": [{"x": {"dtype": "float32", "values": [500]}}]}
    result = search(function, entry, phases="examples", shrink_time=0.1)
    folder = saved("out", result)
    script = folder / result.findings[0].repro
    lines = script.read_text().rstrip().splitlines(keepends=True)
    monkeypatch.setenv("FAKE_FIXED", "1")
    for length in (0, 1, len(lines) - 1):
        script.write_text("".join(lines[:length]))
        assert run(folder) == (2, ["not run"])


def test_a_script_of_several_attempts_passes(saved, item, finding, run):
    script = "import sys\nfor _ in range(3):\n    try:\n        sys.exit(0)\n    except SystemExit:\n        pass"
    assert run(saved("out", item("negate", finding(script=script, verdict="flaky")))) == (0, ["passes"])
