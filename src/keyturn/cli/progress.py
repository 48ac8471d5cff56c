"""Standard error shows that long work is going on: by a live line on a terminal, and by rare lines elsewhere."""

import time
from _thread import allocate_lock  # `threading` would add a twentieth to the start-up
from typing import TYPE_CHECKING

from keyturn.cli.shared import complain, is_live
from keyturn.model.result import describe_bounds

if TYPE_CHECKING:
    import rich.progress

_PATIENCE = 1.0  # seconds before the line first shows
_REDRAW = 0.1
_LOG_AFTER, _LONGEST_SILENCE = 10.0, 60.0


class Progress:
    def __init__(self, unit: str = "move") -> None:
        self.unit = unit
        self.is_live = is_live()
        self.started = time.monotonic()
        self.next_draw = self.started + _PATIENCE
        self.next_log = self.started + _LOG_AFTER
        self.bounds = ""  # of the search that is running, in words
        self._display: rich.progress.Progress | None = None
        self._lock = allocate_lock()  # searches report from their own threads

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.clear()
        if kind is KeyboardInterrupt:
            complain(f"interrupted: {self.bounds}" if self.bounds else "interrupted")

    def watch(self, lower: int, upper: int | None, done: int = 0, total: int | None = None, verb: str = "") -> None:
        """Show a search's bounds closing. With `verb`, it is one of many, of which `done` are done."""
        self.bounds = describe_bounds(lower, upper, self.unit)
        self.bar(done, total, f"{done:,} {verb}; {self.bounds}" if verb else self.bounds)
        if not self.is_live and (now := time.monotonic()) >= self.next_log:
            self.next_log = now + min(now - self.started, _LONGEST_SILENCE)
            complain(f"still running after {now - self.started:.0f} s: {self.bounds}")

    def next_level(self, done: int, total: int | None, verb: str) -> None:
        self.bounds, self.next_log = "", time.monotonic() + _LOG_AFTER
        self.bar(done, total, f"{done:,} {verb}")

    def bar(self, done: float, total: float | None, words: str) -> None:
        if not self.is_live or (now := time.monotonic()) < self.next_draw:
            return
        with self._lock:
            self.next_draw = now + _REDRAW
            display = self._display = self._display or _new_display(total)
            words = f"{words} ({now - self.started:.0f} s)"
            display.update(display.task_ids[0], completed=done, total=total, description=words, refresh=True)

    def clear(self) -> None:
        """Take the line away, to make room for other output."""
        with self._lock:
            if self._display is not None:
                self._display.stop()
                self._display = None


def _new_display(total: float | None) -> "rich.progress.Progress":
    """Rich takes longer to load than most commands take to run."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(24), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True, legacy_windows=False)
    display = Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)
    display.add_task("", total=total)
    display.start()
    return display
