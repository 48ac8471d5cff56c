"""Runs `wine` with these arguments on a server of its own, and leaves no process behind.

Wine's programs wait for ever if their server crashes. So the run fails at once then, or after WINE_SECONDS (an hour).
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
SECONDS = float(os.environ.get("WINE_SECONDS", 3600))


def run(words: list[str]) -> int | str:
    """The exit status, or why the run was stopped."""
    Path(os.environ["WINEPREFIX"]).mkdir(parents=True, exist_ok=True)
    if subprocess.run(["wineserver", "--persistent"], stdin=subprocess.DEVNULL).returncode:
        return "Wine's server did not start; another run may be using it"
    server = subprocess.Popen(["wineserver", "--wait"])
    # Python under Wine cannot take a plain file as its output.
    wine = subprocess.Popen(
        ["wine", *words], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = subprocess.Popen(["cat"], stdin=wine.stdout)
    deadline = time.monotonic() + SECONDS
    while wine.poll() is None:
        if server.poll() is not None:
            return "\nstopped: Wine's server has crashed"
        if time.monotonic() > deadline:
            return f"\nstopped: still running after {SECONDS:g} s (WINE_SECONDS)"
        time.sleep(0.1)
    with suppress(subprocess.TimeoutExpired):  # a server that ends in good order saves its registry
        subprocess.run(["wineserver", "--kill"], timeout=30)
        output.wait(10)
    return wine.returncode


def kill_descendants() -> None:
    """The children of a killed process become this one's."""
    while children := Path(f"/proc/self/task/{os.getpid()}/children").read_text().split():
        for child in map(int, children):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Wine's processes leave their parent and its session
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("\nstopped: terminated"))
    try:
        sys.exit(run(sys.argv[1:]))
    finally:
        kill_descendants()
