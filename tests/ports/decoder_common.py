"""A decoder's weights and example, which all its versions load."""

import numpy as np

WIDTH, HEADS, HIDDEN, VOCABULARY, LAYERS, LENGTH = 16, 2, 24, 20, 2, 6
HEAD = WIDTH // HEADS


def weights(deviation=0.2):
    """In PyTorch's layouts. The norms are as they are before any training, which leaves nothing to tell them by."""
    shapes = {"embed.weight": (VOCABULARY, WIDTH), "head.weight": (VOCABULARY, WIDTH)}
    for number in range(LAYERS):
        shapes[f"blocks.{number}.attn.qkv.weight"] = (3 * WIDTH, WIDTH)
        shapes[f"blocks.{number}.attn.qkv.bias"] = (3 * WIDTH,)
        shapes[f"blocks.{number}.attn.out.weight"] = (WIDTH, WIDTH)
        shapes[f"blocks.{number}.mlp.gate_up.weight"] = (2 * HIDDEN, WIDTH)
        shapes[f"blocks.{number}.mlp.down.weight"] = (WIDTH, HIDDEN)
    generator = np.random.default_rng(0)
    return {name: generator.normal(0, deviation, shape).astype("float32") for name, shape in shapes.items()}


def tokens():
    return np.random.default_rng(1).integers(VOCABULARY, size=(2, LENGTH))


def angles(base=10000.0):
    return np.outer(np.arange(LENGTH), base ** (-np.arange(0, HEAD, 2) / HEAD)).astype("float32")
