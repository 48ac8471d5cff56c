"""Judging a program on a stream of levels, on all cores, with the outcomes in order."""

import re
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event
from typing import Literal, NamedTuple

from keyturn.generator.sketch import Sketch
from keyturn.stress.program import MOST_OUTPUT, Program, Run

Fault = Literal["wrong answer", "crash", "time-out", "unreadable output"]

_NUMBER = re.compile(rb"0|-?[1-9][0-9]{0,40}")
_TICK = 0.05


class Trial(NamedTuple):
    sketch: Sketch
    expected: int
    run: Run

    @property
    def fault(self) -> Fault | None:
        if len(self.run.output) > MOST_OUTPUT:
            return "unreadable output"
        if self.run.status != 0:
            return "time-out" if self.run.status is None else "crash"
        if not _NUMBER.fullmatch(self.run.output.strip()):
            return "unreadable output"
        return None if int(self.run.output) == self.expected else "wrong answer"


def trials(
    program: Program, sketches: Iterable[Sketch], workers: int, deadline: float, tick: Callable[[], None]
) -> Generator[Trial, None, None]:
    """Ends at the deadline. Once it has ended or is closed, nothing is running. `tick` is called while it waits."""
    stop, stream = Event(), iter(sketches)
    pending: deque[Future[Trial]] = deque()

    def attempt(sketch: Sketch) -> Trial:
        return Trial(sketch, sketch.answer(), program.run(sketch.text(), stop))

    pool = ThreadPoolExecutor(workers, thread_name_prefix="keyturn")
    try:
        while time.monotonic() < deadline:
            pending.extend(pool.submit(attempt, sketch) for sketch in islice(stream, 2 * workers - len(pending)))
            if not pending:
                return
            tick()
            if wait([pending[0]], _TICK).done:
                yield pending.popleft().result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
