"""`accept` over the life of a file: written, edited by hand, carried to a new version, and pruned."""

import json

import pytest

from pytest_craft.cli import main
from pytest_craft.engine.known import load_known

ENTRY = {"examples": [{"x": {"dtype": "float32", "values": [value]}} for value in (500, "nan")]}
OTHER = """\
  # Ours.
  - operator: other
    target: bad
    versions: ==1.2.*
    reason: Kept.
    when: x > 1
    example: {x: {dtype: float32, values: [2]}}
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "ci" / "known.yaml"


@pytest.fixture
def run(search, write_report, tmp_path, file):
    def outcome(function="wrong_value"):
        result = search(function, ENTRY, known=[file] * file.exists(), phases="examples", shrink_time=0.1)
        write_report(tmp_path / "out", result)
        return result.outcome

    return outcome


@pytest.fixture
def accept(tmp_path, file):
    return lambda *args: main(["accept", str(tmp_path / "out"), str(file), *args])


def test_a_green_run_gives_a_file_that_can_be_named_at_once(run, accept, file):
    assert (run("negate"), accept(), load_known([str(file)])) == ("passed", 0, [])
    assert (run(), accept(), run()) == ("failed", 0, "xfailed")
    assert run("wrong_for_nan") == "failed"


def test_what_a_person_wrote_is_carried_to_the_next_version(run, accept, file):
    run()
    accept("--reason=Large values\nkeep: 'their' sign.", "--when=x > 100")
    file.write_text(file.read_text().replace("==1.2.*", "==1.1.*"))
    assert (run(), accept(), run()) == ("failed", 0, "xfailed")
    entries = [(each.versions, each.reason, each.when.text) for each in load_known([str(file)])]
    assert entries == [(versions, "Large values keep: 'their' sign.", "x > 100") for versions in ("==1.1.*", "==1.2.*")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pruning_removes_only_what_was_fixed(run, accept, file, monkeypatch, newline):
    run()
    accept()
    file.write_text(file.read_text() + OTHER, newline=newline)
    before = file.read_bytes()
    assert (run(), accept("--prune"), file.read_bytes()) == ("xfailed", 0, before)
    monkeypatch.setenv("FAKE_FIXED", "1")
    assert (run(), accept(), file.read_bytes()) == ("passed", 0, before)
    for _ in range(2):
        assert accept("--prune") == 0
        assert file.read_bytes().decode() == f"format: 1\nfindings:\n{OTHER}".replace("\n", newline)


@pytest.mark.parametrize(
    ("text", "args", "cause"),
    [
        (f"findings:\n{OTHER}format: 1\n", [], 'must end with its "findings"'),
        (f"format: 1\nfindings:\n{OTHER}", ["--when=x >"], "the entry for negate"),
        (f"format: 1\nfindings:\n{OTHER}", ["--only=nothing*"], "has such an id"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(run, accept, file, capsys, text, args, cause):
    run()
    file.parent.mkdir()
    file.write_text(text)
    assert (accept(*args), file.read_text()) == (2, text)
    assert cause in capsys.readouterr().err


def test_a_fault_of_several_calls_is_filed_with_its_program(run, accept, file, tmp_path):
    run()
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    case = report["findings"][0]["case"]
    case["nodes"] = [case["nodes"][0] | {"output": "v0"}, case["nodes"][0] | {"output": "v1", "inputs": {"x": "v0"}}]
    (tmp_path / "out" / "report.json").write_text(json.dumps(report))
    assert (accept(), accept()) == (0, 0)
    (entry,) = load_known([str(file)])
    assert (entry.program, entry.example) == (case, {})


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gbk", "\n")]
)
def test_adding_and_pruning_keep_every_other_byte(run, accept, file, monkeypatch, encoding, newline):
    text = f"format: 1\n# \u4e00\u81f4\nfindings:\n{OTHER}".replace("\n", newline)
    file.parent.mkdir()
    file.write_bytes(text.encode(encoding))
    assert (run(), accept(), run()) == ("failed", 0, "xfailed")
    assert file.read_bytes().startswith(text.encode(encoding))
    monkeypatch.setenv("FAKE_FIXED", "1")
    assert (run(), accept("--prune"), file.read_bytes()) == ("passed", 0, text.encode(encoding))


def test_a_file_in_a_legacy_encoding_takes_any_reason_and_keeps_its_last_comment(run, accept, file):
    # The comment's last byte is a space in Latin-1.
    original = f"format: 1\nfindings:\n{OTHER}".encode() + b"# \x81\xa0\n"
    file.parent.mkdir()
    file.write_bytes(original)
    assert (run(), accept("--reason", "\u4e00\u81f4"), run()) == ("failed", 0, "xfailed")
    assert file.read_bytes().startswith(original)
    assert load_known([str(file)])[-1].reason == "\u4e00\u81f4"
