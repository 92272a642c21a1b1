"""The kernels of many graphs in one run of the C++ compiler, with Inductor's own source and options.

That run costs ten times as much to start as a kernel adds to it. A kernel waits until one is needed, and all that wait
are built then. Inductor's cache folder keeps each under its hash, for other runners and later runs.
"""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch

_HEADER = "torch/csrc/inductor/cpp_prefix.h"
_INCLUDE = f"#include <{_HEADER}>"
_ENTRY = re.compile(r'extern "C"\s+void\s+kernel\(')
_SCALARS: dict[str, Any] = {"int64_t": ctypes.c_int64, "float": ctypes.c_float}
#: Without these the linker does not read PyTorch's symbols, which takes as long as compiling. The loader finds them.
_TORCH_LIBRARIES = {"-ltorch", "-ltorch_cpu", "-ltorch_python"}
_LOADED = ("libc10.so", "libtorch_cpu.so")
#: None of these changes the code: no warnings, no line tables, and a library's own functions before PyTorch's.
_FURTHER_OPTIONS = ("-w", "-g0", "-pipe", "-Wl,-Bsymbolic")
_SOURCE, _LIBRARY = "kernels.cpp", "kernels.so"
_BINDING = """
namespace {name}_code {{
{source}
}}
extern "C" const char* {name}({parameters}) {{
    static thread_local std::string message;
    try {{
        {name}_code::kernel({arguments});
        return nullptr;
    }} catch (std::exception const& error) {{
        message = error.what();
        return message.c_str();
    }} catch (...) {{
        return "unhandled error";
    }}
}}
"""


class Kernel:
    """Stands in for the function that Inductor would build."""

    def __init__(self, types: Sequence[str], source: str) -> None:
        self.types, self.source = list(types), source
        identity = repr((self.types, source, build_command(), torch.__version__))
        self.name = "kernel_" + hashlib.sha256(identity.encode()).hexdigest()[:32]
        self._function: Callable[..., Any] | None = None
        self._error: Exception | None = None

    @property
    def path(self) -> Path:
        return _folder() / f"{self.name}.so"

    def code(self) -> str:
        arguments = [f"a{number}" for number in range(len(self.types))]
        parameters = [f"{kind} {name}" for kind, name in zip(self.types, arguments, strict=True)]
        source = _ENTRY.sub("void kernel(", self.source.replace(_INCLUDE, ""))
        return _BINDING.format(
            name=self.name, source=source, parameters=", ".join(parameters), arguments=", ".join(arguments)
        )

    def __call__(self, *args: Any) -> None:
        if self._error:
            raise self._error.with_traceback(None)
        if self._function is None:
            try:
                self._function = self._load()
            except Exception as error:
                self._error = error
                raise
        self._function(*args)

    def _load(self) -> Callable[..., Any]:
        if not self.path.exists():
            waiting = [each for each in _WAITING.values() if not each.path.exists()]
            _WAITING.clear()
            _build(waiting)
        try:
            entry = _library(self.path)[self.name]
        except (OSError, AttributeError):  # Inductor's own build says why, as it would to a user.
            alone: Callable[..., Any] = torch._inductor.codecache.CppPythonBindingsCodeCache.load_pybinding(
                self.types, self.source
            )
            return alone
        entry.argtypes = [_SCALARS.get(kind.removeprefix("const "), ctypes.c_void_p) for kind in self.types]
        entry.restype = ctypes.c_char_p

        def call(*args: Any) -> None:
            message = entry(*map(_as_argument, args))
            if message is not None:
                raise RuntimeError(message.decode(errors="replace"))

        return call


_WAITING: dict[str, Kernel] = {}


def waiting_kernel(types: Sequence[str], source: str) -> Kernel | None:
    """None for one that must be built by itself."""
    directives = set(re.findall(r"^\s*#\s*(\w+)", source.replace(_INCLUDE, ""), re.MULTILINE))
    if not directives <= {"pragma"} or len(_ENTRY.findall(source)) != 1 or not build_command():
        return None
    if not all(kind.endswith("*") or kind.removeprefix("const ") in _SCALARS for kind in types):
        return None
    kernel = Kernel(types, source)
    return _WAITING.setdefault(kernel.name, kernel)


def forget_kernels() -> None:
    _WAITING.clear()
    build_command.cache_clear()


def _as_argument(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value.data_ptr()
    return value


@cache
def build_command() -> tuple[str, ...]:
    """Inductor's command for a kernel, with its precompiled header. Empty for a release that has moved its parts."""
    try:
        from torch._inductor import codecache, cpp_builder

        settings = dict(codecache.CppPythonBindingsCodeCache.cpp_compile_command_flags)
        settings |= {"device_type": "cpu", "extra_flags": (), "use_relative_path": False}
        settings["vec_isa"] = codecache.pick_vec_isa()
        options = cpp_builder.CppTorchDeviceOptions(compile_only=False, min_optimize=False, **settings)
        plain = cpp_builder.CppBuilder(name="o", sources="i", BuildOption=options).get_command_line()
        if torch._inductor.config.cpp_cache_precompile_headers:
            options.precompiled_header = codecache._precompile_header(_HEADER, plain, min_optimize=False, **settings)
        builder = cpp_builder.CppBuilder(name=Path(_LIBRARY).stem, sources=_SOURCE, BuildOption=options)
        words = shlex.split(builder.get_command_line())
    except Exception:
        return ()
    return (*(word for word in words if word not in _TORCH_LIBRARIES), *_FURTHER_OPTIONS)


def _folder() -> Path:
    return Path(torch._inductor.codecache.cache_dir()) / "pytest-craft"


def _build(kernels: Sequence[Kernel]) -> None:
    """A build that fails is repeated without the kernels that its errors name, or else in halves."""
    if not kernels:
        return
    _folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=_folder()) as folder:
        parts = [_INCLUDE, "#include <string>"]
        for kernel in kernels:
            parts += [f'#line 1 "{kernel.name}"', kernel.code()]
        Path(folder, _SOURCE).write_text("\n".join(parts), "utf-8")
        done = subprocess.run(build_command(), cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode == 0:
            for kernel in kernels:
                with contextlib.suppress(OSError):  # Another runner was quicker.
                    os.link(Path(folder, _LIBRARY), kernel.path)
            return
    unnamed = [kernel for kernel in kernels if kernel.name not in done.stderr]
    if len(unnamed) < len(kernels):
        _build(unnamed)
    elif len(kernels) > 1:
        _build(kernels[: len(kernels) // 2])
        _build(kernels[len(kernels) // 2 :])


def _library(path: Path) -> ctypes.CDLL:
    _share_torch_symbols()
    return ctypes.CDLL(str(path))


@cache
def _share_torch_symbols() -> None:
    for name in _LOADED:
        ctypes.CDLL(str(Path(torch.__file__).with_name("lib") / name), ctypes.RTLD_GLOBAL)
