"""Functions for the compilers of TensorFlow, Paddle and MindSpore."""

import numpy as np

VALUES = np.random.default_rng(0).normal(size=(3, 6)).astype("float32")


def tf_network():
    import tensorflow as tf

    layers = tf.keras.layers
    stack = [layers.Dense(40, "gelu"), layers.BatchNormalization(), layers.LayerNormalization(), layers.Dense(3)]
    return tf.keras.Sequential(stack), (VALUES,), {"training": True}


def tf_half_and_branch():
    import tensorflow as tf

    def f(x):
        y = tf.cast(tf.cast(x, tf.float16) * 3.3, tf.float32)
        if tf.reduce_sum(x) > 100:
            y = -y
        return {"y": tf.sin(y), "rows": len(x), "total": tf.reduce_sum(tf.nn.softmax(x))}

    return f, (VALUES,)


def tf_other_signs():
    import tensorflow as tf

    return (lambda x: tf.linalg.svd(x)[1:]), (VALUES,)


def tf_refused():
    return (lambda x: x * x.numpy().sum()), (VALUES,)


def tf_lost_update():
    import tensorflow as tf

    total = tf.Variable(np.zeros(6, "float32"))

    def f(x):
        total.assign_add(x[0 if tf.executing_eagerly() else 1])
        return x * 2

    return f, (VALUES,)


def tf_wrong_gradient():
    import tensorflow as tf

    return (lambda x: tf.sin(x) + (x if tf.executing_eagerly() else tf.stop_gradient(x))), (VALUES,)


def pd_network():
    from paddle import nn

    return nn.Sequential(nn.Linear(6, 8), nn.BatchNorm1D(8), nn.GELU(), nn.Linear(8, 2)), (VALUES,), {"training": True}


def pd_wrong_result():
    import paddle

    def f(x):
        return paddle.exp(x) * (1 if paddle.in_dynamic_mode() else 1.001)

    return f, (VALUES,)


def ms_network():
    from mindspore import nn

    return nn.SequentialCell(nn.Dense(6, 8), nn.LayerNorm([8]), nn.Sigmoid(), nn.Dense(8, 2)), (VALUES,)


def ms_function():
    import mindspore

    def f(x):
        return mindspore.ops.softmax(x * 3).sum(1), x[1:]

    return f, (VALUES,)


def ms_wrong_result():
    import mindspore

    def f(x):
        return mindspore.ops.exp(x) * (1 if mindspore.ops.isconstant(x) else 1.001)

    return f, (VALUES,)


def jx_network():
    from flax import linen

    dense = linen.Dense(8, dtype="bfloat16", kernel_init=lambda key, shape, dtype: np.resize(VALUES, shape))
    return dense, (VALUES,)


def jx_wrong_gradient():
    import jax

    def f(params, x, shift):
        is_staged = isinstance(jax.lax.neg(1), jax.core.Tracer)
        return x * (jax.lax.stop_gradient(params["w"]) if is_staged else params["w"]) + int(shift)

    return f, ({"w": VALUES}, VALUES, "2")
