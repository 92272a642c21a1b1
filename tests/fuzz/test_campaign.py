"""The campaign loop, on two NumPy-backed frameworks of which one can negate wrongly."""

import csv
import io
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.cli import main
from pytest_craft.engine.context import Context, Engine
from pytest_craft.engine.finding import ItemResult
from pytest_craft.engine.known import Known, load_known
from pytest_craft.engine.options import Options
from pytest_craft.engine.search import Search
from pytest_craft.errors import UsageError
from pytest_craft.runner.pool import Pool
from pytest_craft.runner.target import parse_pairs
from pytest_craft.sources.fuzz import campaign
from pytest_craft.sources.fuzz.curves import MAX_POINTS, Curves
from pytest_craft.sources.fuzz.items import tasks
from pytest_craft.sources.fuzz.journal import as_csv

X = {"tensor": "float32"}
CALLS = {
    "identity": ("np.copy(x)", {}),
    "tanh": ("np.tanh(x)", {}),
    "abs": ("np.abs(x)", {}),
    "sin": ("np.sin(x)", {}),
    "neg": ("np.negative(x)", {}),
    "clamp": ("np.clip(x, low, high)", {"low": [-1], "high": [1]}),
    "hstack": ("np.hstack([x, y])", {"y": X}),
    "narrow": ("np.take(x, range(start, start + length), axis)", {"start": [0], "length": [1], "axis": [1]}),
    "interpolate_nearest": ("np.resize(x, [*x.shape[:2], *size])", {"size": [[3, 3]]}),
}
TABLE = "campaigns/guided-good-bad.csv"


def mapping(negate="negate"):
    operators = {
        name: {"params": {"x": X, **params}, "reference": call, "good": call, "bad": call, "grad": False}
        for name, (call, params) in CALLS.items()
    }
    operators["neg"]["bad"] = f"fake.{negate}(x)"
    return json.dumps({"format": 1, "operators": operators})


class KilledError(Exception):
    pass


def kill_at(last):
    def watch(number, checked, findings):
        if number == last:
            raise KilledError

    return watch


@pytest.fixture
def run(fakes, write, tmp_path):
    with Pool(Options().runner_options()) as pool:

        def run_campaign(
            negate="negate", pair="good:bad", seconds=None, progress=print, options=(), known=(), **settings
        ):
            operators = load_catalog([write(mapping(negate))]).operators
            engine = Engine(pool, Options(**{"nodes": 4, **dict(options)}), known)
            result = ItemResult("item", "guided", *pair.split(":"))
            context = Context(engine, operators, seconds, tmp_path / "cache", progress)
            search = Search(context, *parse_pairs([pair]), result)
            search.run(campaign.Campaign(search, "guided", **settings))
            return result

        yield run_campaign


