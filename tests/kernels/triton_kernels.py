"""Real Triton kernels, for Triton's interpreter: two of our own, and two of Liger-Kernel's."""

import torch
import torch.nn.functional as F
import triton
import triton.language as tl

BLOCK = 128


@triton.jit
def square_sums(x, out, columns, blocks, BLOCK: tl.constexpr):
    row, total = tl.program_id(0), tl.zeros([BLOCK], tl.float32)
    for block in range(blocks):
        at = block * BLOCK + tl.arange(0, BLOCK)
        values = tl.load(x + row * columns + at, mask=at < columns, other=0).to(tl.float32)
        total += values * values
    tl.store(out + row, tl.sqrt(tl.sum(total)))


@triton.jit
def doubled(x, out, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, 2 * tl.load(x + at, mask=at < count, other=0))


def norms(count_blocks):
    def norm(x):
        out = torch.empty(len(x), dtype=x.dtype)
        square_sums[(len(x),)](x.contiguous(), out, x.shape[1], count_blocks(x.shape[1]), BLOCK)
        return out

    return norm, lambda x: x.square().sum(-1).sqrt(), (torch.randn(3, 10),), {"dtypes": "float16"}


def case_norm():
    return norms(lambda columns: triton.cdiv(columns, BLOCK))


def case_norm_without_tail():
    return norms(lambda columns: max(1, columns // BLOCK))


def case_unmasked_store():
    def double(x):
        out = torch.empty(x.shape, dtype=x.dtype)
        doubled[(triton.cdiv(len(x), BLOCK),)](x.contiguous(), out, len(x), BLOCK)
        return out

    return double, lambda x: 2 * x, (torch.randn(BLOCK),), {"dtypes": "float32"}


def case_liger_softmax():
    from liger_kernel.ops.softmax import LigerSoftmaxFunction

    return LigerSoftmaxFunction.apply, lambda x: x.softmax(-1), (torch.randn(3, 10),)


def case_liger_cross_entropy():
    return (*case_liger_cross_entropy_undeclared(), {"overwrites": "logits"})


def case_liger_cross_entropy_undeclared():
    from liger_kernel.transformers.functional import liger_cross_entropy

    def loss(logits, target):
        return liger_cross_entropy(logits, target)

    examples = torch.randn(4, 11), torch.tensor([3, -100, 0, 7])
    return loss, lambda logits, target: F.cross_entropy(logits, target), examples
