"""A project's levels and their verdicts: what must be read or checked after a save, and in which order."""

import asyncio
import os
from collections.abc import Callable, Collection, Iterator
from itertools import chain

from keyturn.formats.folders import Reason
from keyturn.support.errors import InternalError, LevelError
from keyturn.watch import checking
from keyturn.watch.checking import Parcel, Reading, Request, Survey
from keyturn.watch.entries import Entries
from keyturn.watch.inputs import Input, Stamps
from keyturn.watch.schedule import Schedule
from keyturn.watch.workers import Workers

_MOST_ERRORS = 20  # that are shown for one file
_RETRY_SECONDS = 1.0  # after a survey that failed


class Project:
    """Each save gets a number, from 0 for the first reading."""

    def __init__(self, request: Request, entries: Entries, workers: Workers, tasks: asyncio.TaskGroup) -> None:
        self.request, self.entries, self.workers, self.tasks = request, entries, workers, tasks
        self.schedule = Schedule(request, entries, workers, tasks)
        self.on_inputs: Callable[[], None] = lambda: None  # is called when `stamps` may have other inputs
        self._survey = Survey([], {}, [], {})
        self._readings: dict[str, Reading] = {}
        self._stale: dict[str, int] = {}  # the files to read, each with the save that asks for it
        self._is_survey_stale = True
        self._updating = tasks.create_task(self._update())

    def stamps(self) -> Iterator[Stamps]:
        """Of all that the project has been read from."""
        return chain([self._survey.stamps], (reading.stamps for reading in self._readings.values()))

    def saved(self, now: Stamps, touched: Collection[str]) -> None:
        """Read again whatever has an input with another stamp `now`, or one whose path is `touched`."""

        def is_stale(stamps: Stamps) -> bool:
            changed = [each for each, stamp in stamps.items() if now.get(each, stamp) != stamp]
            stamps.update((each, now[each]) for each in changed)  # so that this save counts once
            return bool(changed) or any(Input(path) in stamps for path in touched)

        stale = [path for path, reading in self._readings.items() if is_stale(reading.stamps)]
        is_survey_stale = is_stale(self._survey.stamps)
        if not stale and not is_survey_stale:
            return
        self.entries.saves += 1
        self._stale |= dict.fromkeys(stale, self.entries.saves)
        self._is_survey_stale |= is_survey_stale
        # Another file, such as a game's log, may change faster than a level is read. Only rules may never end.
        if stale or self._updating.done() or self.request.reading.rules is not None:
            self._updating.cancel()
            self._updating = self.tasks.create_task(self._update())

    async def _update(self) -> None:
        """The survey of a large folder takes longer than a level's check, so the known files go first."""
        await self._read_stale()
        while True:
            try:
                if self._is_survey_stale:
                    await self._find_files()
                    await self._read_stale()
                await self._audit()
            except (LevelError, InternalError) as error:  # a file may have gone while it was looked at
                self.entries.set_remarks([(str(error), True)])
                await asyncio.sleep(_RETRY_SECONDS)
            else:
                if not self._is_survey_stale:
                    return

    async def _read_stale(self) -> None:
        """The newest save first, and the level that is being looked at before the others."""
        for path in sorted(self._stale, key=lambda path: (-self._stale[path], path != self.entries.viewed_path)):
            if (path in self.request.paths or os.path.lexists(path)) and not os.path.isdir(path):
                await self._read(path, self._stale[path])
            else:
                self._drop(path)
        self.on_inputs()

    async def _find_files(self) -> None:
        survey = self._survey = await self.workers.run(checking.find_files, self.request)
        reasons = dict(chain.from_iterable(survey.passed_over.values()))
        for path in {*self._readings, *self._stale}.difference(survey.files):
            if not self._stays(path, reasons.get(path)):
                self._drop(path)
        self._stale |= {path: self.entries.saves for path in survey.files if path not in self._readings}
        self._is_survey_stale = False
        self.entries.order_files(survey.files)
        self.on_inputs()

    def _stays(self, path: str, reason: Reason | None) -> bool:
        """A half-written level may not look like one, and a half-written mapping hides its files from the survey."""
        if reason is None:
            return bool(self._survey.errors)
        was_a_level = any(self.entries.named(name, path).checked for name in self.entries.names_in(path))
        return was_a_level and reason in (Reason.NO_LEVEL, Reason.OTHER)

    async def _read(self, path: str, save: int) -> None:
        try:
            reading = await self.workers.run(checking.read_file, path, self.request.reading)
        except InternalError as error:  # what it depends on is not known, so it stays stale for the next save
            self._replace(path, {}, [LevelError(str(error), path)], save)
        else:
            earlier = self._readings.get(path, reading)
            self._readings[path] = reading.after(earlier)
            del self._stale[path]
            for words in reading.warnings:
                self.entries.listener.warned(words)
            are_known = [error.cause for error in reading.errors] == [error.cause for error in earlier.errors]
            self._replace(path, reading.levels, reading.errors, save, are_known=are_known)

    def _replace(
        self, path: str, levels: dict[str, Parcel], errors: list[LevelError], save: int, *, are_known: bool = False
    ) -> None:
        """The errors stand in the place of the levels that are missing, whose last versions can still be played.

        Errors that `are_known` from the last reading do not explain a level that is newly missing: that was deleted.
        """
        entries, words = self.entries, "\n".join(map(str, errors[:_MOST_ERRORS]))
        missing = [name for name in entries.names_in(path) if name not in levels]
        explained = [name for name in missing if not are_known or entries.named(name, path).error]
        broken = (explained or [f"{path}#" if path in levels else path]) if errors else []
        for name in missing:
            self.schedule.cancel(entries.named(name, path))
        entries.keep(path, [*levels, *broken])
        for name in broken:
            entries.fail(entries.named(name, path), words, save)
        for name, parcel in levels.items():
            self.schedule.check(entries.named(name, path), parcel, save)

    def _drop(self, path: str) -> None:
        self._readings.pop(path, None)
        self._stale.pop(path, None)
        self._replace(path, {}, [], self.entries.saves)

    async def _audit(self) -> None:
        remarks = [(str(error), True) for error in self._survey.errors]
        uses = [reading.mapping_use for reading in self._readings.values()]
        if any(use.level_names for use in uses):
            unused = await self.workers.run(checking.audit, self._survey.passed_over, uses, self.request.reading)
            remarks += [(str(each), each.is_fault) for each in unused]
        self.entries.set_remarks(remarks)
