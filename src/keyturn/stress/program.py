"""Running the user's program once, and leaving nothing of it behind."""

import os
import re
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from threading import Event
from typing import NamedTuple

MOST_OUTPUT = 2**20  # bytes of standard output, after which the program is ended
_KEPT_ERRORS = 4096  # bytes from the end of standard error
_GLANCE = 0.02  # seconds between looks at the clock
_FAILED_LAUNCH = re.compile(  # as Python, Java, Node.js, the shells and the dynamic loader put it
    rb"(?m)^.*(: can't open file '|Could not find or load main class|Unable to access jarfile|Cannot find module '"
    rb"|sh: .*: (command )?not found$|error while loading shared libraries).*"
)


class CannotStartError(Exception):
    """The command is at fault, and no level."""


class Run(NamedTuple):
    status: int | None  # negative for a signal; None if the program had to be ended
    output: bytes
    errors: bytes


def refuse_failed_launch(run: Run) -> None:
    """An interpreter that cannot find the program has not run it."""
    if complaint := _FAILED_LAUNCH.search(run.errors):
        raise CannotStartError(complaint[0].decode(errors="replace").strip())


class Program(NamedTuple):
    command: Sequence[str]
    seconds: float

    def run(self, text: str, stop: Event) -> Run:
        """Raises `CancelledError` once `stop` is set."""
        with self._start(text) as process, _Pipes(process) as pipes:
            try:
                status = self._wait(process, pipes, stop)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
            pipes.drain()
            return Run(status, bytes(pipes.output), bytes(pipes.errors))

    def _start(self, text: str) -> subprocess.Popen[bytes]:
        """The input is a file, as at a judge: it can be measured or mapped, and need not be read."""
        with tempfile.TemporaryFile() as level:
            level.write(text.encode())
            level.seek(0)
            try:
                return subprocess.Popen(
                    self.command, stdin=level, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
                )
            except OSError as error:
                raise CannotStartError(error.strerror or str(error)) from None

    def _wait(self, process: subprocess.Popen[bytes], pipes: "_Pipes", stop: Event) -> int | None:
        """Waits for the program, and not for the end of its pipes, which a child of it may hold open."""
        deadline = time.monotonic() + self.seconds
        while process.poll() is None and time.monotonic() < deadline and len(pipes.output) <= MOST_OUTPUT:
            if stop.is_set():
                raise CancelledError
            if pipes.get_map():
                pipes.read(_GLANCE)
            else:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_GLANCE)
        return process.returncode


class _Pipes(selectors.DefaultSelector):
    """The start of standard output, and the end of standard error."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        super().__init__()
        self.output, self.errors = bytearray(), bytearray()
        for pipe, kept in ((process.stdout, self.output), (process.stderr, self.errors)):
            assert pipe is not None
            self.register(pipe, selectors.EVENT_READ, kept)

    def read(self, seconds: float) -> bool:
        ready = self.select(seconds)
        for pipe, _ in ready:
            if chunk := os.read(pipe.fd, 2**16):
                pipe.data.extend(chunk)
            else:
                self.unregister(pipe.fileobj)
        del self.errors[:-_KEPT_ERRORS]
        return bool(ready)

    def drain(self) -> None:
        """Take what is waiting, but not for ever: a child that left the process group may still be writing."""
        for _ in range(MOST_OUTPUT // 2**16):
            if not (self.get_map() and self.read(0)):
                return
