"""The inputs of generated models: random tensors, a sine wave, or a user's data. Labels are never read."""

from __future__ import annotations

import gzip
import hashlib
import math
import struct
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pytest_craft.errors import UsageError, hint
from pytest_craft.program.tensor import Array
from pytest_craft.sources.fuzz.guided.network import DTYPE, NORMAL, Span
from pytest_craft.sources.fuzz.guided.series import read_series
from pytest_craft.sources.graph.call import Shape

NAMES = ("random", "sine")
#: The reference computes every node in float64, so samples are kept small: a larger array gives its middle.
MAX_SIDE = 64
MAX_CHANNELS = 16
MAX_SAMPLES = 256
BATCH = 2
IMAGE_SIDE = 32
WINDOW = 24
MIN_SERIES = 5
_MAX_CSV_BYTES = 64 << 20
_MAX_IDX_BYTES = 1 << 30
_CIFAR_RECORD = 1 + 3 * 32 * 32
_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
_IMAGES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".ppm", ".pgm")
_TABLES = (".csv", ".tsv", ".txt")
_FORMATS = ".npy, .npz, IDX images, a CIFAR-10 .bin batch, a .csv series, or a folder of images"


@dataclass(frozen=True)
class Data:
    description: str
    #: N x C x H x W. With none, inputs are standard normal.
    samples: Array | None = None

    @cached_property
    def span(self) -> Span:
        if self.samples is None:
            return NORMAL
        return float(self.samples.min()), float(self.samples.max())

    @cached_property
    def digest(self) -> str:
        if self.samples is None:
            return "random"
        return hashlib.blake2b(repr(self.samples.shape).encode() + self.samples.tobytes(), digest_size=8).hexdigest()

    def shape(self, rng: np.random.Generator) -> Shape:
        """The input shape of a new model and of its descendants. Random widths lie on both sides of a vector's."""
        if self.samples is None:
            return tuple(rng.integers((1, 2, 5, 5), (3, 5, 11, 19)).tolist())
        return min(BATCH, len(self.samples)), *self.samples.shape[1:]

    def draw(self, shape: Shape, rng: np.random.Generator) -> Array:
        if self.samples is None:
            return rng.standard_normal(shape, np.float32).clip(*NORMAL)
        return np.asarray(self.samples[rng.choice(len(self.samples), shape[0], replace=False)])


def load_data(source: str) -> Data:
    """`source` is one of `NAMES`, or a path. `PATH:NAME` chooses a column of a CSV file or an array of a .npz."""
    if source.lower() in ("", "random"):
        return Data("random tensors")
    if source.lower() in ("sine", "sinewave"):
        return _data("a sine wave", _windows(np.sin(np.arange(MAX_SAMPLES + 2 * WINDOW) / 8)))
    path, part = Path(source).expanduser(), ""
    try:
        if not path.exists() and ":" in source:
            path, part = Path(source.rpartition(":")[0]).expanduser(), source.rpartition(":")[2]
        if not path.exists():
            raise UsageError(
                f'--craft-data: "{source}" does not exist, and is not {" or ".join(NAMES)}.{hint(source, NAMES)} '
                f"Nothing is downloaded: give the path of {_FORMATS}"
            )
        return _folder(path) if path.is_dir() else _file(path, part)
    except (OSError, ValueError, EOFError, MemoryError, zlib.error, zipfile.BadZipFile) as error:
        raise UsageError(f"--craft-data: cannot use {source}: {getattr(error, 'strerror', '') or error}") from None


def _file(path: Path, part: str = "") -> Data:
    suffix = path.suffix.lower()
    if suffix in _TABLES:
        values, column = read_series(_text(path), part)
        return _data(f'{path.name}, column "{column}" ({len(values):,} values)', _windows(np.array(values)))
    if suffix in (".npy", ".npz"):
        return _numpy(path, part)
    if suffix in _IMAGES:
        return _data(path.name, _pictures([path]))
    if suffix == ".bin":
        return _data(path.name, _cifar(path))
    return _data(path.name, _idx(path))


def _folder(folder: Path) -> Data:
    pictures = []
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if hidden or not path.is_file():
            continue
        if path.match("*idx3-ubyte*") or path.match("*_batch*.bin"):
            return _file(path)
        if path.suffix.lower() in _IMAGES:
            pictures.append(path)
    if not pictures:
        raise ValueError("the folder holds no images, IDX image file or CIFAR-10 .bin batch")
    # Evenly spread, so that a folder with one subfolder a class gives every class.
    return _data(folder.resolve().name, _pictures(pictures[:: math.ceil(len(pictures) / MAX_SAMPLES)]))


def _text(path: Path) -> str:
    if path.stat().st_size > _MAX_CSV_BYTES:
        raise ValueError(f"it is over the limit of {_MAX_CSV_BYTES >> 20} MiB")
    raw = path.read_bytes()
    return raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")


