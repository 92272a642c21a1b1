"""A port with split projections and other names. `decoder_pd:A__B` has the mistakes A and B in its last layer."""

import functools

import decoder_common as common
import numpy as np
import paddle
from decoder_common import HEAD, HEADS, HIDDEN, LAYERS, LENGTH, VOCABULARY, WIDTH
from paddle import nn


class Norm(nn.Layer):
    def __init__(self, epsilon=1e-6):
        super().__init__()
        self.gain = self.create_parameter([WIDTH], default_initializer=nn.initializer.Constant(1))
        self.small = paddle.to_tensor(epsilon).item()

    def forward(self, x):
        return self.gain * x / paddle.sqrt((x * x).mean(-1, keepdim=True) + self.small)


def linear(inputs, outputs, bias=False):
    return nn.Linear(inputs, outputs, bias_attr=None if bias else False)


class SelfAttention(nn.Layer):
    def __init__(self, has):
        super().__init__()
        self.has = has
        self.q_proj, self.k_proj, self.v_proj = (linear(WIDTH, WIDTH, True) for _ in range(3))
        self.o_proj = linear(WIDTH, WIDTH)

    def rotated(self, x):
        angles = paddle.to_tensor(common.angles(500.0 if "rotary_base" in self.has else 10000.0))
        cos, sin = angles.cos(), angles.sin()
        if self.has & {"rotary_layout", "permuted"}:
            even, odd = x[..., 0::2], x[..., 1::2]
            return paddle.stack([even * cos - odd * sin, even * sin + odd * cos], -1).flatten(3)
        first, second = x[..., : HEAD // 2], x[..., HEAD // 2 :]
        return paddle.concat([first * cos - second * sin, first * sin + second * cos], -1)

    def forward(self, x, mask):
        projected = (each(x) for each in (self.q_proj, self.k_proj, self.v_proj))
        q, k, v = (each.reshape([0, 0, HEADS, HEAD]).transpose([0, 2, 1, 3]) for each in projected)
        scale = (WIDTH if "scale" in self.has else HEAD) ** -0.5
        if "scale_in_weights" in self.has:
            scale = 1.0
        if "detached" in self.has:
            k = k.detach()
        scores = paddle.matmul(self.rotated(q), self.rotated(k), transpose_y=True) * scale
        if "no_mask" not in self.has:
            scores += mask
        weights = nn.functional.dropout(nn.functional.softmax(scores), 0.3, training="dropout" in self.has)
        return self.o_proj(paddle.matmul(weights, v).transpose([0, 2, 1, 3]).flatten(2))


class FeedForward(nn.Layer):
    def __init__(self, has):
        super().__init__()
        self.has = has
        self.w1, self.w3, self.w2 = linear(WIDTH, HIDDEN), linear(WIDTH, HIDDEN), linear(HIDDEN, WIDTH)

    def forward(self, x):
        gate, up = self.w1(x), self.w3(x)
        if "gate_order" in self.has:
            gate, up = up, gate
        return self.w2(nn.functional.gelu(gate, approximate="tanh_gelu" in self.has) * up)


class Layer(nn.Layer):
    def __init__(self, has):
        super().__init__()
        self.has = has
        self.input_norm, self.self_attn = Norm(), SelfAttention(has)
        self.post_norm, self.ffn = Norm(1e-5 if "epsilon" in has else 1e-6), FeedForward(has)

    def forward(self, x, mask):
        if "post_norm" in self.has:
            x = self.input_norm(x + self.self_attn(x, mask))
            return self.post_norm(x + self.ffn(x))
        normed = self.input_norm(x)
        x = (normed if "residual" in self.has else x) + self.self_attn(normed, mask)
        return x + self.ffn(self.post_norm(x))


class Body(nn.Layer):
    def __init__(self, has):
        super().__init__()
        self.has = has
        self.embed_tokens, self.final_norm = nn.Embedding(VOCABULARY, WIDTH), Norm()
        self.layers = nn.LayerList([Layer(has if number or "everywhere" in has else set()) for number in range(LAYERS)])

    def forward(self, tokens):
        x, mask = self.embed_tokens(tokens), paddle.triu(paddle.full([LENGTH, LENGTH], -1e9), 1)
        if "scaled_embedding" in self.has:
            x = x * WIDTH**0.5
        for layer in self.layers:
            x = layer(x, mask)
        return x if "no_final_norm" in self.has else self.final_norm(x)


class Decoder(nn.Layer):
    def __init__(self, has):
        super().__init__()
        self.model, self.lm_head = Body(has), linear(WIDTH, VOCABULARY)

    def forward(self, tokens):
        return self.lm_head(self.model(tokens))


def load(layer, weights, prefix):
    attention, has = layer.self_attn, layer.has
    matrices = np.split(weights[f"{prefix}.attn.qkv.weight"], 3)
    biases = np.split(weights[f"{prefix}.attn.qkv.bias"], 3)
    if "permuted" in has:  # This is right: it makes interleaved pairs of what are halves in the source.
        order = np.arange(WIDTH).reshape(HEADS, 2, -1).transpose(0, 2, 1).ravel()
        matrices[:2], biases[:2] = [each[order] for each in matrices[:2]], [each[order] for each in biases[:2]]
    if "scale_in_weights" in has:  # So is this.
        matrices[0], biases[0] = matrices[0] * HEAD**-0.5, biases[0] * HEAD**-0.5
    for name, matrix, bias in zip("qkv", matrices, biases, strict=True):
        projection = getattr(attention, f"{name}_proj")
        is_as_it_is = "all_untransposed" in has or f"{name}_untransposed" in has
        projection.weight.set_value(matrix if is_as_it_is else matrix.T.copy())
        projection.bias.set_value(bias)
    if "not_loaded" not in has:
        attention.o_proj.weight.set_value(weights[f"{prefix}.attn.out.weight"].T.copy())
    gate, up = np.split(weights[f"{prefix}.mlp.gate_up.weight"], 2)
    for each, matrix in (
        (layer.ffn.w1, gate),
        (layer.ffn.w3, up),
        (layer.ffn.w2, weights[f"{prefix}.mlp.down.weight"]),
    ):
        each.weight.set_value(matrix.T.copy())


def build(has):
    model, weights = Decoder(has), common.weights(0.02 if "faint" in has else 0.2)
    if "untrained" not in has:
        model.model.embed_tokens.weight.set_value(weights["embed.weight"])
        model.lm_head.weight.set_value(weights["head.weight"].T.copy())
        for number, layer in enumerate(model.model.layers):
            load(layer, weights, f"blocks.{number}")
    hints = {"model.layers.0": "blocks.1", "model.layers.1": "blocks.0"} if "crossed" in has else {}
    return model, (paddle.randint(0, VOCABULARY, [2, LENGTH]),), {"modules": hints}


def __getattr__(name):
    if name.startswith("_"):
        raise AttributeError(name)
    return functools.partial(build, set(name.split("__")))
