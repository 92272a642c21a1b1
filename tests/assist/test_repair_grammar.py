import ast

import pytest

from pytest_craft.authoring.grammar import Bindings, RefusedError, condition
from pytest_craft.catalog.loader import build_operator, load_catalog

PARAMS = {"x": {"tensor": "float"}, "i": {"tensor": "int64", "index": 3}, "axis": {"axis": "x"}, "mode": ["load"]}
OP = build_operator({"params": PARAMS, "pt": "torch.nn.functional.pick(x, i, axis=axis, mode=mode)"}, "pick")
API = "torch.nn.functional.pick"


def check(text):
    return Bindings(OP, "pt", [API]).check(text.replace("API", API))


@pytest.mark.parametrize(
    "text",
    [
        "API(x, i, dim=axis, mode=mode)",
        "channels_first(API(channels_last(x), cast(i, 'int32'), [axis % x.ndim], mode))[0]",
        "API(x, i, tuple([axis]), mode, dtype=dtype_of('float32'), out_type=torch.int64, padding='VALID')",
    ],
)
def test_what_a_porter_would_write_is_taken(text):
    assert check(text).names >= {"x", "i"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("torch.load('weights')", "calls torch.load, which was not offered"),
        ("API(np.load('a'), i, axis, mode)", "calls np.load"),
        ("API(x, i, axis, mode, hook=torch.load)", "uses torch.load"),
        ("API(x, i, axis, mode, [torch.nn][0])", "uses torch.nn"),
        ("API.load(x, i, axis, mode)", "not offered"),
        ("API(x, i, axis, mode).numpy().tofile('a')", "not offered"),
        ("API(x.data, i, axis, mode)", 'attribute "data"'),
        ("dtype_of('load')('a')", "not offered"),
        ("API(x, i, axis, dtype_of(mode))", "takes the name of a dtype"),
        ("API(x, i, axis, max([mode], key=dtype_of))", "not offered"),
        ("API(x, i, axis, mode, dtype_of)", "not a parameter"),
        ("API(x, i, axis, mode, path='notes/a.txt')", "not a plain word"),
        ("API(x, i, axis, mode, **{'a': 1})", "unpacked keyword"),
        ("open('a')", "calls open"),
        ("__import__('os')", "underscore"),
        ("import os", "not an expression"),
        ("(lambda: x)()", "Lambda"),
        ("API(x, i, axis, mode, 9 ** 9 ** 9)", "power"),
        ("0.0", "does not come from an offered API"),
        ("x", "does not come from an offered API"),
        ("(API(x, i, axis, mode), x)[1]", "does not come from an offered API"),
        ("x if axis else API(x, i, axis, mode)", "does not come from an offered API"),
        ("API(1.0, i, axis, mode)", 'no longer uses the input "x"'),
        ("API(x, i, 0, mode)", 'no longer uses the input "axis"'),
        ("API(x.shape, i, axis, mode)", 'no longer uses the values of "x"'),
        ("API(x, i, axis, mode) * 0 + 1", "computes with one"),
        ("API(cast(x, 'float64'), i, axis, mode)", "casts a tensor"),
    ],
)
def test_everything_else_is_refused(text, cause):
    with pytest.raises(RefusedError, match=cause):
        check(text)


def test_conditions_call_no_library_and_build_nothing_large():
    assert condition("x.ndim <= 2 and min(x.shape) > axis - 1", PARAMS).names == {"x", "axis"}
    for text in ("np.load('a')", "x.tofile('a')", "x.ctypes", "[0] * 60000", "2 ** 999", "'%999999999d' % 1", "y", 5):
        with pytest.raises(RefusedError):
            condition(text, PARAMS)


def test_each_binding_of_the_catalogue_could_be_its_own_repair():
    for op in load_catalog().operators.values():
        for framework, binding in op.bindings.items():
            assert Bindings(op, framework, op.apis(framework)).check(ast.unparse(binding.call.tree))