def _numpy(path: Path, key: str) -> Data:
    with path.open("rb") as file:
        if not file.read(6).startswith((b"\x93NUMPY", b"PK")):
            raise ValueError("it is not a NumPy file")
    loaded = np.load(path, mmap_mode="r", allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return _data(path.name, _arrange(loaded))
    with loaded:
        if key and key not in loaded.files:
            raise ValueError(f'it has no array "{key}", only {", ".join(loaded.files)}.{hint(key, loaded.files)}')
        name, array = "", None
        for candidate in [key] if key else sorted(loaded.files):
            member = loaded[candidate]
            if isinstance(member, np.ndarray) and (array is None or member.ndim > array.ndim):
                name, array = candidate, member
    if array is None:
        raise ValueError("it holds no array")
    return _data(f'{path.name}, array "{name}"', _arrange(array))


def _idx(path: Path) -> Array:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        magic = file.read(4)
        if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in _IDX_TYPES or not 1 <= magic[3] <= 4:
            raise ValueError(f"it is not {_FORMATS}. Unpack an archive first; pickles are never read")
        if magic[3] == 1:
            raise ValueError("it holds labels. Give the file of images, such as t10k-images-idx3-ubyte.gz")
        sizes = file.read(4 * magic[3])
        if len(sizes) < 4 * magic[3]:
            raise ValueError("its header is cut short")
        count, *sample = struct.unpack(f">{magic[3]}I", sizes)
        shape, dtype = (min(count, MAX_SAMPLES), *sample), np.dtype(_IDX_TYPES[magic[2]])
        needed = math.prod(shape) * dtype.itemsize
        raw = b""
        if needed <= _MAX_IDX_BYTES:
            raw = file.read(needed)
        if len(raw) < needed:
            raise ValueError(f"it is cut short or damaged: its header promises {[count, *sample]}")
    return _arrange(np.frombuffer(raw, dtype).reshape(shape))


def _cifar(path: Path) -> Array:
    size = path.stat().st_size
    if not size or size % _CIFAR_RECORD:
        raise ValueError(f"a CIFAR-10 batch is made of records of {_CIFAR_RECORD:,} bytes, and it has {size:,} bytes")
    records = np.fromfile(path, np.uint8, min(size, MAX_SAMPLES * _CIFAR_RECORD)).reshape(-1, _CIFAR_RECORD)
    return records[:, 1:].reshape(-1, 3, 32, 32)


def _pictures(paths: list[Path]) -> Array:
    try:
        from PIL import Image, ImageOps
    except ImportError:
        raise ValueError("images need Pillow: pip install pillow") from None
    samples = []
    for path in paths:
        try:
            with Image.open(path) as image:
                upright = ImageOps.exif_transpose(image)
                if upright.mode.startswith("I;16"):  # Pillow would clip these at 255.
                    upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
                samples.append(np.asarray(ImageOps.fit(upright.convert("RGB"), (IMAGE_SIDE, IMAGE_SIDE))))
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise ValueError(f"{path} is not a readable image: {error}") from None
    return np.asarray(np.moveaxis(np.stack(samples), 3, 1))


def _windows(series: Array) -> Array:
    """Scaled to [0, 1]. Each row of a sample is the row above it, one step later."""
    if len(series) < MIN_SERIES:
        raise ValueError(f"a series needs at least {MIN_SERIES} values, and it has {len(series)}")
    series = _finite(series, "float64") / 2
    side = min(WINDOW, (len(series) + 1) // 2)
    scaled = (series - series.min()) / (np.ptp(series) or 1)
    windows = sliding_window_view(sliding_window_view(scaled, side), side, axis=0)
    return windows[:: math.ceil(len(windows) / MAX_SAMPLES), None]


def _arrange(array: Array) -> Array:
    """Any array of samples as N x C x H x W."""
    if array.dtype.kind not in "biuf":
        raise ValueError(f"it holds {array.dtype}, not real numbers")
    if not 1 <= array.ndim <= 4 or not array.size:
        raise ValueError(f"its shape is {list(array.shape)}. It needs 1 to 4 axes, none of them empty")
    if array.ndim == 1 or array.shape[1:] == (1,):
        return _windows(array.reshape(-1))
    array = array[:MAX_SAMPLES]
    if array.ndim == 2:
        side = math.isqrt(array.shape[1])
        return array.reshape(len(array), 1, side if side * side == array.shape[1] else 1, -1)
    if array.ndim == 3:
        return array[:, None]
    if array.shape[3] <= 4 < array.shape[1]:
        return array.transpose(0, 3, 1, 2)
    return array


def _finite(array: Array, dtype: str) -> Array:
    with np.errstate(over="ignore"):
        converted = np.ascontiguousarray(array, dtype)
    bad = np.count_nonzero(~np.isfinite(converted))
    if bad:
        raise ValueError(f"{bad:,} of its values are NaN, infinite or too large for {dtype}")
    return converted


def _data(name: str, samples: Array) -> Data:
    middle = [slice(max(0, side - MAX_SIDE) // 2, (side + MAX_SIDE) // 2) for side in samples.shape[2:]]
    kept = _finite(samples[:, :MAX_CHANNELS, middle[0], middle[1]], DTYPE)
    if samples.dtype == np.uint8:
        kept = kept / np.float32(255)
    cut = "" if kept.shape == samples.shape else f", cut from {'x'.join(map(str, samples.shape[1:]))}"
    return Data(f"{name}: {len(kept)} samples of {'x'.join(map(str, kept.shape[1:]))}{cut}", kept)
