"""Probes tell the statements that a tracing function would, and change nothing else."""

import ast
import importlib
import sys

import pytest

from pytest_craft.runner.probes import Probes, add_probes

SOURCE = '''
import functools

def wrapped(function):
    @functools.wraps(function)
    def call(*args):
        return function(*args)
    return call

class Base:
    def twice(self, x):
        return 2 * x

class Child(Base):
    def twice(self, x):
        """Its text."""
        self.__hidden = super().twice(x)
        return self.__hidden

@wrapped
def work(x):
    total = 0
    if x < 0:
        return None
    for each in range(x):
        if each == 2:
            continue
        total += Child().twice(each)
    try:
        total //= x
    except ZeroDivisionError:
        total = -1
    match x:
        case 1:
            total += 100
    return total

REGISTRY = {"work": work}
'''


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "probed_example.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("gc.freeze", lambda: None)
    yield importlib.import_module("probed_example")
    del sys.modules["probed_example"]


def traced(module, x):
    lines = set()

    def trace(frame, event, argument):
        if event == "line" and frame.f_code.co_filename == module.__file__:
            lines.add(frame.f_lineno)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        return module.work(x), lines
    finally:
        sys.settrace(before)


@pytest.mark.parametrize("x", [-1, 0, 1, 4])
def test_the_blocks_hold_the_statements_that_ran(module, x):
    blocks = {}
    add_probes(ast.parse(SOURCE), lambda block: blocks.setdefault(block[0].lineno, [s.lineno for s in block]) and 0)
    result, lines = traced(module, x)
    probes = Probes([module])
    assert module.REGISTRY["work"](x) == result
    ran = {line for name in probes.take() for line in blocks[int(name.rpartition(":")[2])]}
    assert ran == lines & {line for block in blocks.values() for line in block}


def test_a_block_is_told_once_until_they_are_cleared(module):
    probes = Probes([module])
    module.work(-1)
    first = probes.take()
    module.work(-1)
    assert (len(first), probes.take()) == (3, [])
    probes.clear()
    module.work(-1)
    assert probes.take() == first
