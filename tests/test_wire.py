import json
import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from pytest_craft.program import codec, dtypes, views
from pytest_craft.program.case import Case, Node, Program
from pytest_craft.program.source import node_source
from pytest_craft.program.tensor import Tensor, storage
from pytest_craft.runner import wire


@st.composite
def tensors(draw):
    dtype = draw(st.sampled_from(dtypes.NAMES))
    data = draw(hnp.arrays(storage(dtype), hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3)))
    return dtypes.make(data, dtype, draw(st.sampled_from(["", *views.NAMED])))


def identity(tensor):
    return tensor.dtype, tensor.shape, tensor.view, tensor.data.dtype


@given(st.lists(tensors(), max_size=4), st.text())
def test_a_message_keeps_every_bit(sent, text):
    received = wire.unpack(wire.encode({"text": text, "nested": [{"tensors": sent}]}))
    assert received["text"] == text
    for before, after in zip(sent, received["nested"][0]["tensors"], strict=True):
        assert identity(after) == identity(before)
        assert after.data.tobytes() == before.data.tobytes()


@given(tensors())
def test_the_json_form_is_strict_and_keeps_values_and_signs(tensor):
    again = codec.decode_tensor(json.loads(json.dumps(codec.encode_tensor(tensor), allow_nan=False)))
    assert identity(again) == identity(tensor)
    for part in (np.real, np.imag):
        before, after = part(tensor.data), part(again.data)
        np.testing.assert_array_equal(after, before)
        assert ((np.signbit(after) == np.signbit(before)) | (before != before)).all()


def test_a_view_is_sent_in_its_own_order():
    view = np.arange(6, dtype="int32").reshape(2, 3).T
    assert wire.unpack(wire.encode(Tensor("int32", view))).data.tolist() == view.tolist()


def test_half_a_message_is_the_end_of_the_stream():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(wire.encode([1, 2, 3])[:-2])
        theirs.close()
        with pytest.raises(EOFError):
            wire.receive(ours)


def test_a_program_of_several_nodes_survives_strict_json():
    nodes = (Node("scale", {"x": "v0"}, {"by": float("inf")}, "v1"), Node("add", {"x": "v1", "y": "v0"}, {}, "v2"))
    case = Case(Program(nodes), {"v0": dtypes.make([1], "float32")})
    again = codec.decode_case(json.loads(json.dumps(codec.encode_case(case), allow_nan=False)))
    assert (again.program, again.digest) == (case.program, case.digest)


def test_the_source_of_a_call_spells_an_infinite_option():
    scope = {}
    exec(node_source(Node("scale", {"x": "v0"}, {"by": float("inf")}), "x * by"), scope)
    assert scope["call"](2) == float("inf")


def test_large_tensors_cross_between_small_ones():
    large = np.arange(200_000, dtype="float32").reshape(400, 500)
    sent = [Tensor("float32", each) for each in (large[:1], large, large.T, large[:2])]
    ours, theirs = socket.socketpair()
    with ours, theirs, ThreadPoolExecutor() as threads:
        threads.submit(wire.send, ours, sent)
        assert all(np.array_equal(a.data, b.data) for a, b in zip(sent, wire.receive(theirs), strict=True))