@pytest.fixture
def clock(monkeypatch):
    """The clock of the campaign and its search. It moves only when `tick` is the watch: by a second a round."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def tick(self, *_):
            self.now += 1

    monkeypatch.setattr(campaign, "time", Clock())
    monkeypatch.setattr("pytest_craft.engine.search.time", campaign.time)
    return campaign.time


def rows(result, name=TABLE):
    return list(csv.DictReader(io.StringIO(result.files[name])))


def test_a_sound_pair_passes_and_every_model_has_a_row(run):
    result = run(rounds=50)
    (figures,) = result.campaigns
    assert (result.outcome, result.compared, figures["attempted"], figures["valid"]) == ("passed", 50, 50, 50)
    assert [int(row["round"]) for row in rows(result)] == list(range(1, 51))
    assert [point[0] for point in figures["curves"]["variety"]] == [16, 32, 48, 50]
    assert figures["curves"]["memory of runners (MiB)"][-1][1] > 0
    json.dumps(figures, allow_nan=False)


def test_the_correlations_are_those_of_the_table(run):
    from scipy import stats

    result = run(rounds=64)
    time, variety = ([float(row[name]) for row in rows(result)] for name in ("time", "variety"))
    first = rows(result, TABLE.replace(".csv", "-correlations.csv"))[0]
    assert float(first["pearson"]) == pytest.approx(stats.pearsonr(time, variety)[0], rel=1e-3)
    assert float(first["spearman"]) == pytest.approx(stats.spearmanr(time, variety)[0], rel=1e-3)


def test_a_fault_is_one_finding_and_its_models_are_listed(run):
    result = run("wrong_dtype", rounds=32)
    (finding,) = result.findings
    assert (result.outcome, finding.operator, finding.blamed) == ("failed", "neg", ["bad"])
    failing = rows(result, TABLE.replace(".csv", "-failing.csv"))
    assert [row["round"] for row in failing] == [row["round"] for row in rows(result) if ":neg" in row["model"]]
    assert result.campaigns[0]["found"][finding.id][0] == int(failing[0]["round"])
    assert all(int(row["longest_path"]) <= int(row["edges"]) and row["blamed"] == "bad" for row in failing)


def test_a_seed_and_a_number_of_rounds_repeat_exactly(run):
    first = run(rounds=80).files
    assert run(rounds=80).files == first
    assert run(rounds=80, seed=1).files[TABLE] != first[TABLE]


def test_the_novel_policy_needs_no_feedback_and_resumes_exactly(run, tmp_path):
    novel = {"policy": "novel", "state": str(tmp_path / "state")}
    run(rounds=16, options=novel)
    resumed = run(rounds=32, options=novel)
    assert (resumed.outcome, resumed.compared, resumed.campaigns[0]["target_events"]) == ("passed", 32, 0)
    assert resumed.files == run(rounds=32, options={"policy": "novel"}).files


def test_feedback_changes_the_models(run):
    fused, blind = (rows(run(rounds=64, options={"policy": policy})) for policy in ("fused", "random"))
    assert [row["model"] for row in fused[:16]] == [row["model"] for row in blind[:16]]
    assert [row["model"] for row in fused[16:]] != [row["model"] for row in blind[16:]]


def test_an_operator_that_the_source_often_rejects_becomes_rare(run):
    for_three_channels = "raises(0 * x + 200) if x.shape[1] == 3 else fake.negate"
    result = run(for_three_channels, pair="bad:good", rounds=160, options={"policy": "random"})
    weights = {row["operator"]: float(row["weight"]) for row in rows(result, "campaigns/guided-bad-good-operators.csv")}
    assert result.valid < result.cases
    assert weights["neg"] < weights["tanh"] / 4


def test_a_backward_pass_that_is_known_to_damage_memory_is_not_run(run):
    fault = {"verdict": "crash", "check": "gradient", "unstable": True}
    entry = Known(operator="neg", target="bad", versions="", reason="planted", example={}, **fault)
    models = [row["model"] for row in rows(run(rounds=128, known=[entry])) if row["gradients"] == "1"]
    assert models
    assert not any(":neg" in each for each in models)
    assert any(":neg" in row["model"] for row in rows(run(rounds=128)) if row["gradients"] == "1")


def test_runners_are_replaced_before_their_caches_grow(run, monkeypatch):
    monkeypatch.setattr(campaign, "RUNNER_BATCHES", 2)
    seen = set()
    run(rounds=96, watch=lambda *_: seen.add(frozenset(e.pid for e in psutil.Process().children(recursive=True))))
    assert len(seen) == 3


def test_a_killed_run_resumes_and_ends_as_if_it_had_not_been(run, clock):
    whole = run("wrong_dtype", rounds=96)
    with pytest.raises(KilledError):
        run("wrong_dtype", rounds=96, watch=lambda *args: (clock.tick(), kill_at(70)(*args)))
    seen = []
    resumed = run("wrong_dtype", rounds=96, watch=lambda number, *_: seen.append(number))
    assert seen == list(range(65, 97))
    assert "resumed after round 64" in resumed.lines[0]
    assert (resumed.files, resumed.cases, resumed.notes) == (whole.files, 96, whole.notes)
    assert [each.script for each in resumed.findings] == [each.script for each in whole.findings]


def test_a_finding_is_on_disk_before_its_batch_ends(run, tmp_path):
    def watch(number, checked, findings):
        if findings:
            raise KilledError

    with pytest.raises(KilledError):
        run("wrong_dtype", rounds=16, watch=watch)
    (path,) = (tmp_path / "cache").glob("*.json")
    assert [each["operator"] for each in json.loads(path.read_text())["findings"]] == ["neg"]


def test_a_budget_ends_it_and_a_resumed_run_gets_the_rest(run, clock):
    shown = []
    assert run(seconds=40, watch=clock.tick, progress=shown.append).cases == 48
    assert "16 models in 16 s, 100.0% valid" in shown[0]
    assert shown[0].endswith("24 s left")
    with pytest.raises(KilledError):
        run(seconds=40, watch=lambda *args: (clock.tick(), kill_at(40)(*args)))
    assert run(seconds=40, watch=clock.tick).cases == 48


def test_a_finished_campaign_starts_anew_unless_its_folder_is_named(run, tmp_path):
    assert [run(rounds=16).cases, len(run(rounds=16).lines)] == [16, 1]
    kept = {"state": str(tmp_path / "state")}
    run(rounds=32, options=kept)
    longer = run(rounds=64, options=kept)
    assert "resumed after round 32" in longer.lines[0]
    assert longer.files == run(rounds=64).files


def test_a_state_from_other_settings_is_neither_used_nor_lost(run, tmp_path):
    kept = {"state": str(tmp_path / "state")}
    run(rounds=16, options=kept)
    assert "differs in its seed" in run(rounds=16, options=kept, seed=1).lines[0]
    assert "resumed" in run(rounds=16, options=kept).lines[0]


def test_saved_findings_are_judged_again_under_other_mappings(run, tmp_path):
    kept = {"state": str(tmp_path / "state")}
    (finding,) = run("wrong_dtype", rounds=16, options=kept).findings
    fixed = run(rounds=16, options=kept)
    assert (fixed.outcome, fixed.cases, len(rows(fixed)), fixed.campaigns[0]["found"]) == ("passed", 16, 16, {})
    assert "resumed after round 16" in fixed.lines[0]
    assert finding.id in fixed.lines[1]


def test_a_campaign_goes_on_after_its_findings_are_accepted(run, write_report, tmp_path):
    kept = {"state": str(tmp_path / "state")}
    first = run("wrong_dtype", rounds=16, options=kept)
    write_report(tmp_path / "out", first)
    assert main(["accept", str(tmp_path / "out"), str(tmp_path / "known.yaml")]) == 0
    accepted = run("wrong_dtype", rounds=16, options=kept, known=load_known([str(tmp_path / "known.yaml")]))
    assert (accepted.outcome, accepted.cases, [each.known for each in accepted.findings]) == ("xfailed", 16, [True])
    assert accepted.findings[0].graph == json.loads(json.dumps(first.findings[0].graph))
    again = run("wrong_dtype", rounds=16, options=kept)
    assert (again.outcome, again.campaigns[0]["found"]) == ("failed", first.campaigns[0]["found"])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: text.replace('"population"', '"other"'), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer"),
        (lambda text: text.replace('"rows": ', '"rows": 99'), "lost rows"),
    ],
)
def test_a_state_that_cannot_be_used_is_refused_and_left(run, tmp_path, spoil, cause):
    kept = {"state": str(tmp_path / "state")}
    run(rounds=16, options=kept)
    (path,) = (tmp_path / "state").glob("*.json")
    path.write_text(spoilt := spoil(path.read_text()))
    with pytest.raises(UsageError, match=cause):
        run(rounds=32, options=kept)
    assert path.read_text() == spoilt


def test_two_runs_never_share_a_state(run, tmp_path):
    inner = []
    run(rounds=1, watch=lambda *_: inner.append(run(rounds=2).cases))
    assert inner == [2]
    kept = {"state": str(tmp_path / "state")}
    with pytest.raises(UsageError, match="another run"):
        run(rounds=1, options=kept, watch=lambda *_: run(rounds=1, options=kept))


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"policy": "fuse"}, 'Did you mean "fused"'), ({"nodes": 501}, "at most 500"), ({"state": __file__}, "state")],
)
def test_bad_options_are_named(run, options, cause):
    with pytest.raises(UsageError, match=cause):
        run(rounds=1, options=options)


def test_curves_stay_short_and_keep_their_newest_point():
    curves = Curves()
    for number in range(1, 20_000):
        if curves.is_due(number):
            curves.add(number, {"a": number})
    curves.add(20_000, {"a": 0})
    assert MAX_POINTS // 2 <= len(curves.points["a"]) <= MAX_POINTS
    assert curves.points["a"][-1] == [20_000, 0]


def test_a_cell_is_one_line_and_no_formula():
    assert as_csv([{"a": "=1+\n1", "b": -1.5}]) == "a,b\n'=1+ 1,-1.5\n"


def test_each_worker_has_an_item_whose_id_runs_alone():
    def names(workers, **options):
        return [task.name for task in tasks(Options(fuzz="guided", **options), workers)]

    assert names(1) == ["guided"]
    assert names(2) == names(4, rounds=2) == ["guided-1of2", "guided-2of2"]
    assert names(1, ids=("craft::fuzz::guided-3of4[pt-tf]", "craft::fuzz::guided-5of4[pt-tf]")) == ["guided-3of4"]


def command(*more):
    options = ["--craft-pair=good:bad", "--craft-mappings=toy.yaml", "--craft-fuzz=guided", "--craft-nodes=4"]
    return [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *options, *more]


def test_workers_share_the_rounds_and_their_findings(pytester, fakes):
    pytester.makefile(".yaml", toy=mapping("wrong_dtype"))
    result = pytester.run(*command("-n2", "-v", "--craft-rounds=41", "--craft-report=out"))
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines_random(["[[]gw0] * FAILED *guided-*", "[[]gw1] * FAILED *guided-*"])
    report = json.loads((pytester.path / "out/report.json").read_text())
    assert sorted(each["attempted"] for each in report["campaigns"]) == [20, 21]
    assert len({each["id"] for each in report["findings"]}) == 1
    first, second = (pytester.path / f"out/campaigns/guided-{part}of2-good-bad.csv" for part in (1, 2))
    assert first.read_text().splitlines()[1] != second.read_text().splitlines()[1]
    pytester.run(*command("craft::fuzz::guided-2of2[good-bad]", "--craft-rounds=41", "--craft-report=again"))
    assert (pytester.path / "again/campaigns" / second.name).read_text() == second.read_text()


def test_sigkill_loses_no_finding(pytester, fakes):
    pytester.makefile(".yaml", toy=mapping("wrong_dtype"))
    pytester.makeconftest(
        "from pytest_craft.sources.fuzz import campaign as c; c.SAVE_SECONDS = c.PROGRESS_SECONDS = 0"
    )
    with subprocess.Popen(command("--craft-rounds=1000000"), stderr=subprocess.PIPE, text=True) as process:
        shown = next(line for line in process.stderr if "1 new" in line)
        os.kill(process.pid, signal.SIGKILL)
    result = pytester.run(*command("--craft-rounds=1"))
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*resumed after round*"])
    assert "models in" in shown
