"""Small Paddle models for the tests of tracing."""

import paddle
from paddle import nn


def _settled(model):
    """Statistics and biases that are not 0 and 1, so that a mix-up between them shows."""
    for weight in model.parameters():
        if weight.ndim == 1:
            weight.set_value(paddle.uniform(weight.shape, min=0.5, max=1.5))
    return model


class Residual(nn.Layer):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2D(3, 4, 3, 2, "SAME"), nn.ReLU(), nn.MaxPool2D(3, 1, 1))
        self.block = nn.Sequential(nn.Conv2D(4, 4, 3, padding=1, groups=2), nn.BatchNorm2D(4), nn.Hardswish())
        self.head = nn.Sequential(nn.AvgPool2D(2), nn.GroupNorm(2, 4), nn.AdaptiveAvgPool2D(1), nn.Flatten())
        self.out = nn.Sequential(nn.Dropout(), nn.LayerNorm(8), nn.Linear(8, 3), nn.Hardsigmoid(), nn.Softmax())

    def forward(self, pixels):
        x = self.stem(pixels)
        x += self.block(x)
        x[:, 0].scale_(2.0)
        return self.out(paddle.concat([self.head(x), x.mean(axis=[2, 3])], axis=1))


def residual():
    return _settled(Residual()), (paddle.rand([2, 3, 8, 8]),)


class Encoder(nn.Layer):
    def __init__(self):
        super().__init__()
        self.embed, self.block = nn.Embedding(11, 8, padding_idx=0), nn.TransformerEncoderLayer(8, 2, 16, 0.1, "gelu")
        self.memory, self.head = nn.LSTM(8, 9, proj_size=8), nn.Linear(8, 2)

    def forward(self, tokens):
        x = self.block(self.embed(tokens))
        return self.head(x[:, 0] + self.memory(x)[0][:, -1])


def encoder():
    return Encoder(), (paddle.to_tensor([[1, 5, 7], [2, 0, 10]]),)


class Recurrent(nn.Layer):
    def __init__(self):
        super().__init__()
        self.lstm, self.gru = nn.LSTM(3, 2, 2, "bidirect"), nn.GRU(3, 2, time_major=True)
        self.rnn, self.cell = nn.SimpleRNN(3, 2, activation="relu"), nn.LSTMCell(3, 2)

    def forward(self, x, lengths):
        return self.lstm(x, sequence_length=lengths), self.gru(x), self.rnn(x)[0], self.cell(x[:, 0])[1]


def recurrent(seed=0):
    return Recurrent(), (paddle.rand([3, 4, 3]) + seed, paddle.to_tensor([4, 1, 3]).roll(seed))


def square():
    """Its weight fits either way round."""
    return _settled(nn.Linear(3, 3)), (paddle.rand([2, 3]),)
