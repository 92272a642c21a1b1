"""Small MindSpore models for the tests of tracing."""

import mindspore
import numpy as np
from mindspore import nn, ops


def _settled(model):
    """Statistics and biases that are not 0 and 1, so that a mix-up between them shows."""
    for weight in model.get_parameters():
        if weight.ndim == 1:
            weight.set_data(mindspore.Tensor(np.random.uniform(0.5, 1.5, weight.shape), weight.dtype))
    return model


class Residual(nn.Cell):
    def __init__(self):
        super().__init__()
        self.stem = nn.SequentialCell(nn.Conv2d(3, 4, 3, 2), nn.ReLU(), nn.MaxPool2d(3, 1, "pad", 1))
        self.block = nn.SequentialCell(nn.Conv2d(4, 4, 3, 1, "pad", 1, group=2), nn.BatchNorm2d(4), nn.GELU())
        self.head = nn.SequentialCell(nn.MaxPool2d(3, 2, "same"), nn.AvgPool2d(2, 2), nn.Flatten())
        self.out = nn.SequentialCell(
            nn.Dropout(p=0.5), nn.LayerNorm([8]), nn.Dense(8, 3, activation="relu"), nn.LeakyReLU(), nn.Softmax()
        )
        self.add, self.mean = ops.Add(), ops.ReduceMean(keep_dims=True)

    def construct(self, pixels):
        x = self.stem(pixels)
        x = self.add(x, self.block(x))
        x += 1
        return self.out(ops.cat([self.head(x), self.mean(x, (2, 3)).view(2, -1)], axis=1))


def residual():
    return _settled(Residual()), (np.random.rand(2, 3, 8, 8).astype("float32"),)


class Encoder(nn.Cell):
    def __init__(self):
        super().__init__()
        self.embed, self.attention = nn.Embedding(11, 8), nn.MultiheadAttention(8, 2, batch_first=True)
        self.mix, self.memory, self.head = nn.Conv1d(3, 3, 3), nn.LRN(), nn.Dense(8, 2)

    def construct(self, tokens):
        x = self.mix(self.embed(tokens))
        x = x + self.attention(x, x, x)[0]
        return self.head(x[:, 0] + self.memory(x[:, None])[:, 0, -1])


def encoder():
    mindspore.set_context(mode=mindspore.GRAPH_MODE)
    return Encoder(), (mindspore.Tensor([[1, 5, 7], [2, 0, 10]]),)


class Recurrent(nn.Cell):
    def __init__(self):
        super().__init__()
        self.lstm, self.gru = nn.LSTM(3, 2, 2, batch_first=True, bidirectional=True), nn.GRU(3, 2)
        self.rnn, self.cell = nn.RNN(3, 2, nonlinearity="relu", has_bias=False), nn.GRUCell(3, 3)

    def construct(self, x, lengths):
        return self.lstm(x, None, lengths), self.gru(x), self.rnn(x)[0], self.cell(x[:, 0], x[:, 1])


def recurrent(seed=0):
    return Recurrent(), (np.random.rand(3, 4, 3).astype("float32") + seed, np.roll(np.int32([4, 1, 3]), seed))
