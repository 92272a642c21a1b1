"""Whether a runner's device still works. After a failed assert in a CUDA kernel, every later call fails."""

from __future__ import annotations

from types import ModuleType

import numpy as np

from pytest_craft.runner.executor import MAX_MESSAGE, Result


def note_poisoning(adapter: ModuleType, result: Result) -> bool:
    """Whether the job has left the device unusable. Its result then says so.

    Kernels run ahead of Python, and their errors show when a result is read. So a job that read no element is in doubt
    too, or the next job would get its error.
    """
    has_read = any(each.data.size for each in result.get("outputs", ()))
    if has_read and "error" not in result:
        return False
    try:
        x = adapter.tensor(np.ones(2, "float32"), "float32")
        adapter.to_numpy(x + x)
    except NotImplementedError:
        return False  # A backend need not be able to add.
    except Exception as error:
        if "error" not in result:
            result.pop("outputs", None)
            result["error"] = f"{type(error).__name__}: {str(error).strip()}"[:MAX_MESSAGE]
        result["poisoned"] = True
        return True
    return False
