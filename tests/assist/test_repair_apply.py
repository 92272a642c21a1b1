import json
from pathlib import Path

import pytest

from pytest_craft.catalog.loader import load_catalog
from pytest_craft.cli import main

HEAD = "# Mine: \N{GREEK SMALL LETTER SIGMA}\nformat: 1\ntemplates:\n  - &long {call: 'tf.f(x, dim=0)', slow: true}\n"
HEAD += "  - &base {tf: 'tf.f(x, dim=0)'}\noperators:\n  f:  # the first\n    params: {x: {tensor: float}}\n"
TAIL = "\n  # The second.\n  g:\n    params: {x: {tensor: float}}\n    tf: *long\n"
OLD, NEW = "tf.f(x, dim=0)", "tf.f(x, axis=0)"
SPELLINGS = {
    "plain": f"    tf: {OLD}  # here\n",
    "quoted": f'    TensorFlow: "{OLD}"  # here\n',
    "folded": "    tf: >  # here\n      tf.f(x,\n      dim=0)\n    note: kept\n",
    "long": f"    tf:\n      call: {OLD}  # here\n      slow: true\n",
    "flow": f"    tf: {{call: '{OLD}', slow: true}}  # here\n",
    "alias": "    tf: *long  # here\n",
    "merged": "    <<: *base  # here\n",
    "merged call": "    tf: {<<: *long, grad: false}  # here\n",
}
EXAMPLE = {"x": {"dtype": "float32", "values": ["nan", 1e-05]}}


@pytest.fixture
def apply(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options, **change):
        if content:
            Path("mine.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        binding = {} if "example" in change else {"framework": "tf", "before": {"call": OLD}, "after": {"call": NEW}}
        change = {"file": "mine.yaml", "operator": "f", "by": "rule"} | binding | change
        Path("repairs.json").write_text(json.dumps({"format": 1, "changes": [change]}))
        return main(["apply", ".", *options])

    return run


def operators():
    return load_catalog(["mine.yaml"]).operators


@pytest.mark.parametrize("entry", SPELLINGS.values(), ids=SPELLINGS)
def test_each_spelling_is_edited_and_keeps_its_comments(apply, entry):
    assert apply(HEAD + entry + TAIL, after={"call": NEW, "when": "x.ndim > 0", "dtypes": ["float32"]}) == 0
    binding, text = operators()["f"].bindings["tf"], Path("mine.yaml").read_text()
    assert (binding.call.text, binding.when.text, binding.dtypes) == (NEW, "x.ndim > 0", ("float32",))
    assert binding.slow == ("slow" in entry or "*long" in entry)
    assert (text.startswith(HEAD), text.endswith(TAIL), "  # here\n" in text) == (True, True, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-7"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_other_byte_stays(apply, encoding, newline):
    text = (HEAD + SPELLINGS["plain"] + TAIL).replace("\n", newline)
    assert apply(text.encode(encoding)) == apply(None) == 0
    assert Path("mine.yaml").read_bytes() == text.replace(f"tf: {OLD}", f"tf: {NEW}").encode(encoding)


@pytest.mark.parametrize(
    "examples",
    [
        "",
        "    examples: []\n",
        "    examples: [{x: {dtype: float32, values: [1]}}]\n",
        "    examples:\n    - x:\n        dtype: float32\n        values: [1]\n    note: last\n",
        "    examples:\n      # Mine.\n      - x: {dtype: float32, values: [1]}\n",
    ],
)
def test_examples_are_added_only_on_request(apply, examples):
    text = HEAD + SPELLINGS["plain"] + examples + TAIL
    assert (apply(text, example=EXAMPLE), Path("mine.yaml").read_text()) == (0, text)
    assert apply(None, "--examples", example=EXAMPLE) == apply(None, "--examples", example=EXAMPLE) == 0
    assert (len(operators()["f"].examples), EXAMPLE in operators()["f"].examples) == (1 + ("values" in examples), True)


def test_a_form_is_edited_apart_from_its_operator(apply):
    assert apply(HEAD + SPELLINGS["plain"] + f"    forms:\n      other: {{tf: '{OLD}'}}\n", form="other") == 0
    assert [op.bindings["tf"].call.text for op in operators().values()] == [OLD, NEW]


@pytest.mark.parametrize(
    ("entry", "change", "cause"),
    [
        ("    tf: tf.g(x)\n", {}, "has changed since the run"),
        (
            f"    tf: &mine {{call: '{OLD}'}}\n  h: {{params: {{x: {{tensor: int}}}}, tf: *mine}}\n",
            {},
            'shared with "h"',
        ),
        (SPELLINGS["plain"], {"after": {"call": "tf.f(y)"}}, "would no longer load"),
        (SPELLINGS["plain"], {"operator": "h"}, "no such operator"),
        (SPELLINGS["plain"], {"file": ""}, "built-in catalogue"),
        (SPELLINGS["plain"], {"file": "gone.yaml"}, "cannot read gone.yaml"),
    ],
)
def test_what_cannot_be_applied_changes_nothing(apply, capsys, entry, change, cause):
    assert (apply(HEAD + entry, **change), Path("mine.yaml").read_text()) == (1, HEAD + entry)
    assert cause in capsys.readouterr().err


def test_a_dry_run_prints_the_diff(apply, capsys):
    text = HEAD + SPELLINGS["plain"]
    assert (apply(text, "--dry-run"), Path("mine.yaml").read_text()) == (0, text)
    assert f"+    tf: {NEW}  # here" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format": 2}', "upgrade"), ("--- a", "not JSON"), ('{"format": 1}', '"changes" is missing')]
)
def test_a_bad_patch_is_named(write, capsys, text, cause):
    assert main(["apply", str(write(text, "repairs.json"))]) == 2
    assert cause in capsys.readouterr().err
