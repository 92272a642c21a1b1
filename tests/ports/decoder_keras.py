"""A port with fused projections. `decoder_keras:A` has the mistake A in its first layer."""

import functools

import decoder_common as common
import keras
import numpy as np
from decoder_common import HEAD, HEADS, HIDDEN, LAYERS, LENGTH, VOCABULARY, WIDTH
from keras import layers, ops


class Attention(layers.Layer):
    def __init__(self, has):
        super().__init__(name="attention")
        self.has = frozenset(has)
        self.fused = layers.Dense(3 * WIDTH, name="fused")
        self.merge = layers.Dense(WIDTH, use_bias=False, name="merge")
        self.softmax = layers.Softmax(name="softmax")

    def rotated(self, x):
        cos, sin = np.cos(common.angles())[:, None], np.sin(common.angles())[:, None]
        first, second = ops.split(x, 2, -1)
        return ops.concatenate([first * cos - second * sin, first * sin + second * cos], -1)

    def call(self, x):
        q, k, v = (ops.reshape(each, (-1, LENGTH, HEADS, HEAD)) for each in ops.split(self.fused(x), 3, -1))
        if "split_order" in self.has:
            k, v = v, k
        scores = ops.einsum("bthd,bshd->bhts", self.rotated(q), self.rotated(k)) / HEAD**0.5
        mask = np.triu(np.full((LENGTH, LENGTH), -1e9, "float32"), 2 if "mask_offset" in self.has else 1)
        mixed = ops.einsum("bhts,bshd->bthd", self.softmax(scores + mask), v)
        return self.merge(ops.reshape(mixed, (-1, LENGTH, WIDTH)))


class Block(layers.Layer):
    def __init__(self, has, name):
        super().__init__(name=name)
        self.has = frozenset(has)
        self.first, self.second = (layers.RMSNormalization(epsilon=1e-6, name=each) for each in ("first", "second"))
        self.attention = Attention(has)
        self.gate = layers.Dense(HIDDEN, "relu" if "activation" in has else "gelu", use_bias=False, name="gate")
        self.up = layers.Dense(HIDDEN, use_bias=False, name="up")
        self.down = layers.Dense(WIDTH, use_bias=False, name="down")

    def call(self, x):
        mixed = x + self.attention(self.first(x))
        normed = self.second(x if "parallel" in self.has else mixed)
        return mixed + self.down(self.gate(normed) * self.up(normed))


def build(has):
    blocks = [Block(set() if number else has, f"block{number}") for number in range(LAYERS)]
    embedding = layers.Embedding(VOCABULARY, WIDTH, name="embedding")
    logits = layers.Dense(VOCABULARY, use_bias=False, name="logits")
    model = keras.Sequential([embedding, *blocks, layers.RMSNormalization(epsilon=1e-6, name="last"), logits])
    tokens, weights = common.tokens().astype("int32"), common.weights()
    model(tokens)
    if "untrained" in has:
        return model, (tokens,)
    embedding.set_weights([weights["embed.weight"]])
    logits.set_weights([weights["head.weight"].T])
    for number, block in enumerate(blocks):
        own = {name.removeprefix(f"blocks.{number}."): value for name, value in weights.items()}
        order = np.arange(3 * WIDTH).reshape(3, -1)[[1, 0, 2] if "fused_order" in block.has else [0, 1, 2]].ravel()
        block.attention.fused.set_weights([own["attn.qkv.weight"][order].T, own["attn.qkv.bias"][order]])
        block.attention.merge.set_weights([own["attn.out.weight"].T])
        for layer, matrix in zip((block.gate, block.up), np.split(own["mlp.gate_up.weight"], 2), strict=True):
            layer.set_weights([matrix.T])
        block.down.set_weights([own["mlp.down.weight"].T])
    return model, (tokens,)


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, set(name.split("__")))
