"""Small PyTorch models for the tests of tracing. `seed` changes the inputs and leaves the weights as they are."""

import sys

import numpy as np
import torch
from torch import nn
from torch.nn import functional


def _random(seed, *shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm = nn.Conv2d(4, 4, 3, padding=1, bias=False), nn.BatchNorm2d(4, eps=1e-3)
        self.norm.running_var.uniform_(0.5, 2)

    def forward(self, x):
        y = self.norm(self.conv(x))
        y += x
        return functional.relu(y, inplace=True)


def residual(seed=0):
    stem = [nn.Conv2d(3, 4, 3, 2), nn.LeakyReLU(), nn.MaxPool2d(2, 1)]
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(), nn.Linear(4, 2)]
    return nn.Sequential(*stem, Block(), *head), (_random(seed, 2, 3, 9, 9),)


def training():
    return *residual(), {"training": True}


def _subscripts(x, index):
    return {
        "basic": x[1, None, ..., 1:-1],
        "steps": x[:, ::2, 1::3],
        "empty": x[:, 2:2],
        "list": x[:, [2, -1, 0]],
        "tensor": x[:, index],
        "adjacent": x[:, index, index[:1]],
        "apart": x[index % 2, :, index],
        "gather": x.gather(2, index.expand(2, 2, 2)),
        "split": x.split([1, 3], -1),
        "chunks": x.chunk(2, 1) + x.chunk(2, 2) + x.unbind(0),
        "joined": torch.cat([x, x[:, :1], x[:, :0], x.double()], dim=1),
        "stacked": torch.stack([x, -x, x * x], -2),
        "padded": functional.pad(x, (1, -1, 0, 2, 1, 0), value=0.5),
        "moved": x.permute(2, 0, 1).contiguous().view(4, -1).T.flip(0).repeat(2, 1, 1).mT,
    }


def _updates(x, index):
    base, view, masked, boxed, put = (x.clone() for _ in range(5))
    base[:, 1].mul_(2)
    row = view.transpose(0, 2)[1]
    view.sigmoid_()
    masked[masked < 0] = 0.25
    boxed[1, 1:, ::2] += x[0, 0, :2]
    boxed[0, -1] = 7
    put[:, index[0]] = x[0, 0]
    out = torch.empty(2, 3, 4)
    torch.mul(x, 3, out=out)
    half = x.half().add_(x).unsqueeze_(0)
    return {"base": base, "row": row, "masked": masked, "boxed": boxed, "put": put, "out": out, "half": half}


