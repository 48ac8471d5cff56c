"""When each level is checked, so that a hard one delays no other.

Every check is first tried with a short time limit, and each save has cores of its own for that. Those that need more
are tried again one at a time, the shortest try first, with a limit that grows.
"""

import asyncio
from collections import defaultdict
from math import inf

from keyturn.model.result import Limit, Limits
from keyturn.solver.pool import cores
from keyturn.support.errors import InternalError, LevelError
from keyturn.watch import checking
from keyturn.watch.checking import Parcel, Request
from keyturn.watch.entries import Entries, Entry
from keyturn.watch.workers import Workers

_FIRST_SECONDS, _GROWTH = 1.0, 8
_MOST_AT_ONCE = 4  # first tries of one save


class Schedule:
    def __init__(self, request: Request, entries: Entries, workers: Workers, tasks: asyncio.TaskGroup) -> None:
        self.request, self.entries, self.workers, self.tasks = request, entries, workers, tasks
        self._at_once = min(cores(), _MOST_AT_ONCE)
        self._slots = defaultdict[int, asyncio.Semaphore](lambda: asyncio.Semaphore(self._at_once))  # for each save
        self._first_tries: dict[Entry, asyncio.Task[None]] = {}
        self._waiting: dict[Entry, float] = {}  # for a further try, of so many seconds
        self._retrying: tuple[Entry, asyncio.Task[None]] | None = None

    def check(self, entry: Entry, parcel: Parcel, save: int) -> None:
        """A level that is as it was keeps its verdict, or the check that is under way."""
        if parcel != entry.parcel:
            self.cancel(entry)
            self.entries.begin_check(entry, parcel, save)
            self._first_tries[entry] = self.tasks.create_task(self._try_first(entry))

    def cancel(self, entry: Entry) -> None:
        if first_try := self._first_tries.pop(entry, None):
            first_try.cancel()
        if self._waiting.pop(entry, None):
            self._choose_retry()

    async def _try_first(self, entry: Entry) -> None:
        async with self._slots[entry.save]:
            await self._try(entry, _FIRST_SECONDS, self.request.limits.for_each_of(self._at_once))
        del self._first_tries[entry]
        self._choose_retry()

    async def _retry(self, entry: Entry) -> None:
        await self._try(entry, self._waiting[entry], self.request.limits)
        self._retrying = None
        self._choose_retry()

    def _choose_retry(self) -> None:
        """Of equally long tries, that of the newest save goes first. One that is under way gives way to it."""

        def rank(entry: Entry) -> tuple[float, int]:
            return self._waiting.get(entry, inf), -entry.save

        best = min(self._waiting, key=rank, default=None)
        if self._retrying is not None and (best is None or rank(best) < rank(self._retrying[0])):
            self._retrying[1].cancel()
            self._retrying = None
        if self._retrying is None and best is not None:
            self._retrying = best, self.tasks.create_task(self._retry(best))

    async def _try(self, entry: Entry, seconds: float, share: Limits) -> None:
        """Its verdict is final unless it met a limit that is lower than the user's."""
        given, parcel = self.request.limits, entry.parcel
        limits = share._replace(seconds=min(seconds, given.seconds or inf))
        is_lower = {Limit.TIME: limits.seconds != given.seconds, Limit.MEMORY: limits.mebibytes != given.mebibytes}
        assert parcel is not None
        try:
            verdict = await self.workers.run(checking.check, parcel, self.request, limits)
        except (LevelError, InternalError) as error:
            self.entries.fail(
                entry, str(error if isinstance(error, LevelError) else f"{entry.name}: {error}"), entry.save
            )
        else:
            self.entries.record(entry, parcel, verdict, is_final=not any(map(is_lower.get, verdict.limits_met)))
        if entry.is_checking:
            self._waiting[entry] = seconds * _GROWTH
        else:
            self._waiting.pop(entry, None)
