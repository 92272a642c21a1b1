"""`pytest-craft mine` and `--craft-subgraphs` as a user meets them, on fake frameworks with planted faults."""

import gzip
import json
import sys

import pytest
from toy_traces import trace_of

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.cli import main
from pytest_craft.errors import UsageError
from pytest_craft.sources.subgraphs.corpus import load

MAPPING = """
format: 1
defaults: {params: {x: {tensor: float32}}, grad: false}
operators:
  flip_sign: {reference: np.negative(x), good: fake.negate(x), bad: fake.FUNCTION(x)}
  gain: {reference: x * 300, good: np.asarray(x * 300), bad: np.asarray(x * 100 * 3)}
  plus:
    params: {x: {tensor: float32}, y: {tensor: float32, dtype: x, shape: x}}
    reference: x + y
    good: np.asarray(x + y)
    bad: np.asarray(x + y)
"""
BLOCK = [("gain", {"x": "input"}), ("flip_sign", {"x": "v0"}), ("plus", {"x": "v1", "y": "v0"})]
MINE = ["mine", "traces", "--mappings=toy.yaml", "--support=2", "-o", "corpus.json"]
OPTIONS = ["--craft-mappings=toy.yaml", "--craft-pair=good:bad", "--craft-subgraphs=corpus.json"]


@pytest.fixture
def project(pytester, fakes):
    def make(function="negate", scale=1.0):
        pytester.makefile(".yaml", toy=MAPPING.replace("FUNCTION", function))
        operators = load_catalog(["toy.yaml"]).operators
        for width in (40, 50):
            trace = trace_of(f"net{width}", operators, {"input": (8, width)}, BLOCK, scale)
            trace.save(pytester.path / "traces" / f"{width}.trace", data=False)
        assert main(MINE) == 0
        return pytester

    return make


