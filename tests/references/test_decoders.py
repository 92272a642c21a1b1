"""Attention, experts and quantisation, against other ways of computing the same."""

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pytest_craft.oracle.references import attention, experts, quantization, sequence

FORMATS = ("float8_e4m3fn", "float8_e5m2")


def normal(*shape: int) -> np.ndarray:
    return np.random.default_rng(sum(shape)).normal(size=shape)


def test_a_cache_gives_the_last_rows_of_causal_attention() -> None:
    q, (k, v) = normal(1, 4, 5, 3), normal(2, 1, 2, 5, 3)
    out, keys, _ = attention.cached(q[:, :, 3:], k[:, :, 3:], v[:, :, 3:], k[:, :, :3], v[:, :, :3], 0.5)
    assert_allclose(out, sequence.attention(q, k, v, causal=True, scale=0.5)[:, :, 3:])
    assert_array_equal(keys, k)


def test_a_window_of_one_position_gives_its_value() -> None:
    q, k, v = normal(3, 1, 2, 4, 3)
    assert_allclose(attention.windowed(q, k, v, 0, 0, 1), v)


def test_rotary_layouts_are_products_of_complex_numbers() -> None:
    x, angles = normal(3, 5), normal(3, 2)
    for interleaved, real, imaginary in ((False, [0, 1], [2, 3]), (True, [0, 2], [1, 3])):
        turned = attention.rotary(x, np.cos(angles), np.sin(angles), interleaved)
        expected = (x[:, real] + 1j * x[:, imaginary]) * np.exp(1j * angles)
        assert_allclose(turned[:, real] + 1j * turned[:, imaginary], expected)
        assert_array_equal(turned[:, 4], x[:, 4])


def test_tokens_are_dispatched_by_expert_and_then_in_order() -> None:
    assert experts.dispatch(np.arange(3.0), np.array([[1, 0], [2, 1], [0, 1]])).tolist() == [0, 2, 0, 1, 2, 1]


@pytest.mark.parametrize("name", FORMATS)
def test_every_float16_is_rounded_to_float8_as_ml_dtypes_does(name: str) -> None:
    x = np.arange(2**16).astype(np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        expected = x.astype(getattr(ml_dtypes, name)).astype(float)
        assert_array_equal(quantization.to_float8(x.astype(float), name), expected)


@pytest.mark.parametrize("name", FORMATS)
def test_every_float8_is_read_as_ml_dtypes_does(name: str) -> None:
    bits = np.arange(256).astype(np.uint8)
    with np.errstate(all="ignore"):
        assert_array_equal(quantization.from_float8(bits, name), bits.view(getattr(ml_dtypes, name)).astype(float))


def test_int4_is_packed_low_bits_first_and_comes_back() -> None:
    packed = np.arange(-128, 128).astype(np.int8)[:, None]
    assert_array_equal(quantization.pack_int4(quantization.unpack_int4(packed)), packed)
    assert quantization.pack_int4(np.array([[-1], [2]], np.int8)).item() == 0x2F
