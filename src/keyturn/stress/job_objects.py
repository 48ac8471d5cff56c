"""Runs jobs on Windows.

The program and all its children are in a job object, which the system kills as a whole, even if keyturn is killed.
"""

import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from ctypes import byref, c_int64, c_size_t, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE
from threading import Thread
from typing import IO, Any

from keyturn.stress.job import Job, Run

assert sys.platform == "win32"

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = HANDLE
_ntdll = ctypes.WinDLL("ntdll")

_CREATE_SUSPENDED = 0x4
_PROCESS_ALL_ACCESS = 0x1F_FFFF
_ACCOUNTING, _PROCESS_IDS, _EXTENDED_LIMITS = 1, 3, 9  # classes of a job object's information
_DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x400, 0x2000  # the first, so that a crash opens no dialog
_TICKS_IN_A_SECOND = 10**7
_MOST_PROCESSES = 256  # that are measured
_EXIT_SECONDS = 5.0  # to wait for killed processes to exit


class _Limits(ctypes.Structure):  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
    _fields_ = (("times", c_int64 * 2), ("flags", DWORD), ("others", c_int64 * 15))


class _Accounting(ctypes.Structure):  # JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
    _fields_ = (("user", c_int64), ("kernel", c_int64), ("periods", c_int64 * 2), ("counts", DWORD * 4))


class _ProcessIds(ctypes.Structure):  # JOBOBJECT_BASIC_PROCESS_ID_LIST
    _fields_ = (("assigned", DWORD), ("listed", DWORD), ("ids", c_size_t * _MOST_PROCESSES))


class _Memory(ctypes.Structure):  # PROCESS_MEMORY_COUNTERS
    _fields_ = (("size", DWORD), ("faults", DWORD), ("peak_working_set", c_size_t), ("others", c_size_t * 7))


class Runner:
    """Runs one job at a time."""

    def run(self, job: Job, is_stopped: Callable[[], bool]) -> Run:
        """The program is killed once `is_stopped`. Raises `OSError` if it cannot be started."""
        with ExitStack() as stack:
            level = stack.enter_context(open(job.input_path, "rb"))
            processes = stack.enter_context(closing(_JobObject()))
            process = stack.enter_context(_start_suspended(job, level))
            output = _Reader(process.stdout, job.most_output, keeps_end=False)
            errors = _Reader(process.stderr, job.kept_errors, keeps_end=True)
            try:
                processes.adopt(process.pid)
                started = time.perf_counter()
                while (status := _wait(process, job.poll_seconds)) is None:
                    is_over = time.perf_counter() - started >= job.seconds or processes.peak_mebibytes() > job.mebibytes
                    if is_over or len(output.data) > job.most_output or is_stopped():
                        break
                measures = time.perf_counter() - started, processes.cpu_seconds(), processes.peak_mebibytes()
            finally:
                processes.end()
                process.kill()  # in case it never got into the job object
            return Run(status, output.finish(), errors.finish(), *measures, read_input=level.tell() > 0)

    def close(self) -> None:
        """Nothing is held between runs."""


def _start_suspended(job: Job, level: IO[bytes]) -> "subprocess.Popen[bytes]":
    """Suspended, so that it has no child outside the job object; in a new group, so that it gets no Ctrl-C."""
    try:
        return subprocess.Popen(
            job.command,
            stdin=level,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=job.folder,
            env=os.environ | job.environment,
            creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
        )
    except OSError as error:
        raise OSError((error.strerror or str(error)).replace("%1", "it").rstrip(".")) from None


def _wait(process: "subprocess.Popen[bytes]", seconds: float) -> int | None:
    with suppress(subprocess.TimeoutExpired):
        return process.wait(seconds)
    return None


def _checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _peak_bytes(process: HANDLE) -> int:
    """0 if the process cannot be measured."""
    memory = _Memory(size=sizeof(_Memory))
    _kernel32.K32GetProcessMemoryInfo(process, byref(memory), sizeof(memory))
    return int(memory.peak_working_set)