def run(pytester, *args):
    """In this process, but with modules kept: NumPy and SciPy cannot be imported twice."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("_pytest.pytester.SysModulesSnapshot.restore", lambda self: sys.modules)
        return pytester.runpytest_inprocess("-p", "no:hypothesispytest", *args)


def report(pytester):
    return json.loads((pytester.path / "out" / "report.json").read_text())


def collected(pytester, *args):
    return [line for line in run(pytester, *args, "--collect-only", "-q").outlines if line.startswith("craft::")]


def test_a_residual_block_is_mined_whole_and_the_same_every_time(project):
    pytester = project()
    first = (pytester.path / "corpus.json").read_bytes()
    names = sorted(row[0].rpartition("-")[0] for row in load("corpus.json").subgraphs)
    assert names == ["flip_sign-plus", "gain-flip_sign", "gain-flip_sign-plus", "gain-plus"]
    assert main(MINE) == 0
    assert (pytester.path / "corpus.json").read_bytes() == first


def test_sorts_rule_flags_rounding_that_passes(project):
    pytester = project(scale=1000)
    result = run(pytester, *OPTIONS, "--craft-report=out", "--craft-ablation")
    result.assert_outcomes(passed=4)
    items = report(pytester)["items"]
    assert all(item["cases"] == item["valid"] == item["compared"] > 0 for item in items)
    counts = {item["operator"].rpartition("-")[0]: item["details"]["sort_rule"] for item in items}
    block = counts["gain-flip_sign-plus"]
    assert block["subgraphs"]["flagged"] == block["subgraphs"]["rounding"] > 0
    assert block["alone"]["compared"] == 3 * block["subgraphs"]["compared"]
    assert counts["flip_sign-plus"]["subgraphs"] == {"compared": 16}
    result.stdout.fnmatch_lines(["SORT's 0.001 rule on subgraphs: flags * of 64 cases (by the reference: * rounding)"])


def test_a_fault_that_several_subgraphs_meet_is_one_finding_at_its_node(project):
    pytester = project("wrong_value")
    run(pytester, *OPTIONS, "--craft-report=out").assert_outcomes(failed=3, passed=1)
    found = report(pytester)
    assert {(each["id"], each["operator"], *each["blamed"]) for each in found["findings"]} == {
        (found["findings"][0]["id"], "flip_sign", "bad")
    }
    assert sum(item["details"]["sort_rule"]["subgraphs"].get("faulty", 0) for item in found["items"]) >= 3


def test_selection_by_rank_operator_and_id(project):
    pytester = project()
    every = collected(pytester, *OPTIONS, "--craft-subgraph-count=all")
    assert collected(pytester, *OPTIONS, "--craft-subgraph-count=2") == every[:2]
    assert collected(pytester, *OPTIONS, "--craft-op=gai*") == [each for each in every if "gain" in each]
    assert collected(pytester, *OPTIONS, "--craft-subgraph-count=1", every[-1]) == every[-1:]
    run(pytester, *OPTIONS, "--craft-op=gian").stderr.fnmatch_lines(
        ['*no operator of any subgraph. Did you mean "gain"?']
    )


def test_a_corpus_without_its_mappings_names_the_operator(project):
    pytester = project()
    pytester.makefile(".yaml", toy=MAPPING.replace("FUNCTION", "negate").replace("gain:", "other:"))
    result = run(pytester, *OPTIONS)
    result.assert_outcomes(errors=3, passed=1)
    result.stdout.fnmatch_lines(['*the corpus calls "gain", which is not in the mappings*'])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--support=3"], "--support counts models, so here it is from 1 to 2"),
        (["--nodes=8"], "--nodes is from 2 to 7"),
        (["-o", "traces/40.trace"], "ends in .json or .json.gz"),
        (["--mappings=missing.yaml"], "missing.yaml"),
        (["--image=missing.png"], "missing.png is not a file"),
    ],
)
def test_mine_refuses_bad_options_and_keeps_the_corpus(project, capsys, change, cause):
    corpus = project().path / "corpus.json"
    before = corpus.read_bytes()
    assert main([*MINE, *change]) == 2
    assert cause in capsys.readouterr().err
    assert corpus.read_bytes() == before


@pytest.mark.parametrize(
    ("model", "cause"),
    [("zoo/resnet5", 'Did you mean "resnet50"?'), (".", "holds no .trace file"), ("traces", "Give its mapping")],
)
def test_mine_refuses_bad_models(project, capsys, model, cause):
    project()
    assert main(["mine", model, "--support=1", "-o", "new.json"]) == 2
    assert cause in capsys.readouterr().err


def _with(document, *path_and_value):
    *path, last, value = path_and_value
    place = document
    for key in path:
        place = place[key]
    place[last] = value
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda d: b"", "is damaged, or is not a corpus"),
        (lambda d: b"[" * 100_000, "is damaged, or is not a corpus"),
        (lambda d: gzip.compress(json.dumps(d).encode())[:-20], "is damaged, or is not a corpus"),
        (lambda d: b'{"format": 1, "items": []}', "support: Field required"),
        (lambda d: _with(d, "format", 2), "a corpus of format 2. Upgrade"),
        (lambda d: _with(d, "subgraphs", 0, 0, "a[b]::c"), "subgraphs.0.0"),
        (lambda d: _with(d, "subgraphs", 0, 2, [[0, 99]]), "occurs at a call that is not recorded"),
        (lambda d: _with(d, "models", 0, "values", 0, 0, "float33"), '"float33" is not a dtype'),
        (lambda d: _with(d, "models", 0, "values", 0, 2, 1e9), "a range, deviation or sparsity that cannot be"),
        (lambda d: _with(d, "models", 0, "calls", 0, 3, [99]), "a value that is not recorded"),
        (lambda d: _with(d, "models", 0, "calls", 0, 2, {"a": {"b": 1}}), 'no key "b"'),
    ],
)
def test_a_bad_corpus_is_refused_with_its_cause(project, damage, cause):
    path = project().path / "corpus.json"
    path.write_bytes(damage(json.loads(path.read_text())))
    with pytest.raises(UsageError, match=cause):
        load(str(path))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_corpus_that_an_editor_saved_is_read(project, encoding):
    path = project().path / "corpus.json"
    before = load(str(path))
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), encoding, newline="\r\n")
    assert load(str(path)) == before
