import json

import pytest

from pytest_craft.authoring.documentation.library import Library
from pytest_craft.authoring.documentation.lint import MISMATCH, lint
from pytest_craft.authoring.drafts.draft import from_doc
from pytest_craft.authoring.drafts.probing import probe, sample
from pytest_craft.authoring.drafts.text import mapping_text
from pytest_craft.authoring.importers.model import Candidate
from pytest_craft.authoring.suggest import rank
from pytest_craft.authoring.validation import experiment
from pytest_craft.authoring.validation.validator import Validator
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.cli import main
from pytest_craft.runner.outcome import make_job
from pytest_craft.runner.pool import Pool

pytestmark = pytest.mark.frameworks

MAPPINGS = """\
format: 1
operators:
  log2: {params: {x: {tensor: float, domain: [0, .inf]}}, reference: np.log2(x), pt: torch.log2(x)}
  fmax:
    params: {x: {tensor: float}, y: {tensor: float, dtype: x, shape: x}}
    reference: np.fmax(x, y)
    pt: torch.fmax(x, y)
  std:
    params: {x: {tensor: float, shape: [3, 4]}, axis: {axis: x}, correction: [1, 0]}
    reference: np.std(x, axis, ddof=correction)
    pt: torch.std(x, axis, correction=correction)
  leaky_relu:
    params: {x: {tensor: float}, slope: {float: [0, 1]}}
    reference: np.where(x > 0, x, slope * x)
    pt: {call: "torch.nn.functional.leaky_relu(x, slope)", defaults: {negative_slope: 0.01}}
  drifted:
    params: {x: {tensor: float}, reduction: [mean, average]}
    pt: {call: "torch.nn.functional.mse_loss(x, x, reduction=reduction, wieght=x)", defaults: {reduction: sum}}
    tf: tf.math.absolut(x)
  lgamma: {params: {x: {tensor: float}}, tf: tf.math.lgamma(x)}
"""


@pytest.fixture(scope="module")
def mappings(tmp_path_factory):
    (path := tmp_path_factory.mktemp("porting") / "mappings.yaml").write_text(MAPPINGS)
    return path


@pytest.fixture(scope="module")
def library():
    with Pool() as pool:
        yield Library(pool)


@pytest.mark.parametrize(
    ("source", "target", "confidence", "basis", "words"),
    [
        ("torch.log2", "tf.math.log", "not-equivalent", "execution", "is right, at x ="),
        ("torch.log2", "tf.experimental.numpy.log2", "equivalent", "execution", ""),
        ("torch.log2", "tf.math.log_two", "not-equivalent", "lookup", "does not exist"),
        ("torch.std", "tf.math.reduce_std", "partly", "execution", "['correction is 0']"),
        ("torch.fmax", "tf.maximum", "partly", "execution", "['the input is free of NaN']"),
        ("torch.nn.functional.leaky_relu", "tf.nn.leaky_relu", "partly", "execution", "its default is 0.2"),
        ("torch.log2", "tf.pow", "untested", "documentation", 'needs "y"'),
        ("torch.save", "tf.io.write_file", "untested", "safety", "is not called"),
        # These have no operator, so they are drafted.
        ("torch.neg", "tf.negative", "equivalent", "execution", ""),
        ("torch.sin", "tf.sin", "partly", "execution", "the dtype is complex64, float32 or float64"),
        ("torch.sin", "tf.sinh", "not-equivalent", "execution", "is right"),
        ("torch.rand_like", "tf.ones_like", "untested", "documentation", "not repeatable"),
    ],
)
def test_validation(library, mappings, source, target, confidence, basis, words):
    verdict = Validator(load_catalog([mappings]), library).validate(Candidate(source=source, target=target))
    assert (verdict.confidence, verdict.basis) == (confidence, basis)
    assert words in f"{verdict.reason} {verdict.conditions}"


def test_a_layer_s_default_is_not_taken_for_that_of_a_tensor(library):
    candidate = Candidate(source="torch.nn.PoissonNLLLoss", target="tf.keras.losses.Poisson")
    verdict = Validator(load_catalog(), library).validate(candidate)
    assert (verdict.confidence, verdict.basis) == ("partly", "execution")


@pytest.mark.parametrize("api", ["torch.det", "torch.topk", "torch.bitwise_and", "tf.linalg.inv", "torch.nn.Softmax"])
def test_a_probed_draft_loads_and_its_inputs_are_valid(library, tmp_path, api):
    target = library.target(api)
    draft, failure = probe(from_doc(library[api]), library.pool, target)
    (path := tmp_path / "draft.yaml").write_text(mapping_text(draft, "1"))
    (op,) = load_catalog([path]).operators.values()
    jobs = [make_job(case, op, target.framework) for case in sample(op, op.dtypes[0], 20, "test")]
    assert {failure, *(each.error for each in library.pool[target].run(jobs))} == {""}
    assert len(jobs) == 20


def test_lint_reports_each_kind_of_drift(library, mappings):
    operators = load_catalog([mappings]).operators

    def found(name, root):
        return {each.kind: each.detail for each in lint(operators[name], library.target(root), library)}

    drift = found("drifted", "torch")
    assert 'Did you mean "weight"' in drift["keyword"]
    assert '"average"' in drift["enum"]
    assert "recorded as 'sum', and the signature has 'mean'" in drift["default"]
    assert "does not exist" in found("drifted", "tf")["api"]
    assert found("lgamma", "tf") == {MISMATCH: "x is documented for bfloat16, but rejected"}
    assert found("leaky_relu", "torch") == found("std", "torch") == {}


def test_suggestions_from_the_installed_framework(library):
    names = library.members("tf")
    library.fetch(names)
    docs = [library[name] for name in names if not library.absence(name)]
    for source, expected in [("torch.var", "tf.math.reduce_variance"), ("torch.topk", "tf.math.top_k")]:
        assert expected in [name for each in rank(library[source], docs)[:3] for name in (each.api, *each.aliases)]


def test_the_command_filters_by_confidence(mappings, tmp_path, capsys):
    (table := tmp_path / "t.csv").write_text("pt,pd\ntorch.log2,paddle.log\ntorch.log2,paddle.log2\n")
    assert main(["validate", str(table), "--mappings", str(mappings), "--confidence", "not equivalent", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["totals"] == {"equivalent": 1, "partly": 0, "not-equivalent": 1, "untested": 0}
    assert [each["calls"] for each in report["results"]] == [["torch.log2(x)", "paddle.log(x)"]]


@pytest.mark.parametrize(
    ("fault", "status", "confidences"),
    [
        (TypeError("planted"), 1, ["equivalent", "untested", "not-equivalent"]),
        (KeyboardInterrupt(), 130, ["equivalent"]),
    ],
)
def test_a_fault_in_one_row_loses_no_other(mappings, tmp_path, capsys, monkeypatch, fault, status, confidences):
    real_run = experiment.run

    def run(op, *arguments):
        if "log10" in op.bindings["pd"].call.text:
            raise fault
        return real_run(op, *arguments)

    monkeypatch.setattr(experiment, "run", run)
    table = tmp_path / "t.csv"
    table.write_text("pt,pd\ntorch.log2,paddle.log2\ntorch.log2,paddle.log10\ntorch.log2,paddle.log\n")
    assert main(["validate", str(table), "--mappings", str(mappings), "--json"]) == status
    results = json.loads(capsys.readouterr().out)["results"]
    assert [each["confidence"] for each in results] == confidences
    if status == 1:
        assert results[1]["basis"] == "error"
        assert "TypeError: planted" in results[1]["reason"]
