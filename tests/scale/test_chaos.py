"""Runs in which processes are killed. Only descendants of the pytest that a test started are ever signalled."""

import contextlib
import json
import os
import random
import re
import subprocess
import sys
import time

import psutil
import pytest

from pytest_craft.cli import main
from pytest_craft.report.folder import read_report

SEED = int(os.environ.get("CRAFT_CHAOS_SEED", "0"))
RESULT = re.compile(r"\[(gw\d+)\] \[ *\d+%\] (\w+) (craft::\S+)")
# Slow calls, so that most kills land inside one.
SLOW = """
import time, fake
def right(x): time.sleep(0.05); return fake.negate(x)
def wrong(x): time.sleep(0.01); return fake.wrong_value(x)
"""
CALLS = {f"{name}{number}": f"mine.{name}" for number in range(8) for name in ("right", "wrong")}


class Run:
    def __init__(self, folder, options):
        self.folder, self.scratch, self.seen = folder, folder / "scratch", set()
        self.scratch.mkdir()
        command = [sys.executable, "-m", "pytest", "-n", "2", "-v", "--craft-shrink-time=0.05", *options]
        env = os.environ | {"TMPDIR": str(self.scratch), "PYTHONUNBUFFERED": "1"}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env)

    def results(self):
        """The worker, the outcome and the id of each item, as the terminal shows them."""
        for line in self.process.stdout:
            if match := RESULT.match(line):
                self.family()
                yield match.groups()

    def family(self, worker=None):
        """A worker's templates and runners, oldest first."""
        found = []
        with contextlib.suppress(psutil.Error):
            self.seen.update(members := psutil.Process(self.process.pid).children(recursive=True))
            for each in members:
                with contextlib.suppress(psutil.Error):
                    if (
                        worker
                        and each.environ().get("PYTEST_XDIST_WORKER") == worker
                        and "boot.py" in each.cmdline()[1]
                    ):
                        found.append(each)
        return found

    def leftovers(self):
        self.process.communicate()
        _, alive = psutil.wait_procs(self.seen, timeout=60)
        for each in psutil.process_iter(["environ"]):
            alive += [each] * ((each.info["environ"] or {}).get("TMPDIR") == str(self.scratch))
        for path in (self.folder / ".pytest_cache").glob("d/craft-failures/*"):
            json.loads(path.read_text())
        drafts = [path for path in (self.folder / "out").rglob(".*") if path.name != ".lock"]
        return [
            *(e for e in alive if e.is_running() and e.status() != "zombie"),
            *drafts,
            *self.scratch.glob("craft-*"),
        ]


def test_killing_runners_and_workers_changes_no_result(pytester, toys):
    run, rng = Run(pytester.path, toys(SLOW, **CALLS)), random.Random(SEED)
    doomed, kills = {rng.randrange(2, 5), rng.randrange(8, 11)}, 0
    for number, (worker, _, _) in enumerate(run.results()):
        time.sleep(rng.uniform(0, 0.04))
        with contextlib.suppress(psutil.NoSuchProcess):
            if family := run.family(worker):
                elders = [each for each in family[0].parents() if each.ppid() == run.process.pid]
                rng.choice(elders if number in doomed and elders else family).kill()
                kills += 1
    assert run.leftovers() == []
    assert kills > len(CALLS) // 2
    report = read_report(pytester.path / "out")
    assert (len(report.items), report.gaps, run.process.returncode) == (len(CALLS), [], 1)
    for result in report.items:
        if "crashed while running" not in result.message:  # Both workers were killed while they held this item.
            found = [(each.verdict, each.symptom, bool(each.script)) for each in result.findings]
            assert found == [("defect", "wrong", True)] * result.operator.startswith("wrong")
            assert (result.outcome, result.notes) == ("failed" if found else "passed", [])


def test_killing_the_controller_loses_no_finding_that_it_showed(pytester, toys):
    run, shown = Run(pytester.path, toys(SLOW, **CALLS)), set()
    for _, outcome, item in run.results():
        shown |= {item} if outcome == "FAILED" else set()
        if len(shown) == 3:
            run.process.kill()
    assert run.leftovers() == []
    report = read_report(pytester.path / "out")
    assert shown <= {each.item for each in report.findings if each.script}
    assert not report.finished
    assert main(["report", "out", "-o", "out"]) == 1
    assert "the run did not finish" in (pytester.path / "out" / "summary.md").read_text()


@pytest.mark.parametrize(("restarts", "outcomes"), [(4, ["error", "passed"]), (0, [])])
def test_an_item_that_ends_its_worker_is_an_error_and_never_a_pass(pytester, toys, restarts, outcomes):
    pytester.makeconftest("""
        import os
        def pytest_runtest_call(item):
            if "deadly" in item.name:
                os._exit(1)
    """)
    options = toys(deadly="fake.negate", fine="fake.negate")
    assert pytester.runpytest_subprocess(*options, "-n", "1", f"--max-worker-restart={restarts}").ret == 1
    report = read_report(pytester.path / "out")
    assert ([each.outcome for each in report.items], report.findings) == (outcomes, [])
    assert len(report.missing) == 2 - len(outcomes)
