# Outputs have a few thousand elements, so that the share of them below each quantile says something.
format: 1
templates:
  - &sized {shape: {ints: [50, 64], length: 2}, dtype: [float32, float64, float16]}
  - &drawn {reference: np.zeros(shape), returns: dtype}
  - &like
    params: {x: {tensor: float, shape: [50, 50], range: [1, 1]}, dtype: {choice: [null, float32, float64], default: null}}
    reference: x
    returns: dtype
  - &training {choice: [true, false], default: true}
  - &format {choice: [first, last], default: first}  # Where Paddle is given the channels.
  - &rate [0.5, 0.125, 0.75]
  - &dropout  # 0 for what was dropped, 1 for what was kept and rescaled, and NaN for anything else.
    reference: x
    distribution: scipy.stats.bernoulli(1 - p * training)
    observe: >-
      np.select([(out == 0).all(tuple(range(2, x.ndim))), np.isclose(out * (1 - p * training), x, 0.02).all(tuple(range(2, x.ndim)))],
      [0, 1], np.nan)
  - &slopes {lower: [0.125, 0.0], upper: [0.375, 1.0]}
operators:
  rand:
    alias_of: uniform
    <<: *drawn
    params: *sized
    distribution: scipy.stats.uniform(0, 1)
    pt: torch.rand(shape, dtype=dtype_of(dtype))
    tf: tf.random.uniform(shape, dtype=dtype_of(dtype))
    pd: paddle.rand(shape, dtype)
    ms: mindspore.ops.rand(tuple(shape), dtype=dtype_of(dtype))
    forms:
      like:
        <<: *like
        pt: torch.rand_like(x, dtype=dtype_of(dtype) if dtype else None)
        tf: tf.random.uniform(x.shape, dtype=dtype_of(dtype) if dtype else x.dtype)
        pd: paddle.rand_like(x, dtype=dtype)
        ms: mindspore.ops.rand_like(x, dtype=dtype_of(dtype) if dtype else x.dtype)
  uniform:
    <<: *drawn
    params: {<<: *sized, low: [-1.0, 0.5, -100.0], high: [1.0, 3.0, 100.0]}
    distribution: scipy.stats.uniform(low, high - low)
    pt: torch.empty(shape, dtype=dtype_of(dtype)).uniform_(low, high)
    tf: tf.random.uniform(shape, low, high, dtype_of(dtype))
    pd: paddle.uniform(shape, dtype, low, high)
    ms: {call: "mindspore.ops.uniform(tuple(shape), mindspore.Tensor(low), mindspore.Tensor(high))", when: dtype == "float32"}
  randn:
    alias_of: normal
    <<: *drawn
    params: *sized
    distribution: scipy.stats.norm(0, 1)
    pt: torch.randn(shape, dtype=dtype_of(dtype))
    tf: tf.random.normal(shape, dtype=dtype_of(dtype))
    pd: paddle.randn(shape, dtype)
    ms: mindspore.ops.randn(tuple(shape), dtype=dtype_of(dtype))
    forms:
      like:
        <<: *like
        pt: torch.randn_like(x, dtype=dtype_of(dtype) if dtype else None)
        tf: tf.random.normal(x.shape, dtype=dtype_of(dtype) if dtype else x.dtype)
        pd: paddle.randn_like(x, dtype=dtype)
        ms: mindspore.ops.randn_like(x, dtype=dtype_of(dtype) if dtype else x.dtype)
  normal:
    params: &gaussian {shape: {ints: [50, 64], length: 2}, mean: {float: [-5, 5]}, std: {float: [0.1, 4]}}
    reference: np.zeros(shape)
    returns: float32
    distribution: scipy.stats.norm(mean, std)
    pt: torch.normal(mean, std, shape, device=torch.get_default_device())
    tf: tf.random.normal(shape, mean, std)
    pd: paddle.normal(mean, std, shape)
    ms: mindspore.ops.normal(tuple(shape), mean, std)
  log_normal:
    params: *gaussian
    reference: np.zeros(shape)
    returns: float32
    distribution: scipy.stats.lognorm(std, scale=np.exp(mean))
    pt: torch.empty(shape).log_normal_(mean, std)
    tf: {call: "tf.exp(tf.random.normal(shape, mean, std))", composed: true}
    pd: paddle.log_normal(mean, std, shape)
    ms: {call: "mindspore.ops.exp(mindspore.ops.normal(tuple(shape), mean, std))", composed: true}
  truncated_normal:
    params: {<<: *gaussian, dtype: {choice: [float32, float64], default: float32}}
    reference: np.zeros(shape)
    returns: dtype
    distribution: scipy.stats.truncnorm(-2, 2, mean, std)
    note: TensorFlow cuts at two deviations. The others take the bounds as values, and default to -2 and 2 whatever the deviation.
    pt: torch.nn.init.trunc_normal_(torch.empty(shape, dtype=dtype_of(dtype)), mean, std, mean - 2 * std, mean + 2 * std)
    tf: tf.random.truncated_normal(shape, mean, std, dtype_of(dtype))
    pd: >-
      paddle.create_parameter(shape, dtype,
      default_initializer=paddle.nn.initializer.TruncatedNormal(mean, std, mean - 2 * std, mean + 2 * std))
    ms: >-
      mindspore.common.initializer.initializer(
      mindspore.common.initializer.TruncatedNormal(std, mean, mean - 2 * std, mean + 2 * std), shape, dtype_of(dtype)).init_data()
  laplace:
    params: {shape: {ints: [50, 64], length: 2}, mean: {float: [-5, 5]}, scale: {float: [0.1, 4]}}
    reference: np.zeros(shape)
    returns: float32
    distribution: scipy.stats.laplace(mean, scale)
    pt: torch.distributions.Laplace(mean, scale).sample(shape)
    tf: {call: "mean + tf.random.gamma(shape, 1, 1 / scale) - tf.random.gamma(shape, 1, 1 / scale)", composed: true}
    pd: paddle.distribution.Laplace(mean, scale).sample(shape)
    ms: mindspore.ops.laplace(tuple(shape), mindspore.Tensor(mean), mindspore.Tensor(scale))
  exponential:
    params: {shape: {ints: [50, 64], length: 2}, rate: {float: [0.1, 10]}}
    reference: np.zeros(shape)
    returns: float32
    distribution: scipy.stats.expon(scale=1 / rate)
    pt: torch.empty(shape).exponential_(rate)
    tf: tf.random.gamma(shape, 1, rate)
    pd: paddle.empty(shape).exponential_(rate)
    ms: {call: "-mindspore.ops.log1p(-mindspore.ops.rand(tuple(shape))) / rate", composed: true}
  gamma:
    params: {alpha: {tensor: [float32, float64], shape: [1], range: [0.25, 20]}}
    reference: np.zeros((2500, alpha.size))
    distribution: scipy.stats.gamma(alpha)
    pt: torch.distributions.Gamma(alpha, 1).sample([2500])
    tf: tf.random.gamma([2500], alpha, dtype=alpha.dtype)
    pd: paddle.standard_gamma(alpha.tile([2500, 1]))
    ms: mindspore.ops.random_gamma(mindspore.Tensor([2500], mindspore.int32), alpha)

  randint:
    <<: *drawn
    params: {<<: *sized, dtype: [int64, int32], low: {int: [-5, 5]}, span: [2, 1, 7, 1000, 2000000000]}
    distribution: scipy.stats.randint(low, low + span)
    conventions:
      - targets: tf
        when: dtype == "int32" and span > 2 ** 28
        fact: tf.random.uniform documents a bias for integers, which is small only if the span is far below the dtype's range.
    pt: torch.randint(low, low + span, shape, dtype=dtype_of(dtype))
    tf: tf.random.uniform(shape, low, low + span, dtype_of(dtype))
    pd: paddle.randint(low, low + span, shape, dtype)
    ms: mindspore.ops.randint(low, low + span, tuple(shape), dtype=dtype_of(dtype))
    forms:
      like:
        <<: *like
        params:
          x: {tensor: [int64, int32], shape: [50, 50], range: [1, 1]}
          low: {int: [-5, 5]}
          span: [2, 1, 7, 1000]
          dtype: {choice: [null, int32, int64], default: null}
        conventions: []
        pt: torch.randint_like(x, low, low + span, dtype=dtype_of(dtype) if dtype else None)
        tf: tf.random.uniform(x.shape, low, low + span, dtype_of(dtype) if dtype else x.dtype)
        pd: paddle.randint_like(x, low, low + span, dtype)
        ms: mindspore.ops.randint_like(x, low, low + span, dtype=dtype_of(dtype) if dtype else x.dtype)
  bernoulli:
    params: {p: {tensor: float, shape: [1], range: [0, 1]}}
    reference: np.zeros((2500, p.size))
    distribution: scipy.stats.bernoulli(p)
    pt: torch.bernoulli(p.tile([2500, 1]))
    tf: {call: "tf.keras.random.binomial([2500, 1], 1, p)", dtypes: float32}
    pd: paddle.bernoulli(p.tile([2500, 1]))
    ms: mindspore.ops.bernoulli(p.tile((2500, 1)), p)
  binomial:
    params:
      shape: {ints: [50, 64], length: 2}
      count: [10, 1, 100, 5000]
      p: {float: [0.05, 0.95]}
      dtype: {choice: [null, float64], default: null}  # Only Keras takes one.
    reference: np.zeros(shape)
    returns: float32
    distribution: scipy.stats.binom(count, p)
    pt: torch.binomial(torch.full(shape, float(count)), torch.full(shape, p))
    tf: {call: "tf.keras.random.binomial(shape, count, p, dtype)", returns: dtype}
    pd: {call: "paddle.binomial(paddle.full(shape, count, 'int64'), paddle.full(shape, p))", returns: int64}
    ms: {missing: There is no binomial sampler.}
  poisson:
    params: {rate: {tensor: [float32, float64], shape: [1], range: [0.125, 60]}}
    reference: np.zeros((2500, rate.size))
    distribution: scipy.stats.poisson(rate)
    pt: torch.poisson(rate.tile([2500, 1]))
    tf: tf.random.poisson([2500], rate, rate.dtype)
    pd: paddle.poisson(rate.tile([2500, 1]))
    ms: mindspore.ops.random_poisson(mindspore.Tensor([2500]), rate, dtype=rate.dtype)
  multinomial:
    params: {weights: {tensor: [float32, float64], shape: [K], range: [0.125, 8]}, index_dtype: {choice: [null, int32, int64], default: null}}
    sizes: {K: [1, 6+]}
    reference: np.zeros(2500, int)
    returns: index
    distribution: scipy.stats.rv_discrete(values=(np.arange(weights.size), weights / weights.sum()))
    pt: {call: "torch.multinomial(weights, 2500, True)", defaults: {replacement: false}}
    tf: {call: "tf.random.categorical(tf.math.log(weights)[None], 2500, index_dtype)[0]", returns: index_dtype, note: It takes logits.}
    pd: {call: "paddle.multinomial(weights, 2500, True)", defaults: {replacement: false}}
    ms: {call: "mindspore.ops.multinomial(weights, 2500, True)", defaults: {replacement: true}}
    forms:
      second:  # The second of two draws without replacement.
        params: {weights: {tensor: [float32, float64], shape: [K], range: [0.125, 8]}}
        sizes: {K: [2, 6+]}
        distribution: >-
          scipy.stats.rv_discrete(values=(np.arange(weights.size),
          weights / weights.sum() * (np.sum(weights / (weights.sum() - weights)) - weights / (weights.sum() - weights))))
        pt: torch.multinomial(weights.tile([2500, 1]), 2, False)[:, 1]
        tf: {missing: tf.random.categorical always replaces.}
        pd: paddle.multinomial(weights.tile([2500, 1]), 2, False)[:, 1]
        ms: mindspore.ops.multinomial(weights.tile((2500, 1)), 2, False)[:, 1]
  randperm:
    params: {n: {int: [1, 200]}, dtype: [int64, int32]}
    reference: np.arange(n)[::-1]
    returns: dtype
    observe: (np.sort(out), np.sum(out == np.arange(n)) < 20)  # A fair shuffle leaves 20 in place once in 20! draws.
    pt: torch.randperm(n, dtype=dtype_of(dtype))
    tf: {call: "tf.random.shuffle(tf.range(n, dtype=dtype_of(dtype)))", composed: true}
    pd: paddle.randperm(n, dtype)
    ms: {call: "mindspore.ops.randperm(n, dtype=dtype_of(dtype))", defaults: {seed: 0}}

  dropout:
    <<: *dropout
    params:
      x: {tensor: float, shape: [50, 50], range: [0.5, 2]}
      p: *rate
      training: *training
      mode: {choice: [upscale_in_train, downscale_in_infer], default: upscale_in_train}
    observe: np.select([out == 0, np.isclose(out * (1 - p) ** (training - (mode == "downscale_in_infer")), x, 0.02)], [0, 1], np.nan)
    pt: {call: "torch.nn.functional.dropout(x, p, training)", when: &upscales mode == "upscale_in_train"}
    tf: {call: "tf.nn.dropout(x, p)", when: training and mode == "upscale_in_train"}
    pd: paddle.nn.functional.dropout(x, p, training=training, mode=mode)
    ms: {call: "mindspore.ops.dropout(x, p, training)", when: *upscales}
    forms:
      layer:
        pt: {call: torch.nn.Dropout(p).train(training)(x), when: *upscales}
        pd: {call: "paddle.nn.Dropout(p, mode=mode)(x)", when: training}
        ms:
          call: layer(mindspore.nn.Dropout(p=p).set_train(training))(x)
          when: *upscales
          note: A new cell is in evaluation mode. Its first argument is the chance to keep.
      in_layers:
        note: With one feature, one step and weights of 1, the result is 0 just where the input, or the attention to it, was dropped.
        params:
          x: {tensor: float32, shape: [2500, 1], range: [0.5, 2]}
          p: *rate
          training: *training
          kind: [rnn, gru, lstm, rnn_cell, gru_cell, lstm_cell, attention]
        observe: np.select([out == 0, out > 0], [0, 1], np.nan)
        pt: &keras_layers {missing: The form is for the layers of Keras.}
        tf:
          call: >-
            tf.keras.layers.SimpleRNN(1, kernel_initializer='ones', dropout=p)(x[:, None], training=training) if kind == 'rnn'
            else tf.keras.layers.GRU(1, kernel_initializer='ones', dropout=p)(x[:, None], training=training) if kind == 'gru'
            else tf.keras.layers.LSTM(1, kernel_initializer='ones', dropout=p)(x[:, None], training=training) if kind == 'lstm'
            else tf.keras.layers.SimpleRNNCell(1, kernel_initializer='ones', dropout=p)(x, [0 * x], training=training)[0] if kind == 'rnn_cell'
            else tf.keras.layers.GRUCell(1, kernel_initializer='ones', dropout=p)(x, [0 * x], training=training)[0] if kind == 'gru_cell'
            else tf.keras.layers.LSTMCell(1, kernel_initializer='ones', dropout=p)(x, [0 * x] * 2, training=training)[0] if kind == 'lstm_cell'
            else tf.keras.layers.MultiHeadAttention(1, 1, kernel_initializer='ones', dropout=p)(x[:, None], x[:, None], training=training)[:, 0]
          slow: true
        pd: *keras_layers
        ms: *keras_layers
  dropout1d:
    <<: *dropout
    params: {x: {tensor: [float32, float16], shape: [1000, 2, 2], range: [0.5, 2]}, p: *rate, training: *training}
    pt: torch.nn.functional.dropout1d(x, p, training)
    tf: {call: "tf.nn.dropout(x, p, [*x.shape[:2], 1])", when: training}
    pd: paddle.nn.functional.dropout1d(x, p, training)
    ms: mindspore.ops.dropout1d(x, p, training)
    forms:
      axis: {pd: "paddle.nn.functional.dropout(x, p, [0, 1], training)"}
      axis_layer: {pd: {call: "paddle.nn.Dropout(p, axis=[0, 1])(x)", when: training}}
  dropout2d:
    <<: *dropout
    params: {x: {tensor: [float32, float16], shape: [40, 50, 2, 2], range: [0.5, 2]}, p: *rate, training: *training, channels: *format}
    pt: torch.nn.functional.dropout2d(x, p, training)
    tf: {call: "tf.nn.dropout(x, p, [*x.shape[:2], 1, 1])", when: training}
    pd: >-
      paddle.nn.functional.dropout2d(x, p, training) if channels == "first"
      else channels_first(paddle.nn.functional.dropout2d(channels_last(x), p, training, "NHWC"))
    ms: mindspore.ops.dropout2d(x, p, training)
    forms:
      layer:
        pt: torch.nn.Dropout2d(p).train(training)(x)
        pd:
          call: paddle.nn.Dropout2D(p)(x) if channels == "first" else channels_first(paddle.nn.Dropout2D(p, "NHWC")(channels_last(x)))
          when: training
        ms: layer(mindspore.nn.Dropout2d(p).set_train(training))(x)
  dropout3d:
    <<: *dropout
    params: {x: {tensor: [float32, float16], shape: [40, 50, 2, 1, 2], range: [0.5, 2]}, p: *rate, training: *training, channels: *format}
    pt: torch.nn.functional.dropout3d(x, p, training)
    tf: {call: "tf.nn.dropout(x, p, [*x.shape[:2], 1, 1, 1])", when: training}
    pd: >-
      paddle.nn.functional.dropout3d(x, p, training) if channels == "first"
      else channels_first(paddle.nn.functional.dropout3d(channels_last(x), p, training, "NDHWC"))
    ms: mindspore.ops.dropout3d(x, p, training)
    forms:
      layer:
        pt: torch.nn.Dropout3d(p).train(training)(x)
        pd:
          call: paddle.nn.Dropout3D(p)(x) if channels == "first" else channels_first(paddle.nn.Dropout3D(p, "NDHWC")(channels_last(x)))
          when: training
        ms: layer(mindspore.nn.Dropout3d(p).set_train(training))(x)
  alpha_dropout:
    <<: *dropout
    params: {x: {tensor: [float32, float64], shape: [50, 50], range: [0.5, 2]}, p: *rate, training: *training}
    note: A dropped value becomes SELU's lower limit, -1.7581. An affine map then restores the mean and the variance.
    observe: >-
      np.select(list(np.isclose(out * np.sqrt((1 - p) * (1 + p * 1.7580993 ** 2)) - p * 1.7580993,
      [np.full(x.shape, -1.7580993), x], 1e-4)), [0, 1], np.nan) if training else np.where(out == x, 1, np.nan)
    pt: torch.nn.functional.alpha_dropout(x, p, training)
    tf: {call: "tf.keras.layers.AlphaDropout(p)(x, training=training)", dtypes: float32, slow: true}
    pd: paddle.nn.functional.alpha_dropout(x, p, training)
    ms: {missing: There is no alpha dropout.}
    forms:
      layer: {pt: torch.nn.AlphaDropout(p).train(training)(x), pd: {call: paddle.nn.AlphaDropout(p)(x), when: training}}
      rows:
        note: A row is dropped or kept as a whole.
        params: {x: {tensor: float32, shape: [2500, 2], range: [0.5, 2]}, p: *rate, training: [true]}
        observe: >-
          np.select(list(np.isclose(out * np.sqrt((1 - p) * (1 + p * 1.7580993 ** 2)) - p * 1.7580993,
          [np.full(x.shape, -1.7580993), x], 1e-4).all(2)), [0, 1], np.nan)
        pt: &no_noise_shape {missing: It takes no shape for the noise.}
        tf: {call: "tf.keras.layers.AlphaDropout(p, [x.shape[0], 1])(x, training=training)", slow: true}
        pd: *no_noise_shape
        ms: {missing: There is no alpha dropout.}
  rrelu:
    params: {x: {tensor: float, shape: [50, 50], range: [-4, -0.5]}, <<: *slopes}
    reference: x
    observe: out / x
    distribution: scipy.stats.uniform(lower, upper - lower)
    pt: {call: "torch.nn.functional.rrelu(x, lower, upper, training=True)", defaults: {training: false}}
    tf: {call: "tf.where(x < 0, x * tf.random.uniform(x.shape, lower, upper, x.dtype), x)", composed: true}
    pd: {call: "paddle.nn.functional.rrelu(x, lower, upper)", defaults: {training: true}}
    ms: mindspore.ops.rrelu(x, lower, upper)
    forms:
      inplace: {pt: "torch.nn.functional.rrelu_(x.clone(), lower, upper, True)"}
      layer: {pt: "torch.nn.RReLU(lower, upper)(x)", pd: "paddle.nn.RReLU(lower, upper)(x)", ms: "mindspore.nn.RReLU(lower, upper)(x)"}
      eval:
        params: {x: {tensor: float}, <<: *slopes}
        reference: np.where(x < 0, x * ((lower + upper) / 2), x)
        elementwise: true
        observe: null
        distribution: null
        conventions:
          - targets: ms
            when: x < 0
            fact: mindspore.nn.RReLU is documented with a random slope and no evaluation mode, so it always draws one.
        pt: torch.nn.RReLU(lower, upper).eval()(x)
        tf: {call: "tf.nn.leaky_relu(x, (lower + upper) / 2)", composed: true}
        pd: paddle.nn.functional.rrelu(x, lower, upper, training=False)
        ms: layer(mindspore.nn.RReLU(lower, upper).set_train(False))(x)