class _JobObject:
    def __init__(self) -> None:
        self._handle = HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
        self._processes: dict[int, HANDLE] = {}  # kept open, so that they can be measured after they end
        self._peak = 0
        limits = _Limits(flags=_DIE_ON_UNHANDLED_EXCEPTION | _KILL_ON_JOB_CLOSE)
        _checked(_kernel32.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, byref(limits), sizeof(limits)))

    def adopt(self, pid: int) -> None:
        """Add a suspended process, and resume it."""
        process = self._processes[pid] = HANDLE(_checked(_kernel32.OpenProcess(_PROCESS_ALL_ACCESS, False, pid)))
        _checked(_kernel32.AssignProcessToJobObject(self._handle, process))
        if status := _ntdll.NtResumeProcess(process):
            raise ctypes.WinError(_ntdll.RtlNtStatusToDosError(status))

    def cpu_seconds(self) -> float:
        spent = _Accounting()
        self._query(_ACCOUNTING, spent)
        return float(spent.user + spent.kernel) / _TICKS_IN_A_SECOND

    def peak_mebibytes(self) -> float:
        """The largest working set of one process. The job object's own peak counts memory that was never touched."""
        for process in self._members():
            self._peak = max(self._peak, _peak_bytes(process))
        return self._peak / 2**20

    def end(self) -> None:
        """Kill the processes and wait, since a folder cannot be removed while a process works in it.

        They are killed one by one first: Wine 8 crashes on terminating nested job objects, which a venv creates.
        """
        deadline = time.perf_counter() + _EXIT_SECONDS
        while self._running() and time.perf_counter() < deadline:
            for process in self._members():
                _kernel32.TerminateProcess(process, 1)
            time.sleep(0.001)
        _kernel32.TerminateJobObject(self._handle, 1)

    def close(self) -> None:
        for handle in (*self._processes.values(), self._handle):
            _kernel32.CloseHandle(handle)

    def _members(self) -> list[HANDLE]:
        """Every process seen in the job object. Membership is checked, since the system may have reused an id.

        A process that is still being created has no memory, and is left for a later call: Wine 8 crashes if it is
        killed then while a handle to it is open.
        """
        for pid in set(self._running()).difference(self._processes):
            process, is_member = HANDLE(_kernel32.OpenProcess(_PROCESS_ALL_ACCESS, False, pid)), BOOL()
            if _kernel32.IsProcessInJob(process, self._handle, byref(is_member)) and is_member and _peak_bytes(process):
                self._processes[pid] = process
            elif process:
                _kernel32.CloseHandle(process)
        return list(self._processes.values())

    def _running(self) -> list[int]:
        processes = _ProcessIds()
        self._query(_PROCESS_IDS, processes)
        return list(processes.ids[: processes.listed])

    def _query(self, kind: int, into: ctypes.Structure) -> None:
        _kernel32.QueryInformationJobObject(self._handle, kind, byref(into), sizeof(into), None)


class _Reader:
    """Reads a pipe to just past `size` bytes, or keeps its last `size`. On a thread, as `select` takes no pipes."""

    def __init__(self, pipe: IO[bytes] | None, size: int, keeps_end: bool) -> None:
        assert pipe is not None
        self.data = bytearray()
        self._thread = Thread(target=self._read, args=(pipe, size, keeps_end), daemon=True)
        self._thread.start()

    def _read(self, pipe: IO[bytes], size: int, keeps_end: bool) -> None:
        with suppress(OSError, ValueError):  # the pipe was closed
            while len(self.data) <= size and (chunk := pipe.read(2**16)):
                self.data += chunk
                if keeps_end:
                    del self.data[:-size]

    def finish(self) -> bytes:
        """Call it after the processes are killed, which closes the pipe."""
        self._thread.join(_EXIT_SECONDS)
        return bytes(self.data)
