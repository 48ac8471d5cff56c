"""Which files a piece of work has depended on, and whether they have changed since."""

import os
import stat
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from typing import Any, NamedTuple

from keyturn.support.paths import LISTED, LOOKED_FOR, files_in

LIBRARIES = tuple(
    os.path.join(folder, "")
    for folder in (
        *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")),
        os.path.dirname(os.path.dirname(__file__)),
    )
)


class Input(NamedTuple):
    """A file, there or not; or the list of a folder's files whose names have a `pattern`, or of ALL its entries."""

    path: str  # absolute
    pattern: str | None = None

    def stamp(self) -> object:
        """A value that changes when the input does."""
        if self.pattern:
            return files_in(self.path, self.pattern)
        with suppress(OSError, ValueError):
            if self.pattern == ALL:
                return sorted(name for name in os.listdir(self.path) if not name.startswith("."))
            status = os.stat(self.path)
            if stat.S_ISDIR(status.st_mode):
                return "a folder"
            return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
        return None


ALL = ""
Stamps = dict[Input, object]  # each from just before its input was first used, so that no save meanwhile is missed


class Recorder:
    """Follows Python's audit events, and so also sees the files that a rules file opens or imports. Make only one."""

    def __init__(self) -> None:
        self._stamps: Stamps | None = None
        sys.addaudithook(self._hear)

    @contextmanager
    def recording(self) -> Iterator[Stamps]:
        stamps = self._stamps = {}
        try:
            yield stamps
        finally:
            self._stamps = None

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if (stamps := self._stamps) is None or (used := _input_of(event, arguments)) is None or used in stamps:
            return
        stamps[used] = None  # taking the stamp may raise the same event
        stamps[used] = used.stamp()


def _input_of(event: str, arguments: tuple[Any, ...]) -> Input | None:
    if event not in ("open", "os.scandir", LOOKED_FOR, LISTED) or not isinstance(arguments[0], str | os.PathLike):
        return None
    path = os.path.abspath(arguments[0])
    if path.startswith(LIBRARIES) or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        return None
    if event in ("os.scandir", LISTED):
        return Input(path, arguments[1] if event == LISTED else ALL)
    with suppress(ValueError):
        path = source_from_cache(path)
    return Input(path)
