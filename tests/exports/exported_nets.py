"""Models that the exporters get right, wrong, or not at all."""

import torch
from torch import nn


def cnn():
    features = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.BatchNorm2d(8), nn.ReLU(inplace=True), nn.MaxPool2d(2))
    head = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(), nn.Linear(8, 10), nn.LogSoftmax(1))
    return nn.Sequential(features, head), (torch.randn(2, 3, 16, 16),)


def bert():
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=100, use_cache=False, **sizes))
    mask = torch.tensor([[1] * 6, [1] * 4 + [0] * 2])
    return model, {"input_ids": torch.randint(100, (2, 6)), "attention_mask": mask}


class Block(nn.Module):
    def __init__(self, divisor):
        super().__init__()
        self.conv = nn.Conv3d(2, 2, 1)
        self.pool = nn.AvgPool3d(1, divisor_override=divisor)

    def forward(self, x, scale=1.0, mask=None):
        return self.pool(self.conv(x)) * scale, None


class Pooling(nn.Module):
    """The second and the third block are exported wrongly."""

    def __init__(self):
        super().__init__()
        self.blocks = nn.ModuleList([Block(None), Block(2), Block(3)])

    def forward(self, x):
        for block in self.blocks:
            x, _ = block(x, scale=1.5, mask=None)
        return x.tanh()


def pooling():
    return Pooling(), (torch.randn(1, 2, 1, 2, 2),)


class Apply(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


def own_code():
    """The fault is in no module but the model itself."""
    act = nn.ReLU()
    return lambda x: torch.atan2(act(x), x), (torch.tensor([1.0, -1.0]),)


def untranslated():
    return nn.Sequential(nn.Tanh(), Apply(torch.erfinv)), (torch.randn(3),)


def random():
    return nn.Sequential(nn.Tanh(), Apply(lambda x: x + torch.randn_like(x))), (torch.randn(50),)


def slightly_off():
    """Only under an exporter, one module is off by a thousandth."""
    off = Apply(lambda x: x * (1.001 if torch.compiler.is_exporting() else 1))
    return nn.Sequential(nn.Linear(16, 64), nn.GELU(), off, nn.Linear(64, 4)), (torch.randn(5, 16),)
