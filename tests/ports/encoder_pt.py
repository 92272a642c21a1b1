"""The source of `encoder_nnx`, with PyTorch's defaults."""

import encoder_common as common
import torch
from encoder_common import HEADS, WIDTH
from torch import nn


class Mlp(nn.Module):
    def __init__(self):
        super().__init__()
        self.up, self.down = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, x):
        return self.down(nn.functional.gelu(self.up(x)))


class Encoder(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm, self.mlp = nn.LayerNorm(WIDTH), Mlp()
        self.attn = nn.MultiheadAttention(WIDTH, HEADS, batch_first=True)

    def forward(self, x):
        x = self.norm(x)
        x = x + self.attn(x, x, x, need_weights=False)[0]
        return x + self.mlp(x)


def build():
    model = Encoder()
    model.load_state_dict({name: torch.from_numpy(each) for name, each in common.weights().items()})
    return model, common.example()
