"""A worker process. It reads jobs from standard input, and writes their outcomes to standard output, all pickled."""

import os
import pickle
import signal
import sys
from concurrent.futures import CancelledError
from importlib import import_module
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, BinaryIO

from keyturn.support.deadline import Deadline
from keyturn.support.errors import InternalError, LevelError, describe_bug

SIZE_BYTES = 8  # before each outcome
CANCEL = pickle.dumps(None)  # asks the job that is running to stop

# So that the first save does not wait for them.
_PRELOADED = (
    *("watch.checking", "watch.playing", "formats.levelfile", "formats.sokoban", "formats.own_rules"),
    *("solver.keys", "solver.general", "solver.python", "solver.sokoban", "rules.tile_losses"),
)


def main() -> None:
    """The two pipes get other descriptors, so that what a rules file prints or reads does not touch them."""
    requests, outcomes = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to every process of a console
    sys.dont_write_bytecode = True  # beside a rules file
    for name in _PRELOADED:
        import_module(f"keyturn.{name}")
    jobs: SimpleQueue[tuple[Any, Event]] = SimpleQueue()
    Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while True:
        outcome = pickle.dumps(_outcome(*jobs.get()))
        outcomes.write(len(outcome).to_bytes(SIZE_BYTES) + outcome)
        outcomes.flush()


def _listen(requests: BinaryIO, jobs: "SimpleQueue[tuple[Any, Event]]") -> None:
    """Ends the process, even in the middle of a job, once the main process has gone."""
    cancelled = Event()
    try:
        while True:
            if (job := pickle.load(requests)) is None:
                cancelled.set()
            else:
                jobs.put((job, cancelled := Event()))
    finally:
        os._exit(0)


def _outcome(job: Any, cancelled: Event) -> object:
    """What the job returns, or an error that can be pickled."""

    def poll() -> None:
        if cancelled.is_set():
            raise CancelledError

    try:
        with Deadline(None, poll):
            return job()
    except LevelError as error:
        return error
    except MemoryError:
        return InternalError("the machine's memory ran out")
    except Exception as error:
        return InternalError(describe_bug(error))


if __name__ == "__main__":
    main()
