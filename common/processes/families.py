"""Ending a process with all that it has started, even if it has itself ended already."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache

SET_QUOTA_AND_TERMINATE = 0x0101  # The rights to a process that Windows asks of whoever puts it in a job.


def family_killer(pid: int) -> Callable[[], None]:
    """For a process that has just been started in a session of its own. On Windows a job object stands for that."""
    if sys.platform == "win32":
        import _winapi
        import ctypes

        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = handle
        job, process = kernel.CreateJobObjectW(None, None), _winapi.OpenProcess(SET_QUOTA_AND_TERMINATE, False, pid)
        kernel.AssignProcessToJobObject(handle(job), handle(process))
        _winapi.CloseHandle(process)

        def kill() -> None:
            kernel.TerminateJobObject(handle(job), 1)
            kernel.CloseHandle(handle(job))

    else:

        def kill() -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)

    return cache(kill)  # Only once, since its handle or its number may then be another's.
