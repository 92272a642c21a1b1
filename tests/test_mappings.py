from pathlib import Path

import pytest

from pytest_craft.catalog.loader import example_args, load_catalog
from pytest_craft.errors import UsageError

BASIC = Path(__file__).with_name("data") / "basic.yaml"
SOFTMAX = """\
format: 1
operators:
  fine:
    params: {x: {tensor: float}}
    pt: torch.abs(x)
  softmax:
    params:
      x: {tensor: float}
      axis: {axis: x}
    reference: scipy.special.softmax(x, axis)
    tf: tf.nn.softmax(x, axis)
"""


def essence(path):
    catalog = load_catalog([path])
    assert not catalog.broken
    return {n: (op.params, op.bindings, op.reference, op.examples, op.grad) for n, op in catalog.operators.items()}


def test_the_documented_minimum_loads():
    log2, maximum, matmul = load_catalog([BASIC]).operators.values()
    assert list(log2.bindings) == ["pt", "pd", "ms", "tf"]
    assert example_args(log2, log2.examples[0])["x"].data.tolist() == [0.5, 8, float("inf")]
    assert (log2.elementwise, maximum.elementwise, matmul.elementwise, matmul.grad) == (True, True, False, False)
    assert matmul.letters == ("M", "K", "N")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"# 对数 \N{EM DASH} größe\n{text}".encode(),
        lambda text: f"# größe\n{text}".encode("cp1252"),
        lambda text: text.replace("0.5", "5e-1").encode(),
        lambda text: text.replace("tensor: float", "tensor: Float").replace("pt:", "PyTorch:").encode(),
        lambda text: text.replace(": ", ":\N{NO-BREAK SPACE}").replace("format:\xa01", 'format: "1"').encode(),
        lambda text: f"---\n{text}...\n".encode(),
    ],
)
def test_files_as_people_save_them(write, saved):
    assert essence(write(saved(BASIC.read_text()), "folder/mine.yml").parent) == essence(BASIC)


def test_words_stay_words_and_dtypes_may_be_spelt_freely(write):
    text = SOFTMAX.replace("{axis: x}", "[no, on, 1e-3]").replace(
        "x: {tensor: float}\n", "x: {tensor: [Float32, fp16]}\n"
    )
    op = load_catalog([write(text)]).operators["softmax"]
    assert (op.params["axis"].choice, op.dtypes) == (["no", "on", 0.001], ("float32", "float16"))


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (
            "nn.softmax(x, axis)",
            "nn.softmax(x, axsi)",
            11,
            'the tf binding uses "axsi", which is not a parameter. Did you mean "axis"?',
        ),
        ("scipy.special.softmax(x, axis)", "", 10, "the reference is empty"),
        ("reference:", "refrence:", 10, 'unknown key "refrence". Did you mean "reference"?'),
        ("      x: {tensor: float}", "      x: {tensor: flaot32}", 8, 'Did you mean "float32"?'),
        ("      x: {tensor: float}", "      x: {tensor: float, shap: [N]}", 8, 'Did you mean "shape"?'),
        ("      x: {tensor: float}", "      x: {tensor: float, shape: [99999, 99999]}", 8, "over the limit"),
        ("      x: {tensor: float}", "      x: {tensor: float, shape: [axis]}", 7, "in a circle"),
        ("{axis: x}", "{axis: x}\n      axis: [0]", 10, 'the key "axis" appears twice'),
        ("{axis: x}", "{int: [1]}", 9, "expected two bounds"),
        ("{axis: x}", "{axis: x, int: 1}", 9, "exactly one of"),
        ("tf.nn.softmax(x, axis)", "tf.nn.softmax(x, axis", 11, "is not an expression"),
        ("tf.nn.softmax(x, axis)", "x.__class__", 11, "underscore"),
        ("tf.nn.softmax(x, axis)", "'[y for y in x]'", 11, "uses ListComp"),
        ("tf.nn.softmax(x, axis)", "torch.softmax(x, axis)", 11, "calls another framework"),
        (
            "    tf:",
            "    examples: [{x: {dtype: int8, values: [300]}, axis: 0}]\n    tf:",
            11,
            "300 is not a value of int8",
        ),
        ("    tf:", "    examples: [{x: {dtype: int8, values: [[1], []]}, axis: 0}]\n    tf:", 11, "differ in length"),
    ],
)
def test_a_broken_operator_names_its_cause_and_spares_the_rest(write, old, new, line, cause):
    path = write(SOFTMAX.replace(old, new))
    catalog = load_catalog([path])
    assert list(catalog.operators) == ["fine"]
    message = str(catalog.broken[0].error)
    assert f'{path.name}:{line}: operator "softmax": ' in message
    assert cause in message


BOMB = "format: 1\na0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "more than 1,000,000 values"),
        ("format: 1\noperators: " + "[" * 5000 + "]" * 5000, "nested more than 40 deep"),
        ("format: 1\noperators: &a {x: *a}", "has no anchor"),
        ("format: 1\noperators: !!python/object/apply:os.getpid []", "is not allowed"),
        (SOFTMAX.replace("format: 1", "format: 2"), "Upgrade pytest-craft"),
        (SOFTMAX.replace("format: 1\n", ""), 'needs the line "format: 1"'),
        (SOFTMAX.replace("    pt:", "\tpt:"), "not tabs"),
        (SOFTMAX + "format: 1\n", "appears twice"),
        (SOFTMAX + "---\n" + SOFTMAX, "second YAML document"),
        ("", "needs the line"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_file_is_refused(write, text, cause):
    catalog = load_catalog([write(text)])
    assert not catalog.operators
    assert cause in str(catalog.broken[0].error)


def test_an_operator_that_is_defined_twice_is_an_error(write):
    catalog = load_catalog([write(SOFTMAX.replace("softmax:", "fine:"))])
    assert "defined twice" in str(catalog.broken[0].error)


def test_a_later_source_replaces_an_operator(write):
    mine = write(SOFTMAX.replace("softmax:", "log2:"))
    operators = load_catalog([BASIC, mine]).operators
    assert (sorted(operators), list(operators["log2"].bindings)) == (["fine", "log2", "matmul", "maximum"], ["tf"])


def test_a_form_inherits_what_it_leaves_out(write):
    text = SOFTMAX + "    pt: torch.softmax(x, axis)\n    forms:\n      method: {pt: x.softmax(axis)}\n"
    form = load_catalog([write(text)]).operators["softmax.method"]
    assert (form.api("pt"), form.api("tf"), form.inherited) == ("torch.Tensor.softmax", "tf.nn.softmax", {"tf"})


def test_a_missing_path_is_a_usage_error(tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        load_catalog([tmp_path / "nothing.yaml"])
