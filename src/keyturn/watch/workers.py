"""The processes that run jobs.

They are processes and not threads, since a half-written rules file may loop for ever or crash. The standard pools
cannot end one job, and the others import from the current folder, which may hold anybody's Python.
"""

import asyncio
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ParamSpec, TypeVar, cast

from keyturn.support.errors import InternalError, LevelError
from keyturn.watch.worker import CANCEL, SIZE_BYTES

Parameters = ParamSpec("Parameters")
Answer = TypeVar("Answer")

_SECONDS_TO_STOP = 1.0  # for a cancelled job, before its process is killed
_MOST_IDLE = 8


class Workers:
    """As many as there are jobs, and a spare one, since a process takes longer to start than a small level to check."""

    def __init__(self) -> None:
        self._idle: deque[Process] = deque()  # the most recently used last
        self._all: set[Process] = set()
        self._stopping: set[asyncio.Task[None]] = set()

    async def run(
        self, job: Callable[Parameters, Answer], *arguments: Parameters.args, **options: Parameters.kwargs
    ) -> Answer:
        """Raises `LevelError` or `InternalError` if the job fails. Cancelling this stops the job."""
        for dead in [process for process in self._idle if process.returncode is not None]:
            self._idle.remove(dead)
            self._all.discard(dead)
        while len(self._idle) < 2:
            self._idle.appendleft(await self._started())
        process = self._idle.pop()
        _send(process, pickle.dumps(partial(job, *arguments, **options)))
        receiving = asyncio.create_task(self._received(process))
        try:
            outcome = await asyncio.shield(receiving)
        except asyncio.CancelledError:
            if not receiving.done():
                _send(process, CANCEL)
                self._stopping.add(stopping := asyncio.create_task(self._stop(process, receiving)))
                stopping.add_done_callback(self._stopping.discard)
            raise
        if isinstance(outcome, LevelError | InternalError):
            raise outcome
        return cast("Answer", outcome)

    async def close(self) -> None:
        await asyncio.gather(*map(self._kill, self._all))

    async def _started(self) -> Process:
        """-P keeps the current folder off the import path, and a session of its own keeps Ctrl-C from it."""
        command = sys.executable, "-P", "-m", "keyturn.watch.worker"
        process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True
        )
        self._all.add(process)
        return process

    async def _received(self, process: Process) -> object:
        assert process.stdout is not None
        try:
            outcome = await process.stdout.readexactly(int.from_bytes(await process.stdout.readexactly(SIZE_BYTES)))
        except asyncio.IncompleteReadError:
            status = await process.wait()
            self._all.discard(process)
            return InternalError(f"the process that worked on it ended with status {status}")
        if len(self._idle) >= _MOST_IDLE:
            await self._kill(self._idle.popleft())
        self._idle.append(process)  # only now, or a cancellation of this job could reach the next one
        return pickle.loads(outcome)

    async def _stop(self, process: Process, receiving: "asyncio.Task[object]") -> None:
        try:
            await asyncio.wait_for(receiving, _SECONDS_TO_STOP)
        except TimeoutError:
            await self._kill(process)

    async def _kill(self, process: Process) -> None:
        with suppress(ValueError):
            self._idle.remove(process)
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        self._all.discard(process)


def _send(process: Process, message: bytes) -> None:
    assert process.stdin is not None
    process.stdin.write(message)
