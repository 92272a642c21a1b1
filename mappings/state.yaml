# Operators that keep a tensor's values and change its state: its storage, its layout or its place in the gradient graph.
format: 1
defaults: {accuracy: exact, reference: x}
operators:
  identity:
    params: {x: {tensor: any}}
    note: The result may share the storage of x. See clone for a copy.
    pt: torch.nn.Identity()(x)
    tf: tf.identity(x)
    pd: paddle.nn.Identity()(x)
    ms: mindspore.ops.Identity()(x)
  detach:
    params: {x: {tensor: any}}
    grad: false
    note: No gradient flows through it.
    pt: x.detach()
    tf: tf.stop_gradient(x)
    pd: x.detach()
    ms: mindspore.ops.stop_gradient(x)
  contiguous:
    alias_of: identity
    params: {x: {tensor: any}}
    pt: x.contiguous()
    tf: {call: tf.identity(x), note: Tensors are always contiguous.}
    pd: x.contiguous()
    ms: x.contiguous()
  to_channels_last:
    alias_of: identity
    params: {x: {tensor: [float, int64], rank: 4}}
    note: The shape stays NCHW and the storage becomes NHWC.
    pt: x.contiguous(memory_format=torch.channels_last)
    tf: {call: channels_first(channels_last(x)), note: Tensors are always contiguous.}
    pd: channels_first(channels_last(x).contiguous())
    ms: channels_first(channels_last(x).contiguous())
