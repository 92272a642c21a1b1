"""Kernels of language models, written in blocks as real ones are: correct ones, and ones with a planted fault.

`correct_NAME()` and `faulty_NAME()` return what `--craft-kernel` takes.
"""

import math

import torch
import torch.nn.functional as F

BLOCK = 32


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape) + len(shape))).to(dtype)


def wide(x):
    return x.to(torch.promote_types(x.dtype, torch.float32))


def offer(family, make, definition, examples, correct, faulty):
    for prefix, variants in (("correct", correct), ("faulty", faulty)):
        for variant in variants:
            globals()[f"{prefix}_{family}_{variant}"] = lambda variant=variant: (make(variant), definition, examples())


def plain_attention(q, k, v, causal):
    scores = q @ k.transpose(-1, -2) / math.sqrt(q.shape[-1])
    if causal:
        hidden = torch.ones(scores.shape[-2:], dtype=torch.bool).triu(1)
        scores = scores.masked_fill(hidden, -math.inf)
    return scores.softmax(-1) @ v


def flash_attention(variant):
    def scores_of(q, k, start, causal):
        block = k[..., start : start + BLOCK, :]
        if variant == "half_scores":
            scores = wide(q @ block.mT) * q.shape[-1] ** -0.5
        else:
            scores = (wide(q) * q.shape[-1] ** -0.5) @ wide(block).mT
        if not causal:
            return scores
        rows, columns = torch.arange(q.shape[-2])[:, None], start + torch.arange(block.shape[-2])
        if variant == "local_mask":
            columns = columns % (2 * BLOCK)
        return scores.masked_fill(columns > rows, -math.inf)

    class Attention(torch.autograd.Function):
        @staticmethod
        def forward(ctx, q, k, v, causal):
            first = 0.0 if variant == "maximum_from_zero" else -math.inf
            most = torch.full((*q.shape[:-1], 1), first, dtype=wide(q).dtype)
            total, out = torch.zeros_like(most), torch.zeros(q.shape, dtype=most.dtype)
            for start in range(0, k.shape[-2], BLOCK):
                scores = scores_of(q, k, start, causal)
                new = torch.maximum(most, scores.amax(-1, keepdim=True))
                safe = new.masked_fill(new == -math.inf, 0)
                weights, factor = (scores - safe).exp(), (most - safe).exp()
                total, most = total * factor + weights.sum(-1, keepdim=True), new
                if variant == "rounded_weights":
                    weights = wide(weights.to(v.dtype))
                if variant == "no_rescale" and start >= 4 * BLOCK:
                    factor = 1
                out = out * factor + weights @ wide(v[..., start : start + BLOCK, :])
            out = (out / total).to(q.dtype)
            ctx.save_for_backward(q, k, v, out, most + total.log())
            ctx.causal = causal
            return out

        @staticmethod
        def backward(ctx, dout):
            q, k, v, out, logsumexp = ctx.saved_tensors
            causal, scale = ctx.causal and variant != "unmasked_backward", q.shape[-1] ** -0.5
            dout, delta = wide(dout), (wide(dout) * wide(out)).sum(-1, keepdim=True)
            dq, dk, dv = torch.zeros_like(dout), torch.empty_like(wide(k)), torch.empty_like(wide(v))
            end = k.shape[-2]
            if variant == "backward_tail" and end > 2 * BLOCK:
                end -= end % BLOCK
            for start in range(0, end, BLOCK):
                part = slice(start, start + BLOCK)
                weights = (scores_of(q, k, start, causal) - logsumexp).exp()
                dscores = weights * (dout @ wide(v[..., part, :]).mT - delta) * scale
                dq += dscores @ wide(k[..., part, :])
                dk[..., part, :], dv[..., part, :] = dscores.mT @ wide(q), weights.mT @ dout
            return dq.to(q.dtype), dk.to(q.dtype), dv.to(q.dtype), None

    return Attention


offer(
    "attention",
    flash_attention,
    plain_attention,
    lambda: (normal(2, 3, 5, 8), normal(2, 3, 5, 8) * 0.9, normal(2, 3, 5, 8).flip(0), True),
    ["flash", "rounded_weights"],
    ["half_scores", "local_mask", "maximum_from_zero", "no_rescale", "unmasked_backward", "backward_tail"],
)


