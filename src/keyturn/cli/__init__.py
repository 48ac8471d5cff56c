"""The `keyturn` command: its process and streams. It imports next to nothing until `judge_level` has declined."""

import atexit
import gc
import os
import sys

from keyturn.cli import judge_level

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(arguments: "Sequence[str] | None" = None) -> int:
    if arguments is None:
        atexit.register(gc.freeze)  # the final garbage collection would take a tenth of a small level's time
    if sys.stderr is None:  # it is closed, and `print` would write to standard output in its place
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    words = list(sys.argv[1:] if arguments is None else arguments)
    if sys.platform == "win32" and arguments is None:
        from keyturn.cli import windows

        windows.prepare_streams()
        words = windows.expand_wildcards(words)
    thresholds = gc.get_threshold()  # which a time limit changes
    try:
        return _status_of(words)
    finally:
        if arguments is not None:
            gc.set_threshold(*thresholds)
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:  # Python would try again as it exits, and change the status
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _status_of(words: list[str]) -> int:
    try:
        try:
            status = _run(words)
        except SystemExit:  # after --help or --version
            sys.stdout.flush()
            raise
        sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        from keyturn.cli.commands import report

        return report(error)
    return status


def _run(words: list[str]) -> int:
    if sys.stdout is not None and (answer := judge_level.answer(words)) is not None:
        print(answer)
        return 0
    from keyturn.cli.commands import run

    return run(words)
