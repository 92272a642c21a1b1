"""Real architectures from `transformers`, each as `(model, example_inputs)`. `zoo_table.py` lists them."""

from __future__ import annotations

import wave
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pytest_craft.errors import UsageError, hint
from pytest_craft.tracing.capture.zoo_table import MIXTRAL, SIZES, ZOO, Architecture

try:
    import transformers
except ImportError as error:
    raise UsageError("the zoo needs transformers: pip install 'pytest-craft[models]'") from error

Example = tuple[Any, dict[str, Any]]

#: Of unequal length, so that the attention mask has padding to hide.
SENTENCES = (
    "The ferry left an hour late, and by the time it reached the island the last bus had gone.",
    "Nobody had told the new baker that the oven runs hot.",
)
_RATE = 16_000
_SECONDS = 2
_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_SMALL_SIDE, _SMALL_TOKENS, _SMALL_SAMPLES, _SMALL_FRAMES = 32, 8, 400, 32
_FULL_SIDE, _FULL_TOKENS, _DECODED_TOKENS = 224, 24, 6


def build(name: str, size: str = "full", image: str = "", audio: str = "") -> Example:
    """The model in evaluation mode, and its inputs by keyword.

    `full` has pretrained weights if the table names a checkpoint, and else the real widths with seeded random weights.
    `small` is tiny and random, and needs no network. `image` and `audio` are files; without them the picture and the
    sound are seeded noise with a natural spectrum.
    """
    if name not in ZOO:
        raise UsageError(f'the zoo has no model "{name}".{hint(name, ZOO)}')
    if size not in SIZES:
        raise UsageError(f'a model of the zoo is {" or ".join(SIZES)}, not "{size}"')
    return _example(ZOO[name], size == "small", image, audio)


def _example(entry: Architecture, small: bool, image: str = "", audio: str = "") -> Example:
    pretrained = bool(entry.checkpoint) and not small
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    model = _pretrained(entry) if pretrained else _random(entry, small)
    model.eval().config.use_cache = False
    if entry.feed == "pixels":
        inputs = _pixels(model.config, small, image)
    elif entry.feed == "tokens":
        inputs = _sentences(entry) if pretrained else _tokens(model.config, small)
    else:
        inputs = _sound(entry, model.config, small, audio)
    if entry.decoder:
        if entry.feed == "tokens":
            tokens = inputs["input_ids"]
        else:
            tokens = _tokens(model.config, small)["input_ids"][:1]
        inputs["decoder_input_ids"] = tokens[:, :_DECODED_TOKENS].clone()
    if not pretrained:
        _calibrate(model, inputs)
    return model, inputs


def described(name: str, size: str, image: str = "", audio: str = "") -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """What `build` gives, and the facts that a corpus keeps about it."""
    model, inputs = build(name, size, image, audio)
    entry = ZOO[name]
    weights = entry.checkpoint if entry.checkpoint and size == "full" else "random"
    if entry.feed == "tokens":
        fed = "random tokens" if weights == "random" else "two sentences"
    elif entry.feed == "pixels":
        fed = Path(image).name or "noise"
    else:
        fed = Path(audio).name or "noise"
    facts = {"domain": entry.domain, "weights": weights, "inputs": fed, "transformers": transformers.__version__}
    return model, inputs, facts | {"parameters": sum(weight.numel() for weight in model.parameters())}


def resnet50() -> Example:
    return build("resnet50")


def bert() -> Example:
    return build("bert")


def vit() -> Example:
    return build("vit")


def gpt2() -> Example:
    return build("gpt2")


def small_llama() -> Example:
    return _with_loss(ZOO["llama"], "AutoModelForCausalLM")


def small_mixtral() -> Example:
    return _with_loss(MIXTRAL, "AutoModelForCausalLM")


def small_whisper() -> Example:
    return _with_loss(ZOO["whisper"], "AutoModelForSpeechSeq2Seq")


def small_t5() -> Example:
    return _with_loss(ZOO["t5"], "AutoModelForSeq2SeqLM")


def _with_loss(entry: Architecture, auto: str) -> Example:
    """The small size as it is trained: with its head, and with labels."""
    model, inputs = _example(replace(entry, auto=auto), small=True)
    tokens = inputs["decoder_input_ids" if entry.decoder else "input_ids"]
    return model, inputs | {"labels": tokens.roll(-1, 1)}


def _pretrained(entry: Architecture) -> Any:
    try:
        return getattr(transformers, entry.auto).from_pretrained(entry.checkpoint, dtype=torch.float32)
    except OSError as error:
        raise UsageError(f"cannot download {entry.checkpoint}: {str(error).splitlines()[0]}") from error


def _random(entry: Architecture, small: bool) -> Any:
    config = transformers.AutoConfig.for_model(entry.kind, **(entry.small if small else entry.full))
    model = getattr(transformers, entry.auto).from_config(config)
    with torch.no_grad():
        for weight in model.parameters():
            # Biases start at 0 and gains at 1, which would hide a framework that ignores them.
            if weight.min() == weight.max():
                weight += 0.05 * torch.randn_like(weight)
    return model


