"""A failure in words."""

import signal
from collections.abc import Iterator

from keyturn.errors import counted, printable
from keyturn.stress.program import MOST_OUTPUT
from keyturn.stress.trials import Trial

_SHOWN_OUTPUT = 200  # characters
_SHOWN_ERRORS = 8  # lines


def what_it_did(trial: Trial, seconds: float) -> str:
    status, output = trial.run.status, trial.run.output.strip().decode(errors="replace")
    if trial.fault == "wrong answer":
        return output
    if trial.fault == "time-out":
        return f"no end within {seconds:g} s, running alone (--run-time-limit allows more)"
    if trial.fault == "crash" and status is not None:
        return f"exit status {status}" if status > 0 else f"ended by {_signal_name(-status)}"
    excerpt = repr(output[:_SHOWN_OUTPUT]) + ("..." if len(output) > _SHOWN_OUTPUT else "")
    if len(trial.run.output) > MOST_OUTPUT:
        return f"over {counted(MOST_OUTPUT, 'byte')} of output: {excerpt}"
    return f"{excerpt}, which is not one whole number" if output else "no output"


def last_errors(trial: Trial) -> Iterator[str]:
    """The end of what the program wrote to standard error, made safe for a terminal."""
    for line in trial.run.errors.decode(errors="replace").strip().splitlines()[-_SHOWN_ERRORS:]:
        yield printable(line.expandtabs(4)[:_SHOWN_OUTPUT])


def _signal_name(number: int) -> str:
    try:
        return f"{signal.Signals(number).name} ({signal.strsignal(number)})"
    except ValueError:
        return f"signal {number}"