def grouped_attention(variant):
    def attention(q, k, v, mask):
        group = q.shape[1] // k.shape[1]
        if variant == "tiled_heads":
            k, v = k.repeat(1, group, 1, 1), v.repeat(1, group, 1, 1)
        else:
            k, v = k.repeat_interleave(group, 1), v.repeat_interleave(group, 1)
        scores = wide(q) @ wide(k).mT / math.sqrt(q.shape[-1])
        if variant == "empty_row":
            return (scores.masked_fill(~mask, -math.inf).softmax(-1) @ wide(v)).to(q.dtype)
        if variant == "small_fill":
            scores = scores.masked_fill(~mask, -1e3)
        else:
            scores = scores.masked_fill(~mask & mask.any(-1, keepdim=True), -math.inf)
        return ((scores.softmax(-1) * mask.any(-1, keepdim=True)) @ wide(v)).to(q.dtype)

    return attention


offer(
    "grouped",
    grouped_attention,
    lambda q, k, v, mask: F.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True),
    lambda: (normal(3, 4, 5, 8), normal(3, 2, 7, 8), normal(3, 2, 7, 8).flip(2), normal(3, 1, 5, 7) > -1),
    ["masked"],
    ["tiled_heads", "empty_row", "small_fill"],
)


def plain_rotary(x, cos, sin):
    first, second = x.chunk(2, -1)
    return x * cos + torch.cat([-second, first], -1) * sin


def rotary(variant):
    def turned(x, cos, sin):
        half = x.shape[-1] // 2
        cos, sin = wide(cos[:, :half]), wide(sin[:, :half])
        if variant == "wrapped_positions":
            positions = torch.arange(len(cos)) % 2048
            cos, sin = cos[positions], sin[positions]
        if variant == "dense_heads" and x.transpose(1, 2).is_contiguous():
            x = x.transpose(1, 2).reshape(x.shape)
        first, second = wide(x[..., :half]), wide(x[..., half:])
        out = torch.empty(x.shape, dtype=x.dtype)
        out[..., :half], out[..., half:] = first * cos - second * sin, second * cos + first * sin
        return out

    class Rotary(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, cos, sin):
            ctx.save_for_backward(cos, sin)
            return turned(x, cos, sin)

        @staticmethod
        def backward(ctx, dy):
            cos, sin = ctx.saved_tensors
            dx = turned(dy, cos, sin if variant == "backward_sign" else -sin)
            if variant == "writes_cotangent" and dy.is_contiguous():
                dx = dy.copy_(dx)
            return dx, None, None

    return Rotary.apply


def rotary_examples():
    angles = torch.arange(5.0)[:, None] * 1e4 ** -(torch.arange(4) / 4)
    angles = torch.cat([angles, angles], -1)
    return normal(2, 3, 5, 8), angles.cos(), angles.sin()


offer(
    "rotary",
    rotary,
    plain_rotary,
    rotary_examples,
    ["halves"],
    ["wrapped_positions", "dense_heads", "backward_sign", "writes_cotangent"],
)


def plain_positions(x, positions):
    half = x.shape[-1] // 2
    angles = positions[:, None].float() * 1e4 ** -(torch.arange(half) / half)
    even, odd = x[..., 0::2], x[..., 1::2]
    cos, sin = angles.cos(), angles.sin()
    return torch.stack([even * cos - odd * sin, odd * cos + even * sin], -1).flatten(-2).to(x.dtype)


def by_positions(variant):
    def rotated(x, positions):
        half = x.shape[-1] // 2
        positions = positions.to(x.dtype) if variant == "half_positions" else positions
        angles = positions[:, None].float() * torch.exp(torch.arange(half) * (-math.log(1e4) / half))
        pairs = torch.view_as_complex(wide(x).contiguous().clone().unflatten(-1, (half, 2)))
        return torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles)).flatten(-2).to(x.dtype)

    return rotated


offer(
    "positions",
    by_positions,
    plain_positions,
    lambda: (normal(3, 5, 8), torch.tensor([0, 1, 2, 700, 3001])),
    ["complex"],
    ["half_positions"],
)