def _arithmetic(x, index):
    return {
        "scalars": 1 - 2 / (x**2 + 1) + torch.add(x, x, alpha=3),
        "promoted": (index / 2, index * 0.5, index.sqrt(), (x > 0) * x, (x > 0).sum(1), index // 2),
        "logic": torch.where(~(x > 0) | (x > 1), x, 0.0).clamp(min=-1).masked_fill(x > 2, -torch.inf),
        "reduced": (x.mean(), x.var(-1, keepdim=True), x.amax((0, 2)), x.max(1).values, x.norm(dim=(1, 2))),
        "products": (x @ x[0, 0], torch.einsum("bij,bkj->kbi", x, x), torch.addmm(x[0, :, 0], x[0], x[1].t())),
        "derived": (torch.special.erfinv(x.tanh() / 2), x.roll(1, 2), x.logsumexp(dim=1), x.topk(2).values),
        "made": x.new_ones(4) + torch.arange(4) + torch.full_like(x, 2.5) + torch.tensor([1.0, 2.0, 3.0, 4.0]),
    }


def forms(seed=0):
    def model(x, index):
        return {part.__name__: part(x, index) for part in (_subscripts, _updates, _arithmetic)}

    return model, {"x": _random(seed, 2, 3, 4), "index": torch.tensor([[0, 2], [2, 1]]).roll(seed, 0)}


class Layers(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True, activation="gelu")
        self.lines = nn.Sequential(nn.Conv1d(3, 4, 2, padding="same"), nn.GroupNorm(2, 4), nn.PReLU(), nn.RMSNorm(8))
        self.planes = nn.Sequential(
            nn.Conv2d(1, 2, (1, 3), padding=(0, 1), padding_mode="reflect"),
            nn.ConvTranspose2d(2, 2, 2, 2),
            nn.InstanceNorm2d(2),
            nn.AvgPool2d(3, 1, 1, count_include_pad=False),
            nn.Upsample(scale_factor=2, mode="bilinear"),
            nn.LayerNorm(32, elementwise_affine=False),
        )

    def forward(self, x, padding):
        return self.encoder(x, src_key_padding_mask=padding), self.lines(x), self.planes(x[:, None])


def layers(seed=0):
    return Layers(), (_random(seed, 2, 3, 8), torch.tensor([[False, False, True], [False] * 3]).roll(seed, 0))


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru, self.lstm = nn.GRU(3, 2, 2, bidirectional=True), nn.LSTM(4, 3, batch_first=True)
        self.rnn, self.cell = nn.RNN(3, 2, nonlinearity="relu", bias=False), nn.LSTMCell(3, 2)

    def forward(self, x):
        y, last = self.gru(x)
        return last, self.lstm(y)[0], self.rnn(x), self.cell(x[0])


def recurrent(seed=0):
    return Recurrent(), _random(seed, 4, 2, 3)


def cell_state():
    return nn.LSTM(3, 2), _random(0, 4, 2, 3)


def mixed():
    linear = nn.Linear(3, 2)
    return torch.autocast("cpu")(lambda x: linear(x).relu()), _random(0, 2, 3)


class Foreign(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.memory, self.last = nn.Linear(3, 4), nn.LSTM(4, 5, proj_size=4), nn.Linear(4, 2)

    def forward(self, x):
        y = self.memory(self.first(x))[0]
        return self.last(y + torch.from_numpy(np.sin(y.numpy())))


def foreign():
    return Foreign(), _random(0, 5, 1, 3)


def lookalike():
    """Samples at other positions than a resize to the same size does, which this input does not show."""
    return lambda x: functional.interpolate(x, scale_factor=1.7, mode="bilinear") * 2, torch.ones(1, 1, 4, 4)


def joining():
    return lambda x: torch.cat([x, -x]).exp(), _random(0, 3)


def branching():
    def model(x):
        steps = torch.arange(3).sum().item()
        return x.exp() * steps if x.sum() > 0 else x.cos()

    return model, (torch.ones(3),)


def ceiling():
    return nn.Sequential(nn.Tanh(), nn.AvgPool2d(2, ceil_mode=True), nn.Sigmoid()), _random(0, 1, 1, 3, 3)


def sensitive():
    return lambda x: (x * 3e4).sin(), _random(0, 50)


def endless():
    def model(x):
        while True:
            try:
                x = x + 1
            except Exception:
                continue

    return model, (torch.ones(1),)


def mismatched():
    return nn.Linear(3, 2), (torch.ones(4),)


def unbuilt():
    raise FileNotFoundError("weights.pt")


def leaving():
    sys.exit(3)


def bare():
    return nn.Linear(3, 2)


def scripted():
    return torch.jit.trace(nn.Linear(3, 2), torch.ones(3)), (torch.ones(3),)


def options(seed=0):
    """Calls with options that are not their defaults."""

    def model(x):
        y = x.flip(0)
        return {
            "dilated": functional.max_pool2d(x, 2, 2, 1, dilation=2, ceil_mode=True),
            "divided": functional.avg_pool2d(x, 3, 2, 1, divisor_override=2),
            "linear past 1": functional.softplus(x, 2, 1),
            "two axes": functional.rms_norm(x, x.shape[-2:]),
            "weighted": functional.mse_loss(x, y, weight=y.abs()),
            "smoothed": functional.cross_entropy(x, y.argmax(1), label_smoothing=0.1),
            "ignored": functional.cross_entropy(x, y.argmax(1).where(y[:, 0] > 0, -100)),
            "ignored by weight": functional.cross_entropy(x, y.argmax(1).where(y[:, 0] > 0, -100), x[0, :, 0, 0].exp()),
            "logarithms": functional.kl_div(x, y, reduction="sum", log_target=True),
            "lower": torch.linalg.solve_triangular(x[..., :6] / 4, y, upper=False, unitriangular=True),
            "distance": functional.pairwise_distance(x[0, 0], y[0, 0], eps=0.5),
            "bicubic": functional.grid_sample(x, y[..., :2], "bicubic", "reflection", False),
        }

    return model, (_random(seed, 2, 3, 6, 7),)


class Packed(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(3, 2, 2, bidirectional=True)

    def forward(self, x, lengths):
        y, states = self.lstm(nn.utils.rnn.pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False))
        return nn.utils.rnn.pad_packed_sequence(y, batch_first=True, padding_value=0.5, total_length=5), states


def packed(seed=0):
    """The lengths have one sum and one maximum, so the packed shapes are the same."""
    return Packed(), (_random(seed, 3, 5, 3), torch.tensor([[2, 4, 2], [3, 1, 4]][seed]))


class Experts(nn.Module):
    def __init__(self):
        super().__init__()
        self.router, self.weights = nn.Linear(4, 3), nn.Parameter(torch.randn(3, 4, 8))

    def forward(self, x):
        chosen, order = self.router(x).argmax(1).sort(stable=True)
        ends = torch.histc(chosen.float(), 3, 0, 2).cumsum(0, dtype=torch.int32)
        return functional.grouped_mm(x[order], self.weights, offs=ends)[order.argsort()]


def experts(seed=0):
    return Experts(), 4 * _random(seed, 9, 4)


class Decoder(nn.Module):
    """Has its sizes as shapes, as bounds, in a scale and in a mean, and positions for 40 tokens."""

    def __init__(self):
        super().__init__()
        self.embed, self.qkv = nn.Embedding(11, 8), nn.Linear(8, 24)
        self.positions, self.shorten = nn.Parameter(torch.randn(40, 8)), nn.Conv1d(8, 8, 3, 2, 1)

    def forward(self, tokens):
        batch, length = tokens.shape
        x = self.embed(tokens) + self.positions[:length]
        q, k, v = self.qkv(x).view(batch, length, 3, 2, 4).permute(2, 0, 3, 1, 4)
        scores = (q @ k.mT * length**-0.5).masked_fill(torch.ones(length, length).triu(1).bool(), -torch.inf)
        x = (scores.softmax(-1) @ v).transpose(1, 2).reshape(batch, length, 8)
        short = self.shorten(x.mT).mT.reshape(-1, 8)
        return x.sum(1) / length, short.sum(0) / len(short), x[:, -1].topk(2).indices + torch.arange(2)


def decoder(batch=1, length=5):
    return Decoder(), torch.randint(11, (batch, length))


_BY_SIZE = {
    "threshold": lambda x: x * 2 if x.shape[1] > 32 else x * 3,
    "multiples": lambda x: x * 2 if x.shape[1] % 13 == 0 else x * 3,
    "tokens": lambda x: x * 2 if x.numel() > 200 else x * 3,
    "loop": lambda x: sum(x[:, step] * step for step in range(x.shape[1])),
    "selection": lambda x: (lambda chosen: chosen.sum() / len(chosen))(x.masked_select(x > 1)),
}


def by_size(how, batch=2, length=5):
    if how == "zeros":
        return _BY_SIZE["threshold"], torch.zeros(batch, length)
    return _BY_SIZE[how], torch.arange(batch * length).view(batch, length) / 4


class Traps(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(2, 3, 2), nn.BatchNorm2d(3), nn.ReLU(), nn.AvgPool2d(3, 1, 1))
        self.head = nn.Sequential(nn.Upsample((2, 4), mode="bilinear"), nn.Flatten(2), nn.LayerNorm(8), nn.Linear(8, 4))
        self.memory = nn.GRU(4, 3)

    def forward(self, x):
        y = self.memory(functional.gelu(self.head(self.stem(x))))[0]
        return y, y.topk(2).indices.reshape(-1) // 2


def traps():
    return Traps(), _random(0, 2, 2, 5, 5)


def transformers():
    """Five small models as one, since each trace has to import `transformers` anew."""
    from pytest_craft.tracing.capture import zoo

    built = {name: getattr(zoo, f"small_{name}")() for name in ("llama", "mixtral", "whisper", "t5")}
    built["gpt2"] = zoo.build("gpt2", "small")
    model = nn.ModuleDict({name: each for name, (each, _) in built.items()})
    model.forward = lambda **inputs: {name: model[name](**each).logits for name, each in inputs.items()}
    return model, {name: inputs for name, (_, inputs) in built.items()}
