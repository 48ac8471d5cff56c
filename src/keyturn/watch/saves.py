"""Noticing saves."""

import asyncio
import os
from collections.abc import Collection
from contextlib import suppress

from watchfiles import awatch

from keyturn.watch.inputs import ALL, Input
from keyturn.watch.project import Project

_QUIET_MS, _LONGEST_BURST_MS = 15, 100  # an editor saves in several steps, which are taken together
_POLL_MS = 1000  # for what no event tells: a file in a folder that is not watched, or on a network drive


async def follow(project: Project) -> None:
    """Tells the project of each save, for ever."""
    while True:
        await _watch(project, _folders(project))


async def _watch(project: Project, folders: dict[str, int]) -> None:
    """Returns once other folders are to be watched."""
    stop = asyncio.Event()
    project.on_inputs = lambda: None if _folders(project) == folders else stop.set()
    events = awatch(
        *folders,
        watch_filter=None,
        recursive=False,
        step=_QUIET_MS,
        debounce=_LONGEST_BURST_MS,
        rust_timeout=_POLL_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    _compare(project)
    try:
        async for changes in events:
            _compare(project, {path for _, path in changes})
    except* (OSError, RuntimeError, UnicodeError):  # a folder has gone, no watch is left, or a name is not UTF-8
        await asyncio.sleep(_POLL_MS / 1000)


def _compare(project: Project, touched: Collection[str] = ()) -> None:
    project.saved({each: each.stamp() for each in _inputs(project)}, touched)


def _inputs(project: Project) -> dict[Input, object]:
    return {each: stamp for stamps in project.stamps() for each, stamp in stamps.items()}


def _folders(project: Project) -> dict[str, int]:
    """Those that are surveyed or hold an input, with their inode numbers: one that is made anew needs a new watch."""
    inputs = _inputs(project)
    files = [each.path for each, stamp in inputs.items() if each.pattern is None and isinstance(stamp, tuple)]
    files += map(os.path.realpath, filter(os.path.islink, list(files)))
    folders = {}
    for path in {*map(os.path.dirname, files), *(each.path for each in inputs if each.pattern == ALL)}:
        with suppress(OSError):
            folders[path] = os.stat(path).st_ino
    return folders
