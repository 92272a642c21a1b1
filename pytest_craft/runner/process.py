"""The pytest side of a template process: starting it, asking it for runners, and ending it."""

from __future__ import annotations

import contextlib
import importlib.util
import json
import mmap
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pytest_craft.errors import NoDeviceError, RunnerError
from pytest_craft.frameworks import Framework
from pytest_craft.runner import wire
from pytest_craft.runner.server import PROGRESS, REAP, Config
from pytest_craft.runner.target import Target

#: Importing a framework takes seconds; this is for a cold network disk on a busy machine.
START_SECONDS = 600.0
#: Lets a batch be handed over without waiting for the other end. The system may grant less.
_BUFFER_BYTES = 4 << 20
# One thread keeps results repeatable, and lets workers, not kernels, share the cores.
_ENV = {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
#: How an adapter's `setup` says that the device is not there.
_NO_DEVICE = re.compile(r"\bsees no\b|\bno ([\w-]+ )?devices?\b", re.IGNORECASE)


class SilentExitError(RunnerError):
    """A process ended before its greeting, and sent no cause."""


def adapter_path(framework: Framework) -> Path:
    spec = importlib.util.find_spec(framework.adapter)
    if spec is None or spec.origin is None:
        raise RunnerError(f'the adapter "{framework.adapter}" of {framework.name} does not exist')
    return Path(spec.origin)


def target_env(target: Target) -> dict[str, str]:
    """The variables that a target needs beside the user's own."""
    return _ENV | dict(target.spec.env) | dict(target.mode.env) | dict(target.env)


class Template:
    """A process that has imported a target's framework. It has at most one runner at a time."""

    def __init__(self, target: Target, paths: Sequence[str], preferred: Sequence[str], env: Mapping[str, str]) -> None:
        self.target = target
        self.ready = False
        self._version = ""
        if target.python == sys.executable:
            paths = [*paths, *map(os.path.abspath, sys.path)]  # What a test can import, its runner can.
        # Frameworks drop files into their working folder, and write to both standard streams.
        self.folder = Path(tempfile.mkdtemp(prefix="craft-"))
        self.control, theirs = socket.socketpair()
        self.control.settimeout(START_SECONDS)
        with theirs, tempfile.TemporaryFile() as counter, open(self.folder / "log", "ab") as log:
            counter.truncate(PROGRESS.size)
            self.progress = mmap.mmap(counter.fileno(), PROGRESS.size)
            config: Config = {
                "control": theirs.fileno(),
                "progress": counter.fileno(),
                "module": target.spec.module,
                "adapter": str(adapter_path(target.spec)),
                "variant": target.variant,
                "compiles": target.compiles,
                "on_device": target.mode.device,
                "forks": target.forks,
                "hooks": target.hooks,
                "packages": target.spec.packages,
                "folder": str(self.folder),
                "paths": list(paths),
                "preferred_paths": list(preferred),
            }
            inherited = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
            try:
                self.process = subprocess.Popen(
                    [target.python, str(Path(__file__).with_name("boot.py")), json.dumps(config)],
                    env=inherited | dict(env) | target_env(target),
                    cwd=self.folder,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[theirs.fileno(), counter.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                self._release()
                raise RunnerError(f"{target.name}: cannot start {target.python}: {error.strerror}") from None

    def version(self) -> str:
        """The framework's `__version__`, if the template imports it. Raises RunnerError if the import failed."""
        if not self.ready:
            self._version = self._greeting(self.control)["version"]
            self.ready = True
        return self._version

    def spawn(self, command: bytes) -> tuple[socket.socket, int, dict[str, Any]]:
        """A new process's channel and id, and what it says of itself. The log is emptied for it."""
        self.version()
        with contextlib.suppress(OSError):
            os.truncate(self.folder / "log", 0)
        channel, theirs = socket.socketpair()
        for end in (channel, theirs):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
        try:
            with theirs:
                socket.send_fds(self.control, [command], [theirs.fileno()])
            pid = wire.receive(self.control)["pid"]
            channel.settimeout(START_SECONDS)
            return channel, pid, self._greeting(channel)
        except BaseException:
            channel.close()
            raise

    def _greeting(self, channel: socket.socket) -> dict[str, Any]:
        kind = RunnerError
        try:
            message: dict[str, Any] = wire.receive(channel)
        except (EOFError, OSError):
            kind, message = SilentExitError, {"failed": self.log_tail() or "its process ended without a word"}
        if "failed" in message:
            cause = message["failed"].strip().splitlines()[-1]
            text = f"{self.target.name} could not start in {self.target.python}: {cause}"
            if message.get("in_setup") and self.target.mode.device and _NO_DEVICE.search(cause):
                raise NoDeviceError(text, cause.partition(": ")[2])
            raise kind(text)
        return message

    def reap(self) -> int:
        """End the runner. Returns its exit status, negative for a signal."""
        self.control.sendall(REAP)
        return int(wire.receive(self.control)["status"])

    def log_tail(self, size: int = 2000) -> str:
        with contextlib.suppress(OSError), open(self.folder / "log", "rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - size))
            return log.read().decode(errors="replace").strip()
        return ""

    def close(self) -> None:
        self.control.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(5 if self.ready else 0)
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self._release()

    def _release(self) -> None:
        self.control.close()
        self.progress.close()
        shutil.rmtree(self.folder, ignore_errors=True)
