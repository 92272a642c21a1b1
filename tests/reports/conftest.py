import pytest

from pytest_craft.engine.finding import Finding, ItemResult
from pytest_craft.report.folder import Folder
from pytest_craft.report.model import Report


@pytest.fixture
def finding():
    """A finding in which `bad` gets the second of two elements wrong."""

    def make(name="negate", tail="aaaaaa", **changes):
        node = {"operator": name, "inputs": {"x": "x"}, "options": {}, "output": "out"}
        case = {
            "nodes": [node],
            "tensors": {"x": {"dtype": "float32", "values": [1.0, 500.0]}},
            "wrt": [],
            "outside": "",
        }
        label = f"{name}-bad-{tail}"
        fields = {"id": label, "item": "", "operator": name, "apis": {"good": f"fake.{name}", "bad": f"fake.{name}"}}
        fields |= {"verdict": "defect", "check": "value", "blamed": ["bad"], "dtype": "float32", "severity": "high"}
        fields |= {"known": False, "repro": f"repro/{label}.py", "side": "bad", "kind": "bad", "package": "fake"}
        fields |= {"version": "1.2.0", "symptom": "wrong", "inputs": ["ordinary"], "detail": "", "case": case}
        fields |= {"seen_in": ["float32"], "symptoms": ["wrong"], "at": [[1]], "script": "raise SystemExit('wrong')\n"}
        fields |= {"values": {"reference": [-1.0, -500.0], "good": [-1.0, -500.0], "bad": [-1.0, 500.0]}}
        return Finding(**fields | changes)

    return make


@pytest.fixture
def item():
    def make(name="negate", *findings, source="good", target="bad", family="toy", version="1.2.0", **changes):
        label = f"craft::{family}::{name}[{source}-{target}]"
        for each in findings:
            each.item = label
        outcome = "failed" if any(not each.known for each in findings) else "xfailed" if findings else "passed"
        fields = {"outcome": outcome, "cases": 100, "valid": 100, "compared": 100, "findings": list(findings)}
        fields["versions"] = {side: {"version": version} for side in (source, target)}
        return ItemResult(label, name, source, target, **fields | changes)

    return make


@pytest.fixture
def saved(tmp_path):
    """Writes a report folder, and gives its path."""

    def save(name, *results, **fields):
        folder = Folder(tmp_path / name, Report(**{"planned": [each.id for each in results]} | fields))
        for result in results:
            folder.report.add(result)
            folder.write_files(result)
        folder.write()
        return folder.path

    return save
