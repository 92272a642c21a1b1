"""The runner side: a template process that imports a framework once and forks the runners that execute cases.
It also forks the processes in which `replay` runs scripts.

Forking is safe only before the first operator has run and before a device is initialised, so the template does
neither. Where the import itself initialises the device, the template imports nothing, and each runner is a new
interpreter. The template ends its runner and itself as soon as the control socket closes, however pytest went away.
"""

from __future__ import annotations

import contextlib
import gc
import importlib.util
import json
import mmap
import os
import platform
import resource
import runpy
import shutil
import signal
import socket
import struct
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from types import ModuleType
from typing import Any, NoReturn, TypedDict

import numpy as np

from pytest_craft.runner import wire
from pytest_craft.runner.backend import Backend
from pytest_craft.runner.executor import Executor
from pytest_craft.runner.functions import Functions
from pytest_craft.runner.health import note_poisoning
from pytest_craft.runner.hooks import HookError, Hooks
from pytest_craft.runner.job import TOGETHER, decode

#: Commands to the template: fork a runner, fork a process that runs one script, and end the process that was forked.
SPAWN, SPAWN_SCRIPT, REAP = b"s", b"x", b"r"
#: Shared memory that holds the number of the job in hand, whether its backward pass has begun, and the number of its
#: step, so that a death or a hang has a culprit.
PROGRESS = struct.Struct("<q?q")


class Config(TypedDict):
    #: The descriptors of the control socket and of the shared memory.
    control: int
    progress: int
    #: The framework's package, and the path of its adapter.
    module: str
    adapter: str
    variant: str
    compiles: bool
    on_device: bool
    forks: bool
    #: The fields of `Hooks`, and the packages that are the framework's own.
    hooks: Sequence[Any]
    packages: Sequence[str]
    #: The working folder, which is removed at the end.
    folder: str
    paths: list[str]
    preferred_paths: list[str]


#: What a process does, given its channel to pytest.
Task = Callable[[socket.socket], None]


def main(argument: str, command: str = "", descriptor: str = "") -> None:
    """With a command, this is a process that a template has started as a new interpreter."""
    config: Config = json.loads(argument)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    warnings.simplefilter("ignore")
    sys.path += config["paths"]  # Last, so that no file of the user's hides a module that the framework needs.
    if command:
        _run_task(int(descriptor), partial(_import_and_run, config, command.encode()))
    control = socket.socket(fileno=config["control"])
    control.set_inheritable(False)
    with contextlib.suppress(OSError):
        if config["forks"]:
            _forking_template(control, config)
        else:
            wire.send(control, {"version": ""})
            _supervise(control, {each: partial(_start_anew, argument, each) for each in (SPAWN, SPAWN_SCRIPT)})
    shutil.rmtree(config["folder"], ignore_errors=True)
    os._exit(0)


def _forking_template(control: socket.socket, config: Config) -> None:
    gc.disable()
    try:
        adapter = _load(config["adapter"])
        tasks = _tasks(adapter, config)
    except BaseException:
        wire.send(control, {"failed": traceback.format_exc(limit=-1)})
        return
    if not config["on_device"]:  # Warming up might initialise it.
        with contextlib.suppress(Exception):  # It only saves time. A runner will meet the error where it matters.
            adapter.warm_up(config["variant"])
    gc.freeze()  # Or each runner's collector would walk, and so copy, the framework's whole heap.
    gc.enable()
    sys.stdout.flush()  # Or what the import printed would be in the output of every script.
    version = getattr(sys.modules.get(config["module"]), "__version__", "")
    wire.send(control, {"version": str(version)})
    _supervise(control, tasks, adapter)


def _start_anew(argument: str, command: bytes, channel: socket.socket) -> None:
    channel.set_inheritable(True)
    boot = os.path.join(os.path.dirname(__file__), "boot.py")
    os.execv(sys.executable, [sys.executable, boot, argument, command.decode(), str(channel.fileno())])


def _import_and_run(config: Config, command: bytes, channel: socket.socket) -> None:
    try:
        tasks = _tasks(_load(config["adapter"]), config)
    except BaseException as error:
        wire.send(channel, {"failed": traceback.format_exc(limit=-1)})
        raise EOFError from error
    tasks[command](channel)


