"""A script that runs each job in a process group of its own, measures it, and kills the whole group afterwards.

It imports only the standard library, to stay small. `process_groups` starts it, and describes their protocol.
"""

from __future__ import annotations

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from resource import struct_rusage

    from keyturn.stress.job import Job

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # bytes


def _supervise() -> None:
    with open(0, "rb", buffering=0) as requests, suppress(BrokenPipeError):  # unbuffered, so that `select` sees a stop
        for line in filter(bytes.strip, requests):
            try:
                reply: object = _run(cast("Job", SimpleNamespace(**json.loads(line))))
            except OSError as error:
                reply = error.strerror or str(error)
            print(json.dumps(reply), flush=True)
    os._exit(0)  # without flushing into a pipe that may be closed


def _run(job: Job) -> tuple[object, ...]:
    """The fields of a `Run`, with its bytes as Latin-1 text."""
    started, pipe = time.monotonic(), subprocess.PIPE
    environment = os.environ | job.environment if job.environment else None
    with (
        open(job.input_path, "rb") as level,
        subprocess.Popen(
            job.command, stdin=level, stdout=pipe, stderr=pipe, cwd=job.folder, env=environment, start_new_session=True
        ) as process,
    ):
        pipes = _Pipes(process, job)
        try:
            seconds, resident, (pid, status, usage) = _wait(process.pid, pipes, job, started)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        if not pid:
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        pipes.drain()
        # Linux's peak is approximate, and may be below the reading for which the program was killed.
        measures = seconds, usage.ru_utime + usage.ru_stime, max(usage.ru_maxrss * _RSS_UNIT / 2**20, resident)
        ending = process.returncode if pid else None
        return ending, pipes.output.decode("latin-1"), pipes.errors.decode("latin-1"), *measures, level.tell() > 0


def _wait(pid: int, pipes: _Pipes, job: Job, started: float) -> tuple[float, float, tuple[int, int, struct_rusage]]:
    """The seconds, the resident MiB at the last poll, and what `os.wait4` gave.

    It does not wait for the pipes, which a child may hold open.
    """
    next_poll, nap, queued, resident = started + job.poll_seconds, job.poll_seconds / 256, 0.0, 0.0
    while not (ended := os.wait4(pid, os.WNOHANG))[0] and len(pipes.output) <= job.most_output:
        if (now := time.monotonic()) >= next_poll:
            queued = max(queued, _second_number(f"/proc/{pid}/schedstat") / 1e9)
            resident = _second_number(f"/proc/{pid}/statm") * os.sysconf("SC_PAGE_SIZE") / 2**20
            if now - started - queued >= job.seconds or resident > job.mebibytes or select.select([0], [], [], 0)[0]:
                break
            print(flush=True)  # the heartbeat
            next_poll = now + job.poll_seconds
        if not pipes.open:  # so it is probably about to end
            nap = min(2 * nap, job.poll_seconds)
        pipes.read(job.poll_seconds if pipes.open else nap)
    return time.monotonic() - started - queued, resident, ended


def _second_number(path: str) -> int:
    """In Linux's schedstat, the nanoseconds spent waiting for a core; in statm, the resident pages. 0 elsewhere."""
    try:
        with open(path) as file:
            return int(file.read().split()[1])
    except (OSError, IndexError):
        return 0


class _Pipes:
    """The start of standard output, and the end of standard error."""

    def __init__(self, process: subprocess.Popen[bytes], job: Job) -> None:
        assert process.stdout is not None and process.stderr is not None
        self.job, self.output, self.errors = job, bytearray(), bytearray()
        self.open = {process.stdout.fileno(): self.output, process.stderr.fileno(): self.errors}

    def read(self, seconds: float) -> bool:
        ready, _, _ = select.select(list(self.open), [], [], seconds)
        for pipe in ready:
            if chunk := os.read(pipe, 2**16):
                self.open[pipe] += chunk
            else:
                del self.open[pipe]
        del self.errors[: -self.job.kept_errors]
        return bool(ready)

    def drain(self) -> None:
        """Read what is left, up to a limit: a child that left the process group may still be writing."""
        for _ in range(self.job.most_output // 2**16):
            if not (self.open and self.read(0)):
                return


if __name__ == "__main__":
    _supervise()
