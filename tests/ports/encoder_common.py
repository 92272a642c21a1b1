"""An encoder layer's weights, in PyTorch's names and layouts, and its example."""

import numpy as np

WIDTH, HEADS = 8, 2


def weights():
    shapes = {"attn.in_proj_weight": (3 * WIDTH, WIDTH), "attn.in_proj_bias": (3 * WIDTH,)}
    for name in ("attn.out_proj", "mlp.up", "mlp.down"):
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    shapes |= {"norm.weight": (WIDTH,), "norm.bias": (WIDTH,)}
    generator = np.random.default_rng(0)
    return {name: generator.normal(0, 0.4, shape).astype("float32") for name, shape in shapes.items()}


def example():
    return (np.random.default_rng(1).normal(size=(3, 5, WIDTH)).astype("float32"),)
