"""Whole programs, written briefly."""

import numpy as np

from pytest_craft.catalog.defaults import completed_case
from pytest_craft.catalog.loader import load_catalog
from pytest_craft.program import dtypes
from pytest_craft.program.calling import Calling, Write
from pytest_craft.program.case import Case, Node, Program

OPERATORS = load_catalog().operators


def step(output, operator, write=None, by_caller=False, **arguments):
    """A string that begins with x, v or n is an operand. `write` holds the fields of a `Write`."""
    inputs = {key: value for key, value in arguments.items() if isinstance(value, str) and value[0] in "xvn"}
    options = {key: value for key, value in arguments.items() if key not in inputs}
    return Node(operator, inputs, options, output, write=write and Write(*write), by_caller=by_caller)


def assign(into, at, value):
    return step(f"w{into}{len(at)}", "identity", ("assign", into, at), x=value)


def whole(nodes, returned, wrt=(), given=(0,), numbers=(), **arrays):
    tensors = {}
    for name, array in arrays.items():
        tensors[name] = dtypes.make(array, np.asarray(array).dtype.name)
    program = Program(tuple(nodes), Calling(tuple(returned), given, tuple(dict(numbers).items())))
    return completed_case(Case(program, tensors, wrt), OPERATORS)
