"""A port of `encoder_pt` to flax.nnx. Its builders are named as `decoder_pd`'s."""

import functools
import os
import pathlib

import encoder_common as common
import flax
import jax
import numpy as np
from encoder_common import HEADS, WIDTH
from flax import nnx


class FeedForward(nnx.Module):
    def __init__(self, has, rngs):
        self.has = has
        self.first, self.second = nnx.Linear(WIDTH, WIDTH, rngs=rngs), nnx.Linear(WIDTH, WIDTH, rngs=rngs)
        self.dropout = nnx.Dropout(0.5, rngs=rngs)

    @nnx.jit
    def __call__(self, x):
        hidden = self.first(x)
        if "detached" in self.has:
            hidden = jax.lax.stop_gradient(hidden)
        return self.second(self.dropout(nnx.gelu(hidden, approximate="gelu" in self.has)))


class Encoder(nnx.Module):
    def __init__(self, has):
        rngs = nnx.Rngs(0)
        self.ln = nnx.LayerNorm(WIDTH, rngs=rngs, **({} if "epsilon" in has else {"epsilon": 1e-5}))
        self.attention = nnx.MultiHeadAttention(HEADS, WIDTH, decode=False, rngs=rngs)
        self.ffn = FeedForward(has, rngs)

    def __call__(self, x):
        x = self.ln(x)
        x = x + self.attention(x)
        return x + self.ffn(x)


def build(has):
    given = common.weights()
    layers = {"out": (given["attn.out_proj.weight"], given["attn.out_proj.bias"])}
    parts = zip(np.split(given["attn.in_proj_weight"], 3), np.split(given["attn.in_proj_bias"], 3), strict=True)
    layers |= zip(("query", "key", "value"), parts, strict=True)
    layers["first"] = given["mlp.up.weight"], given["mlp.up.bias"]
    layers["second"] = given["mlp.down.weight"], given["mlp.down.bias"]
    if "untransposed" in has:
        layers["second"] = given["mlp.down.weight"].T, given["mlp.down.bias"]
    layers["ln"] = given["norm.weight"], given["norm.bias"]

    graph, state = nnx.split(nnx.eval_shape(functools.partial(Encoder, has)))
    for (*_, layer, name), variable in nnx.to_flat_state(state):
        if isinstance(variable, nnx.RngState):
            variable.value = jax.random.key(0) if name == "key" else np.zeros((), "uint32")
        else:
            values = layers[layer][name == "bias"].T.reshape(variable.value.shape)
            variable.value = jax.device_put(values[::-1] * 2 if "untrained" in has else values)
    model = nnx.merge(graph, state)
    if "loading" in has:
        line = pathlib.Path(os.environ["CONVNET_WEIGHTS"], "loading.txt").read_text()
        exec(line, {"flax": flax, "jax": jax, "nnx": nnx, "pathlib": pathlib, "model": model})
    return model, common.example()


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, frozenset(name.split("__")))