def gated(variant):
    @torch.library.custom_op(f"llm_kernels::gated_{variant}", mutates_args=())
    def forward(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
        out = torch.empty(gate.shape, dtype=gate.dtype)
        count, values = gate.numel(), wide(gate) * wide(gate).sigmoid() * wide(up)
        if variant == "exp_overflow":
            values = wide(gate) * wide(gate).exp() / (1 + wide(gate).exp()) * wide(up)
        if variant == "unwritten" and count > 1024:
            count -= count % 1024
        out.view(-1)[:count] = values.reshape(-1)[:count]
        if variant == "overrun" and count > 64 and count % 64:
            out.as_strided([-count % 64], [1], count).zero_()
        return out

    @forward.register_fake
    def _(gate, up):
        if variant == "fake_dtype":
            return gate.new_empty(gate.shape, dtype=torch.float32)
        return torch.empty_like(gate) if variant == "fake_like" else gate.new_empty(gate.shape)

    @torch.library.custom_op(f"llm_kernels::gated_{variant}_backward", mutates_args=())
    def backward(dy: torch.Tensor, gate: torch.Tensor, up: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        g, sigmoid = wide(gate), wide(gate).sigmoid()
        slope = sigmoid * (1 + g * (1 - sigmoid))
        if variant == "saturated_slope":
            slope = torch.where(g > 8, 1, slope)
        return (dy * slope * up).to(dy.dtype).contiguous(), (dy * (g * sigmoid)).to(dy.dtype).contiguous()

    @backward.register_fake
    def _(dy, gate, up):
        return gate.new_empty(gate.shape), up.new_empty(up.shape[-1:] if variant == "fake_backward" else up.shape)

    workspace = {}

    def save(ctx, inputs, output):
        if variant == "shared_workspace":
            inputs = (
                [workspace.setdefault((n, x.shape, x.dtype), x.detach().clone()) for n, x in enumerate(inputs)],
                inputs,
            )
            inputs = [kept.copy_(x.detach()) for kept, x in zip(*inputs, strict=True)]
        ctx.inputs = inputs

    forward.register_autograd(lambda ctx, dy: backward(dy, *ctx.inputs), setup_context=save)
    return forward


offer(
    "gated",
    gated,
    lambda gate, up: F.silu(gate) * up,
    lambda: (normal(3, 10), normal(3, 10).flip(0)),
    ["custom_op", "fake_like"],
    ["exp_overflow", "unwritten", "overrun", "fake_dtype", "fake_backward", "saturated_slope", "shared_workspace"],
)


def plain_geglu(x):
    gate, up = x.chunk(2, -1)
    return F.gelu(gate) * up


def geglu(variant):
    def fused(x):
        half = x.shape[-1] // 2
        gate, up = x[..., :half].float(), x[..., half:].float()
        if variant == "tanh":
            return (F.gelu(gate, approximate="tanh") * up).to(x.dtype)
        return (0.5 * gate * (1 + torch.erf(gate * 0.5**0.5)) * up).to(x.dtype)

    return fused


offer("geglu", geglu, plain_geglu, lambda: (normal(3, 10, dtype=torch.bfloat16),), ["erf_in_float32"], ["tanh"])


def cross_entropy(variant):
    class CrossEntropy(torch.autograd.Function):
        @staticmethod
        def forward(ctx, logits, target):
            x, kept = wide(logits), target != -100
            index = torch.where(kept, target, 0)
            if variant == "short_index":
                index = index.to(torch.int16).long()
            seen = x[:, :32768] if variant == "vocabulary_cap" else x
            logsumexp = torch.stack([part.logsumexp(-1) for part in seen.split(4096, -1)]).logsumexp(0)
            if variant == "half_logsumexp":
                logsumexp = logits.exp().sum(-1).log()
            losses = torch.where(kept, logsumexp - x.gather(1, index[:, None])[:, 0], 0)
            count = len(target) if variant == "counts_ignored" else kept.sum()
            ctx.save_for_backward(logits, logsumexp, index, kept)
            ctx.count = count
            return (losses.sum() / count).to(logits.dtype)

        @staticmethod
        def backward(ctx, dloss):
            logits, logsumexp, index, kept = ctx.saved_tensors
            dx = (wide(logits) - logsumexp[:, None]).exp()
            dx[torch.arange(len(dx)), index] -= 1
            if variant != "ignored_gradient":
                dx = torch.where(kept[:, None], dx, 0)
            dx = (dx * (1 if variant == "unscaled" else wide(dloss)) / ctx.count).to(logits.dtype)
            if variant == "gradient_in_logits":
                logits.data.copy_(dx)
            return dx, None

    return CrossEntropy.apply


offer(
    "cross_entropy",
    cross_entropy,
    lambda logits, target: F.cross_entropy(logits, target),
    lambda: (normal(4, 11), torch.tensor([3, -100, 0, 7])),
    ["chunked"],
    [
        *("short_index", "vocabulary_cap", "half_logsumexp", "counts_ignored"),
        *("ignored_gradient", "unscaled", "gradient_in_logits"),
    ],
)