def _calibrate(model: Any, inputs: dict[str, Any]) -> None:
    """Give batch normalisation the statistics of this input. With 0 and 1, a deep random net's signal dies out."""

    def observe(layer: Any, args: tuple[Any, ...]) -> None:
        channels = args[0].transpose(0, 1).flatten(1)
        spread = channels.square().mean()
        layer.running_mean.copy_(channels.mean(1) / 2)
        layer.running_var.copy_((channels.square().mean(1) + spread) / 2)

    kinds = (torch.nn.BatchNorm1d, torch.nn.BatchNorm2d)
    hooks = [layer.register_forward_pre_hook(observe) for layer in model.modules() if isinstance(layer, kinds)]
    if hooks:
        with torch.no_grad():
            model(**inputs)
    for hook in hooks:
        hook.remove()


def _noise(*shape: int, axes: int) -> Any:
    """Standardised noise whose amplitude falls with frequency along the last axes, as in photographs and sound."""
    last = tuple(range(-axes, 0))
    grids = np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in shape[-axes:]), indexing="ij")
    spectrum = np.fft.fftn(np.random.default_rng(0).standard_normal(shape), axes=last)
    values = np.fft.ifftn(spectrum / (1 + sum(grid**2 for grid in grids)) ** (axes / 4), axes=last).real
    return (values - values.mean()) / values.std()


def _tensor(values: Any) -> Any:
    return torch.from_numpy(np.ascontiguousarray(values, np.float32))[None]


def _image_side(config: Any, small: bool) -> int:
    if not small:
        return _FULL_SIDE
    size = getattr(config, "image_size", _SMALL_SIDE)
    side: int = size if isinstance(size, int) else size[0]
    if side >= _FULL_SIDE:
        return _SMALL_SIDE
    return side


def _pixels(config: Any, small: bool, path: str) -> dict[str, Any]:
    side = _image_side(config, small)
    if not path:
        return {"pixel_values": _tensor(_noise(3, side, side, axes=2))}
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as picture:
            values = np.asarray(ImageOps.fit(picture.convert("RGB"), (side, side))) / 255
    except OSError as error:
        raise UsageError(f"{path}: cannot read it as an image: {error}") from error
    return {"pixel_values": _tensor(((values - _IMAGENET_MEAN) / _IMAGENET_DEVIATION).transpose(2, 0, 1))}


def _sentences(entry: Architecture) -> dict[str, Any]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(entry.checkpoint)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return dict(tokenizer(list(SENTENCES), padding=True, padding_side="right", return_tensors="pt"))


def _tokens(config: Any, small: bool) -> dict[str, Any]:
    length = _SMALL_TOKENS if small else _FULL_TOKENS
    ids = torch.from_numpy(np.random.default_rng(0).integers(3, config.vocab_size, (2, length)))
    mask = torch.ones_like(ids)
    mask[1, -length // 4 :] = 0
    return {"input_ids": ids, "attention_mask": mask}


def _sound(entry: Architecture, config: Any, small: bool, path: str) -> dict[str, Any]:
    samples = _read_wave(path) if path else _noise(_RATE * _SECONDS, axes=1) / 10
    if entry.feed == "waveform":
        if small:
            samples = samples[:_SMALL_SAMPLES]
        return {"input_values": _tensor((samples - samples.mean()) / (samples.std() + 1e-7))}
    bins = config.num_mel_bins if entry.feed == "mel" else config.input_feat_per_channel
    extractor = transformers.WhisperFeatureExtractor(feature_size=bins)
    padding = "max_length" if entry.feed == "mel" and not small else "longest"
    mel = extractor(samples, sampling_rate=_RATE, padding=padding, return_tensors="np")["input_features"][0]
    if small:
        mel = mel[:, :_SMALL_FRAMES]
    if entry.feed != "mel":
        mel = mel.T
    return {"input_features": _tensor(mel)}


def _read_wave(path: str) -> Any:
    try:
        with wave.open(path) as sound:
            rate, channels, width = sound.getframerate(), sound.getnchannels(), sound.getsampwidth()
            data = sound.readframes(rate * _SECONDS)
    except (OSError, EOFError, wave.Error) as error:
        raise UsageError(f"{path}: cannot read it as a WAV file: {error or 'it ends too soon'}") from error
    if width != 2 or len(data) < rate * channels * width // 2:
        raise UsageError(f"{path}: the sound must be 16-bit PCM and at least half a second long")
    samples = np.frombuffer(data, "<i2", len(data) // (2 * channels) * channels).reshape(-1, channels).mean(1) / 2**15
    return np.interp(np.arange(0, len(samples), rate / _RATE), np.arange(len(samples)), samples)
