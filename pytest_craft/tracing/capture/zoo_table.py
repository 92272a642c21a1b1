"""The architectures of the zoo, as data: importing this imports no framework. `zoo.py` builds them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

SIZES = ("full", "small")


@dataclass(frozen=True)
class Architecture:
    #: vision, text or speech.
    domain: str
    #: The `model_type` in `transformers`.
    kind: str
    #: What makes the default configuration tiny.
    small: Mapping[str, Any]
    #: The pretrained weights on the Hugging Face hub. Without them the full size has random weights.
    checkpoint: str = ""
    #: For random weights, what the full size changes in the default configuration: mostly fewer repeated layers.
    full: Mapping[str, Any] = field(default_factory=dict)
    auto: str = "AutoModel"
    #: What the model is fed: pixels, tokens, waveform, or a spectrogram as mel (bins first) or frames (time first).
    feed: str = ""
    #: Whether it also takes the tokens that its decoder has produced so far.
    decoder: bool = False


def _vision(kind: str, small: Mapping[str, Any], **rest: Any) -> Architecture:
    return Architecture("vision", kind, small, feed="pixels", **rest)


def _text(kind: str, small: Mapping[str, Any], **rest: Any) -> Architecture:
    return Architecture("text", kind, {**small, **_FEW_WORDS}, feed="tokens", **rest)


def _speech(kind: str, small: Mapping[str, Any], feed: str = "waveform", **rest: Any) -> Architecture:
    return Architecture("speech", kind, small, feed=feed, **rest)


def _both(**settings: int) -> dict[str, int]:
    return {f"{half}_{key}": value for key, value in settings.items() for half in ("encoder", "decoder")}


_FEW_WORDS = {"vocab_size": 128, "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
_TWO = {"num_hidden_layers": 2}
_TWO_SHORT = {**_TWO, **_FEW_WORDS, "vocab_size": 4096}
_NARROW = {**_TWO, "hidden_size": 16, "num_attention_heads": 2}
_ENCODER = {**_NARROW, "intermediate_size": 32}
_TEXT = {**_ENCODER, "max_position_embeddings": 32}
_GROUPED = {**_TEXT, "num_key_value_heads": 1, "head_dim": 8}
_PATCHES = {**_ENCODER, "image_size": 32, "patch_size": 8}
_SEQ2SEQ = {"d_model": 16, **_both(layers=1, attention_heads=2, ffn_dim=32)}
_T5 = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_decoder_layers": 1, "num_heads": 2}
_WAVE = {
    **_ENCODER,
    "conv_dim": [8, 8],
    "conv_stride": [5, 4],
    "conv_kernel": [10, 4],
    "num_conv_pos_embeddings": 8,
    "num_conv_pos_embedding_groups": 2,
}
_STAGES = {"hidden_sizes": [8, 8, 16, 16], "depths": [1, 1, 1, 1]}
_RESIDUAL = {"embedding_size": 8, "hidden_sizes": [16, 32], "depths": [2, 1]}
_SHALLOW = {"depths": [2, 2, 2, 2]}
_SWIN = {"image_size": 32, "embed_dim": 8, "depths": [2, 1], "num_heads": [1, 2], "window_size": 4}
_PYRAMID = {**_STAGES, "num_attention_heads": [1, 1, 2, 2], "image_size": 32}
_CLASSIFIER = "AutoModelForImageClassification"

#: Only its small size is built, and the shipped corpus was not mined from it.
MIXTRAL = _text("mixtral", {**_GROUPED, "num_local_experts": 4, "num_experts_per_tok": 2})

ZOO: dict[str, Architecture] = {
    "resnet50": _vision("resnet", _RESIDUAL, checkpoint="microsoft/resnet-50", auto=_CLASSIFIER),
    "vit": _vision("vit", _PATCHES, checkpoint="google/vit-base-patch16-224", auto=_CLASSIFIER),
    "dinov2": _vision("dinov2", _PATCHES, checkpoint="facebook/dinov2-small"),
    "beit": _vision("beit", _PATCHES, full=_TWO),
    "bit": _vision("bit", {**_RESIDUAL, "hidden_sizes": [32, 32], "num_groups": 2}, full=_SHALLOW),
    "convnext": _vision("convnext", _STAGES, full=_SHALLOW),
    "convnextv2": _vision("convnextv2", _STAGES, full=_SHALLOW),
    "cvt": _vision(
        "cvt", {"embed_dim": [8, 8, 16], "num_heads": [1, 1, 2], "depth": [1, 2, 3]}, full={"depth": [1, 2, 3]}
    ),
    "efficientnet": _vision(
        "efficientnet",
        {"width_coefficient": 0.1, "depth_coefficient": 0.25, "hidden_dim": 128, "image_size": 32},
        full={"width_coefficient": 1.0, "depth_coefficient": 1.0, "hidden_dim": 1280, "image_size": 224},
    ),
    "focalnet": _vision("focalnet", {**_STAGES, "embed_dim": 4, "image_size": 32}, full=_SHALLOW),
    "glpn": _vision("glpn", {**_PYRAMID, "decoder_hidden_size": 8}, auto="AutoModelForDepthEstimation"),
    "hgnet_v2": _vision(
        "hgnet_v2",
        {
            "stem_channels": [3, 8, 8],
            "stage_in_channels": [8, 8, 16, 16],
            "stage_mid_channels": [4, 4, 8, 8],
            "stage_out_channels": [8, 16, 16, 32],
            "stage_num_blocks": [1, 1, 2, 1],
            "stage_numb_of_layers": [2, 2, 2, 2],
            "hidden_sizes": [8, 16, 16, 32],
        },
        auto=_CLASSIFIER,
    ),
    "levit": _vision(
        "levit",
        {"hidden_sizes": [16, 16, 32], "num_attention_heads": [1, 1, 2], "depths": [1, 1, 1], "image_size": 64},
        full={"depths": [2, 2, 2]},
    ),
    "mobilenet_v1": _vision("mobilenet_v1", {"depth_multiplier": 0.03, "image_size": 32}),
    "mobilenet_v2": _vision("mobilenet_v2", {"depth_multiplier": 0.1, "image_size": 32, "finegrained_output": False}),
    "mobilevit": _vision(
        "mobilevit", {"hidden_sizes": [8, 8, 8], "neck_hidden_sizes": [8, 8, 8, 8, 8, 8, 16], "image_size": 64}
    ),
    "mobilevitv2": _vision("mobilevitv2", {"width_multiplier": 0.06, "n_attn_blocks": [1, 1, 1], "image_size": 64}),
    "poolformer": _vision("poolformer", _STAGES, full=_SHALLOW),
    "pp_lcnet": _vision("pp_lcnet", {"scale": 0.1, "class_expand": 16}, auto=_CLASSIFIER),
    "pvt_v2": _vision("pvt_v2", _PYRAMID),
    "regnet": _vision("regnet", {**_RESIDUAL, "groups_width": 8}, full=_SHALLOW),
    "resnet18": _vision(
        "resnet",
        {**_RESIDUAL, "layer_type": "basic"},
        full={**_SHALLOW, "layer_type": "basic", "hidden_sizes": [64, 128, 256, 512]},
    ),
    "rt_detr_resnet": _vision("rt_detr_resnet", _RESIDUAL, full=_SHALLOW, auto="AutoBackbone"),
    "segformer": _vision("segformer", {**_PYRAMID, "decoder_hidden_size": 8}, auto="AutoModelForSemanticSegmentation"),
    "swiftformer": _vision("swiftformer", {"embed_dims": [8, 8, 16, 16], "depths": [2, 1, 1, 1], "image_size": 32}),
    "swin": _vision("swin", _SWIN, full=_SHALLOW),
    "swinv2": _vision("swinv2", _SWIN, full=_SHALLOW),
    "textnet": _vision("textnet", {"stem_out_channels": 8, "hidden_sizes": [8, 8, 8, 8, 16]}),
    "bert": _text("bert", _TEXT, checkpoint="google-bert/bert-base-uncased"),
    "bart": _text(
        "bart", {**_SEQ2SEQ, "max_position_embeddings": 32}, checkpoint="facebook/bart-large-cnn", decoder=True
    ),
    "distilbert": _text(
        "distilbert",
        {"dim": 16, "hidden_dim": 32, "n_layers": 2, "n_heads": 2, "max_position_embeddings": 32},
        checkpoint="distilbert/distilbert-base-uncased",
    ),
    "flan_t5": _text("t5", {**_T5, "feed_forward_proj": "gated-gelu"}, checkpoint="google/flan-t5-small", decoder=True),
    "gpt2": _text(
        "gpt2",
        {"n_embd": 16, "n_layer": 2, "n_head": 2, "n_positions": 32},
        checkpoint="openai-community/gpt2",
        auto="AutoModelForCausalLM",
    ),
    "llama": _text("llama", _GROUPED, checkpoint="HuggingFaceTB/SmolLM2-135M-Instruct"),
    "mpnet": _text("mpnet", _TEXT, checkpoint="sentence-transformers/all-mpnet-base-v2"),
    "roberta": _text("roberta", _TEXT, checkpoint="FacebookAI/roberta-base", auto="AutoModelForMaskedLM"),
    "t5": _text("t5", _T5, checkpoint="google-t5/t5-small", decoder=True),
    "albert": _text(
        "albert",
        {**_TEXT, "embedding_size": 8},
        full={**_TWO_SHORT, "hidden_size": 768, "num_attention_heads": 12, "intermediate_size": 3072},
    ),
    "bloom": _text("bloom", _NARROW, full={**_TWO_SHORT, "hidden_size": 1024, "num_attention_heads": 16}),
    "deberta_v2": _text(
        "deberta-v2",
        _TEXT,
        full={**_TWO_SHORT, "hidden_size": 768, "num_attention_heads": 12, "intermediate_size": 3072},
    ),
    "electra": _text("electra", {**_TEXT, "embedding_size": 8}, full=_TWO_SHORT),
    "gemma3": _text(
        "gemma3_text",
        _GROUPED,
        full={
            **_TWO_SHORT,
            "hidden_size": 640,
            "intermediate_size": 2048,
            "num_attention_heads": 4,
            "num_key_value_heads": 1,
        },
    ),
    "gpt_neox": _text(
        "gpt_neox",
        _TEXT,
        full={**_TWO_SHORT, "hidden_size": 768, "num_attention_heads": 12, "intermediate_size": 3072},
    ),
    "modernbert": _text("modernbert", _TEXT, full=_TWO_SHORT),
    "opt": _text("opt", {**_NARROW, "ffn_dim": 32, "max_position_embeddings": 32}, full=_TWO_SHORT),
    "qwen3": _text(
        "qwen3",
        _GROUPED,
        full={
            **_TWO_SHORT,
            "hidden_size": 1024,
            "intermediate_size": 3072,
            "num_attention_heads": 16,
            "num_key_value_heads": 8,
        },
    ),
    "wav2vec2": _speech("wav2vec2", _WAVE, checkpoint="facebook/wav2vec2-base-960h", auto="AutoModelForCTC"),
    "whisper": _speech(
        "whisper",
        {**_SEQ2SEQ, **_FEW_WORDS, "num_mel_bins": 8, "max_source_positions": 16, "max_target_positions": 16},
        "mel",
        checkpoint="openai/whisper-tiny",
        decoder=True,
    ),
    "conformer": _speech("wav2vec2-conformer", {**_WAVE, "max_source_positions": 64}, full=_TWO),
    "data2vec_audio": _speech("data2vec-audio", {**_WAVE, "num_conv_pos_embeddings": 2}, full=_TWO),
    "hubert": _speech("hubert", _WAVE, full=_TWO),
    "speech_to_text": _speech(
        "speech_to_text",
        {**_SEQ2SEQ, **_FEW_WORDS, "conv_channels": 16, "input_feat_per_channel": 8, "max_source_positions": 32},
        "frames",
        full=_both(layers=2),
        decoder=True,
    ),
    "wavlm": _speech("wavlm", _WAVE, full=_TWO),
}
