"""The runner side: a template process that imports a framework once and forks the runners that execute cases.

Forking is safe only before the first operator has run and before a device is initialised, so the template does
neither. It ends its runner and itself as soon as the control socket closes, however pytest went away.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import mmap
import os
import resource
import shutil
import signal
import socket
import struct
import sys
import traceback
import warnings
from functools import partial
from types import ModuleType
from typing import Any

from pytest_craft.runner import wire
from pytest_craft.runner.executor import Executor

SPAWN, REAP = b"s", b"r"
#: Shared memory that holds the number of the job in hand, whether its backward pass has begun, and the number of its
#: node, so that a death or a hang has a culprit.
PROGRESS = struct.Struct("<q?q")


def main(argument: str) -> None:
    config = json.loads(argument)
    control = socket.socket(fileno=config["control"])
    control.set_inheritable(False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    sys.path += config["paths"]  # Last, so that no file of the user's hides a module that the framework needs.
    gc.disable()
    try:
        adapter = _load(config["adapter"])
    except BaseException:
        wire.send(control, {"failed": traceback.format_exc(limit=-1)})
    else:
        gc.freeze()  # Or each runner's collector would walk, and so copy, the framework's whole heap.
        gc.enable()
        with contextlib.suppress(OSError):
            wire.send(control, {})
            _supervise(control, adapter, config)
    shutil.rmtree(config["folder"], ignore_errors=True)
    os._exit(0)


def _load(path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location("craft_adapter", path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _supervise(control: socket.socket, adapter: ModuleType, config: dict[str, Any]) -> None:
    child = 0
    try:
        while True:
            command, descriptors, _, _ = socket.recv_fds(control, 1, 1)
            if command == SPAWN:
                child = _fork(control, descriptors[0], adapter, config)
                wire.send(control, {"pid": child})
            elif command == REAP:
                status, child = _end(child), 0
                wire.send(control, {"status": status})
            else:
                return
    finally:
        if child:
            _end(child)


def _end(child: int) -> int:
    """Kill the runner and whatever it started. The status tells how it died, if it already had."""
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _fork(control: socket.socket, descriptor: int, adapter: ModuleType, config: dict[str, Any]) -> int:
    child = os.fork()
    if child:
        os.close(descriptor)
        return child
    try:
        os.setpgid(0, 0)
        control.close()
        os.set_inheritable(descriptor, False)
        _serve(socket.socket(fileno=descriptor), adapter, config)
    except SystemExit as request:
        os._exit(request.code if isinstance(request.code, int) else 1)
    except (EOFError, ConnectionError):
        os._exit(0)
    finally:
        traceback.print_exc()
        os._exit(1)


def _serve(channel: socket.socket, adapter: ModuleType, config: dict[str, Any]) -> None:
    progress = mmap.mmap(config["progress"], PROGRESS.size)
    try:
        executor = Executor(adapter, config["variant"], config["compiles"], config["folder"], config["preferred_paths"])
    except Exception as error:
        wire.send(channel, {"failed": f"{type(error).__name__}: {error}"})
        raise EOFError from error
    wire.send(channel, executor.facts)
    while True:
        results = []
        for number, job in enumerate(wire.receive(channel)):
            PROGRESS.pack_into(progress, 0, number, False, -1)
            results.append(executor.run(job, partial(PROGRESS.pack_into, progress, 0, number)))
        wire.send(channel, results)
