# Operators that make a tensor from sizes and numbers.
format: 1
defaults: {accuracy: exact, grad: false, returns: dtype}
templates:
  - &dtype [float32, int64, bool, bfloat16, complex64]
  - &real [float32, float64]
  - &shape {ints: [0, 4], length: [0, 3]}
  - &sized {shape: *shape, dtype: *dtype}
  - &like {x: {tensor: *dtype}, dtype: {choice: [null, float32, int64, bool], default: null}}
  # The last two are the first integers that float32 and float64 cannot hold.
  - &number [2, 0, -15, 16777217, 9007199254740993]
  - &every_real [float32, float64, float16, bfloat16, int8, uint8, int16, int32, int64]
  - &limits
    value: >-
      [np.iinfo(dtype).min, np.iinfo(dtype).max] if "int" in dtype else [-255 * 2.0**120, 255 * 2.0**120] if dtype == "bfloat16"
      else [np.finfo(dtype).min, np.finfo(dtype).max]
  - &triangle {rows: {int: [1, 5]}, columns: {int: [1, 5]}, offset: {int: [-5, 5]}, dtype: {choice: [int64, int32], default: int64}}
  - &window {length: {int: [1, 40]}, periodic: bool, dtype: *real}
operators:
  # Constants
  zeros:
    params: *sized
    reference: np.zeros(shape)
    pt: torch.zeros(shape, dtype=dtype_of(dtype))
    tf: tf.zeros(shape, dtype)
    pd: paddle.zeros(shape, dtype)
    ms: mindspore.ops.zeros(tuple(shape), dtype_of(dtype))
  ones:
    params: *sized
    reference: np.ones(shape)
    pt: torch.ones(shape, dtype=dtype_of(dtype))
    tf: tf.ones(shape, dtype)
    pd: paddle.ones(shape, dtype)
    ms: mindspore.ops.ones(tuple(shape), dtype_of(dtype))
  full:
    params: {shape: *shape, dtype: [float32, float64, int64], n: *number, fill: {value: "n if dtype == 'int64' else n / 10"}}
    reference: np.full(shape, fill, dtype)
    pt: torch.full(shape, fill, dtype=dtype_of(dtype))
    tf: tf.fill(shape, tf.constant(fill, dtype))
    pd: paddle.full(shape, fill, dtype)
    ms: mindspore.ops.full(tuple(shape), fill, dtype=dtype_of(dtype))
    forms:
      ends:
        params: {shape: *shape, dtype: *every_real, limits: *limits, end: [1, 0], fill: {value: "limits[end]"}}
        reference: np.full(shape, fill)
  empty:
    params: *sized
    reference: np.zeros(shape)
    observe: np.size(out)
    pt: torch.empty(shape, dtype=dtype_of(dtype))
    tf: tf.raw_ops.Empty(shape=shape, dtype=dtype_of(dtype))
    pd: paddle.empty(shape, dtype)
    ms: mindspore.mint.empty(tuple(shape), dtype=dtype_of(dtype))
    forms:
      strided: {pt: "torch.empty_strided(shape, [16, 4, 1][:len(shape)], dtype=dtype_of(dtype))"}
  zeros_like:
    params: *like
    reference: np.zeros_like(x)
    pt: torch.zeros_like(x, dtype=dtype_of(dtype) if dtype else None)
    tf: tf.zeros_like(x, dtype)
    pd: paddle.zeros_like(x, dtype)
    ms: mindspore.ops.zeros_like(x, dtype=dtype_of(dtype) if dtype else None)
  ones_like:
    params: *like
    reference: np.ones_like(x)
    pt: torch.ones_like(x, dtype=dtype_of(dtype) if dtype else None)
    tf: tf.ones_like(x, dtype)
    pd: paddle.ones_like(x, dtype)
    ms: mindspore.ops.ones_like(x, dtype=dtype_of(dtype) if dtype else None)
  full_like:
    params:
      x: {tensor: [float32, float64, int64]}
      dtype: {choice: [null, float32, float64, int64], default: null}
      n: *number
      fill: {value: "n if (dtype or x.dtype) == 'int64' else n / 10"}
    reference: np.full(x.shape, fill, dtype or dtypes["x"])
    pt: torch.full_like(x, fill, dtype=dtype_of(dtype) if dtype else None)
    tf: tf.experimental.numpy.full_like(x, fill, dtype)
    pd: paddle.full_like(x, fill, dtype)
    ms: mindspore.ops.full_like(x, fill, dtype=dtype_of(dtype) if dtype else None)
  empty_like:
    params: *like
    reference: np.zeros_like(x)
    observe: np.size(out)
    pt: torch.empty_like(x, dtype=dtype_of(dtype) if dtype else None)
    tf: tf.experimental.numpy.empty_like(x, dtype)
    pd: paddle.empty_like(x, dtype)
    ms: mindspore.mint.empty_like(x, dtype=dtype_of(dtype) if dtype else None)

  # Sequences
  arange:
    params: &range
      dtype: [float32, float64, int64, int32]
      start: {int: [-9, 9]}
      n: [1, 2, 3, 7, -1, -3]
      step: {value: "n if 'int' in dtype else n / 4"}
      span: {int: [0, 12]}
      stop: {value: start + span * np.sign(n)}
    reference: np.arange(start, stop, step)
    pt: torch.arange(start, stop, step, dtype=dtype_of(dtype))
    tf: tf.range(start, stop, step, dtype_of(dtype))
    pd: paddle.arange(start, stop, step, dtype)
    ms: mindspore.ops.arange(start, stop, step, dtype=dtype_of(dtype))
    forms:
      inclusive:
        params: {<<: *range, dtype: *real}
        reference: np.arange(start, stop + step / 64, step)
        pt: torch.range(start, stop, step, dtype=dtype_of(dtype), device=torch.get_default_device())
        tf: tf.range(start, stop + step / 64, step, dtype_of(dtype))
        pd: paddle.range(start, stop, step, dtype)
        ms: mindspore.ops.arange(start, stop + step / 64, step, dtype=dtype_of(dtype))
  linspace:
    params: {start: {float: [-7.3, 9.1]}, stop: {float: [-7.3, 9.1]}, steps: {int: [1, 40]}, dtype: *real}
    accuracy: normwise
    reference: np.linspace(start, stop, steps)
    pt: torch.linspace(start, stop, steps, dtype=dtype_of(dtype))
    tf: tf.linspace(tf.constant(start, dtype), tf.constant(stop, dtype), steps)
    pd: paddle.linspace(start, stop, steps, dtype)
    ms: mindspore.ops.linspace(mindspore.Tensor(start, dtype_of(dtype)), mindspore.Tensor(stop, dtype_of(dtype)), steps)
    forms:
      vectors:
        params: &ends
          start: {tensor: *real, rank: [1, 2], range: [-3.3, 3.1]}
          stop: {tensor: *real, dtype: start, shape: start, range: [-3.3, 3.1]}
          steps: {int: [1, 9]}
          axis: {axis: start.ndim + 1}
        returns: start
        reference: ref.shape.linspace(start, stop, steps, axis)
        pt: &scalar_ends {missing: The ends are scalars.}
        tf: tf.linspace(start, stop, steps, axis=axis)
        pd: *scalar_ends
        ms: *scalar_ends
  logspace:
    params:
      start: {float: [-3.3, 3.1]}
      stop: {float: [-3.3, 3.1]}
      steps: {int: [1, 20]}
      base: [10, 2]
      dtype: *real
      endpoint: {choice: [true, false], default: true}
    accuracy: normal
    reference: np.logspace(start, stop, steps, endpoint, base)
    pt: {call: "torch.logspace(start, stop, steps, base, dtype=dtype_of(dtype))", when: endpoint}
    tf: tf.experimental.numpy.logspace(start, stop, steps, endpoint, base, dtype)
    pd: {call: "paddle.logspace(start, stop, steps, base, dtype)", when: endpoint}
    ms:
      call: >-
        mindspore.ops.logspace(mindspore.Tensor(start, dtype_of(dtype)), mindspore.Tensor(stop, dtype_of(dtype)), steps, base,
        dtype=dtype_of(dtype))
      when: endpoint
    forms:
      vectors:
        params: {<<: *ends, base: [10, 2]}
        returns: start
        reference: base ** ref.shape.linspace(start, stop, steps, axis)
        pt: *scalar_ends
        tf: tf.experimental.numpy.logspace(start, stop, steps, base=base, dtype=start.dtype, axis=axis)
        pd: *scalar_ends
        ms: *scalar_ends

  # Matrices and masks
  eye:
    params:
      rows: {int: [0, 5]}
      columns: {int: [0, 5]}
      dtype: [float32, float64, float16, int64]
      batch: {choice: [null, [2], [1, 3]], default: null}
    reference: np.eye(rows, columns) + np.zeros([*(batch or []), 1, 1])
    pt: {call: "torch.eye(rows, columns, dtype=dtype_of(dtype))", when: batch is None}
    tf: tf.eye(rows, columns, batch, dtype)
    pd: {call: "paddle.eye(rows, columns, dtype)", when: batch is None}
    ms: {call: "mindspore.ops.eye(rows, columns, dtype_of(dtype))", when: batch is None}
  tril_indices:
    params: *triangle
    reference: np.array(np.tril_indices(rows, offset, columns))
    pt: torch.tril_indices(rows, columns, offset, dtype=dtype_of(dtype))
    tf: {call: "cast(tf.transpose(tf.where(tf.range(columns) - tf.range(rows)[:, None] <= offset)), dtype)", composed: true}
    pd: paddle.tril_indices(rows, columns, offset, dtype)
    ms: mindspore.ops.tril_indices(rows, columns, offset, dtype=dtype_of(dtype))
  triu_indices:
    params: *triangle
    reference: np.array(np.triu_indices(rows, offset, columns))
    pt: torch.triu_indices(rows, columns, offset, dtype=dtype_of(dtype))
    tf: {call: "cast(tf.transpose(tf.where(tf.range(columns) - tf.range(rows)[:, None] >= offset)), dtype)", composed: true}
    pd: paddle.triu_indices(rows, columns, offset, dtype)
    ms: mindspore.ops.triu_indices(rows, columns, offset, dtype=dtype_of(dtype))
  vander:
    params: {x: {tensor: [float32, float64, int64], shape: [N]}, columns: {int: [1, 5], optional: true}, increasing: bool}
    sizes: {N: [1, 5+]}
    accuracy: normal
    grad: true
    reference: np.vander(x, columns, increasing)
    returns: x
    pt: torch.vander(x, columns, increasing)
    tf: tf.experimental.numpy.vander(x, columns, increasing)
    pd: paddle.vander(x, columns, increasing)
    ms: {call: "mindspore.ops.vander(x, columns)", when: not increasing}
    conventions:
      - targets: ms
        when: dtypes["x"] == "int64" and np.abs(np.vander(x.astype(float), columns, increasing)) >= 2.0**63
        fact: An integer power that does not fit in int64 has no right result.
  sequence_mask:
    params:
      lengths: {tensor: [int64, int32], rank: [1, 2], range: [0, 8]}
      width: {int: [1, 8], optional: true}
      dtype: {choice: [bool, int64, float32], default: bool}
    reference: np.arange(lengths.max() if width is None else width) < lengths[..., None]
    pt: {call: "cast(torch.arange(lengths.max() if width is None else width) < lengths[..., None], dtype)", composed: true}
    tf: {call: "tf.sequence_mask(lengths, width, dtype_of(dtype))", defaults: {dtype: bool}}
    pd: {call: "paddle.nn.functional.sequence_mask(lengths, width, dtype)", defaults: {dtype: int64}}
    ms: {call: "mindspore.ops.sequence_mask(lengths, width)", when: dtype == "bool"}

  # Windows
  hann_window:
    params: *window
    accuracy: normwise
    reference: scipy.signal.windows.hann(length, not periodic)
    pt: torch.hann_window(length, periodic, dtype=dtype_of(dtype))
    tf: tf.signal.hann_window(length, periodic, dtype_of(dtype))
    pd: paddle.hann_window(length, periodic, dtype=dtype)
    ms: mindspore.ops.hann_window(length, periodic, dtype=dtype_of(dtype))
  hamming_window:
    params: {<<: *window, alpha: {choice: [0.54, 0.75], default: 0.54}, beta: {choice: [0.46, 0.25], default: 0.46}}
    accuracy: normwise
    reference: scipy.signal.windows.general_cosine(length, [alpha, beta], not periodic)
    conventions:
      - targets: pd
        when: length == 1
        satisfies: abs(got - (alpha + beta)) < 1e-6
        fact: The formula has no value for one point. PyTorch documents 1, and Paddle gives the window's peak.
    pt: torch.hamming_window(length, periodic, alpha, beta, dtype=dtype_of(dtype))
    tf: {call: "tf.signal.hamming_window(length, periodic, dtype_of(dtype))", when: alpha == 0.54 and beta == 0.46}
    pd: paddle.hamming_window(length, periodic, alpha, beta, dtype=dtype)
    ms: mindspore.ops.hamming_window(length, periodic, alpha, beta, dtype=dtype_of(dtype))
  blackman_window:
    params: *window
    accuracy: normwise
    reference: scipy.signal.windows.blackman(length, not periodic)
    observe: np.append(out, 1)  # Its scale is its peak of 1, which a window of two points does not reach.
    pt: torch.blackman_window(length, periodic, dtype=dtype_of(dtype))
    tf: {call: tf.keras.ops.blackman(length), when: &symmetric_float32 not periodic and dtype == "float32"}
    pd: paddle.blackman_window(length, periodic, dtype=dtype)
    ms: mindspore.ops.blackman_window(mindspore.Tensor(length), periodic, dtype=dtype_of(dtype))
  bartlett_window:
    params: *window
    accuracy: normwise
    reference: scipy.signal.windows.bartlett(length, not periodic)
    pt: torch.bartlett_window(length, periodic, dtype=dtype_of(dtype))
    tf: {call: tf.keras.ops.bartlett(length), when: *symmetric_float32}
    pd: paddle.bartlett_window(length, periodic, dtype=dtype)
    ms: mindspore.ops.bartlett_window(mindspore.Tensor(length), periodic, dtype=dtype_of(dtype))
  kaiser_window:
    params: {<<: *window, beta: {float: [0, 14]}}
    accuracy: normwise
    reference: scipy.signal.windows.kaiser(length, beta, not periodic)
    pt: torch.kaiser_window(length, periodic, beta, dtype=dtype_of(dtype))
    tf: {call: "tf.signal.kaiser_window(length, beta, dtype_of(dtype))", when: not periodic}
    pd: paddle.kaiser_window(length, periodic, beta, dtype=dtype)
    ms: mindspore.ops.kaiser_window(length, periodic, beta, dtype=dtype_of(dtype))