def _tasks(adapter: ModuleType, config: Config) -> dict[bytes, Task]:
    return {SPAWN: partial(_serve, adapter, _backend(adapter, config), config), SPAWN_SCRIPT: _run_script}


def _load(path: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location("craft_adapter", path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _backend(adapter: ModuleType, config: Config) -> Backend | None:
    hooks = Hooks(*config["hooks"])
    if not hooks.given:
        return None
    _import_lazy_modules(adapter)  # What they change must not be taken for the backend's.
    return Backend(adapter, hooks, config["packages"])


def _supervise(control: socket.socket, tasks: dict[bytes, Task], adapter: ModuleType | None = None) -> None:
    child, runners = 0, 0
    try:
        while True:
            command, descriptors, _, _ = socket.recv_fds(control, 1, 1)
            if command == SPAWN:
                runners += 1
                if runners == 2 and adapter:
                    _import_lazy_modules(adapter)
            if command in tasks:
                child = _fork(control, descriptors[0], tasks[command])
                wire.send(control, {"pid": child})
            elif command == REAP:
                status, child = _end(child), 0
                wire.send(control, {"status": status})
            else:
                return
    finally:
        if child:
            _end(child)


def _import_lazy_modules(adapter: ModuleType) -> None:
    """A run that needs a second runner may need hundreds, and each would import these again."""
    for name in getattr(adapter, "LAZY_MODULES", ()):
        with contextlib.suppress(Exception):  # The runner that needs it will meet the error.
            importlib.import_module(name)
    gc.freeze()


def _end(child: int) -> int:
    """Kill the runner and whatever it started. The status tells how it died, if it already had."""
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _fork(control: socket.socket, descriptor: int, task: Task) -> int:
    child = os.fork()
    if not child:
        control.close()
        _run_task(descriptor, task)
    os.close(descriptor)
    return child


def _run_task(descriptor: int, task: Task) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.set_inheritable(descriptor, False)
        task(socket.socket(fileno=descriptor))
    except SystemExit as request:
        os._exit(request.code if isinstance(request.code, int) else 1)
    except (EOFError, ConnectionError):
        os._exit(0)
    finally:
        traceback.print_exc()
        os._exit(1)


def _serve(adapter: ModuleType, backend: Backend | None, config: Config, channel: socket.socket) -> None:
    """Run batches of jobs until the channel closes."""
    progress = mmap.mmap(config["progress"], PROGRESS.size)
    setup = backend.install if backend else adapter.setup
    try:
        facts = {"python": platform.python_version(), "numpy": np.__version__, **setup(config["variant"])}
    except HookError as error:
        wire.send(channel, {"failed": str(error)})
        raise EOFError from error
    except Exception as error:
        wire.send(channel, {"failed": f"{type(error).__name__}: {error}", "in_setup": True})
        raise EOFError from error
    wire.send(channel, facts)
    mode = config["variant"].partition("+")[0]
    functions = Functions(adapter, mode, config["compiles"], config["folder"], config["preferred_paths"])
    executor = Executor(adapter, functions)
    run = executor.run
    if backend:
        functions.convert = backend.converter
        run = partial(backend.run, executor)
    while True:
        results = []
        jobs = list(map(decode, wire.receive(channel)))
        if config["compiles"]:
            PROGRESS.pack_into(progress, 0, 0, False, TOGETHER)
            executor.compile_together(jobs)
        for number, job in enumerate(jobs):
            PROGRESS.pack_into(progress, 0, number, False, -1)
            results.append(run(job, partial(PROGRESS.pack_into, progress, 0, number)))
            if (backend or config["on_device"]) and note_poisoning(adapter, results[-1]):
                break
        wire.send(channel, results)
        if hasattr(adapter, "tidy"):
            adapter.tidy()


def _run_script(channel: socket.socket) -> None:
    """Run one script and exit as Python would. The adapter is not set up, because a script does that itself."""
    wire.send(channel, {})
    script = wire.receive(channel)
    sys.argv = [script]
    status = 1
    try:
        runpy.run_path(script, run_name="__main__")
        status = 0
    except SystemExit as request:
        if request.code is None:
            status = 0
        elif isinstance(request.code, int):
            status = request.code
        else:
            print(request.code)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
