"""The time limit for work that is done in Python. Kernels have their `Budget` instead.

`with Deadline(seconds):` sets it for the current thread. Every loop whose length the input decides passes through
`within`, or calls `check_deadline`. Outside any deadline, both do nothing.
"""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

_NEVER = float("inf")
GRACE = 0.15  # seconds past a limit, so that a search that used all of it still has its route replayed and drawn

BUILDING_SHARE = 0.9  # of the time, for work that is useless unless it ends: freeing what it built takes the rest


class OverdueError(Exception):
    """The deadline came before the work was done."""


class Deadline:
    """Comes `GRACE` after so many seconds, or never for None. One that is inside another comes no later than that.

    `poll` is called at every check, and may raise to stop the work.
    """

    def __init__(self, seconds: float | None, poll: Callable[[], None] | None = None) -> None:
        self.end = _NEVER if seconds is None else monotonic() + seconds + GRACE
        self.poll = poll

    @classmethod
    def for_building(cls, seconds: float | None) -> "Deadline":
        """For compiling or drawing. It comes before the limit, unless that is nearer than `GRACE`."""
        return cls(seconds and min(seconds, max(seconds * BUILDING_SHARE - GRACE, 0)))

    @classmethod
    def for_share(cls, share: float) -> "Deadline":
        """Comes after that share of the time which the current deadline leaves."""
        outer = _current.get()
        return cls(None if outer is None else (outer.end - monotonic()) * share - GRACE)

    def __enter__(self) -> None:
        if (outer := _current.get()) is not None:
            self.end, self.poll = min(self.end, outer.end), self.poll or outer.poll
        self._token = _current.set(self if self.poll or self.end < _NEVER else None)

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def passed(self, item: Item) -> Item:
        """Return the item, if there is time left."""
        if self.poll is not None:
            self.poll()
        if monotonic() >= self.end:
            raise OverdueError
        return item


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def check_deadline() -> None:
    if (deadline := _current.get()) is not None:
        deadline.passed(None)


def poll_deadline(_lower: int, _upper: int | None) -> None:
    """As a search's watcher, it lets the current deadline's `poll` stop the search."""
    if (deadline := _current.get()) is not None and deadline.poll is not None:
        deadline.poll()


def within(items: Iterable[Item]) -> Iterable[Item]:
    """The items, with a check of the deadline before each."""
    return items if (deadline := _current.get()) is None else map(deadline.passed, items)
