"""What is known of each level now. The terminal is told of each change, and the pages wait for them."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from keyturn.watch.checking import Parcel
from keyturn.watch.verdict import Verdict

Remark = tuple[str, bool]  # on the project as a whole: its words, and whether it is a fault


@dataclass(eq=False)
class Entry:
    id: int
    name: str
    path: str  # of its file
    parcel: Parcel | None = None  # as it was last read; None if that failed
    error: str = ""
    is_checking: bool = False
    checked: tuple[Parcel, Verdict] | None = None  # the latest finding, which the pages show, even if it is not final
    version: int = 0  # of `checked`
    final: Verdict | None = None  # of the last check that ended
    save: int = 0  # the number of the last that changed it
    change: str = ""  # what that did to the verdict
    serial: int = 0  # `Entries.serial` after its last change


class Listener(Protocol):
    def changed(self, entry: Entry) -> None: ...

    def removed(self, entry: Entry) -> None: ...

    def remarked(self, words: str) -> None: ...

    def warned(self, words: str) -> None:
        """Of something in a file, each time that it is read."""


class Entries:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.saves = self.serial = 0  # how many there have been, and how many changes of any kind
        self.remarks: list[Remark] = []
        self.viewed_path: str | None = None  # of the level whose page was last opened
        self.by_id: list[Entry] = []  # removed ones too, since a file may be saved by deleting it first
        self._by_name: dict[str, Entry] = {}
        self._files: dict[str, list[str]] = {}  # the names that are listed
        self._next_change = asyncio.Event()

    def __iter__(self) -> Iterator[Entry]:
        return (self._by_name[name] for names in self._files.values() for name in names)

    def named(self, name: str, path: str) -> Entry:
        if name not in self._by_name:
            self._by_name[name] = Entry(len(self.by_id), name, path)
            self.by_id.append(self._by_name[name])
        return self._by_name[name]

    def names_in(self, path: str) -> list[str]:
        return self._files.get(path, [])

    async def changed_since(self, serial: int) -> None:
        if serial == self.serial:
            await self._next_change.wait()

    # Changes

    def order_files(self, paths: list[str]) -> None:
        """Any other file goes last."""
        self._files = {path: [] for path in paths} | self._files
        self._announce()

    def keep(self, path: str, names: list[str]) -> None:
        """These are now a file's entries."""
        gone, self._files[path] = set(self.names_in(path)).difference(names), names
        for name in names:
            self.named(name, path)
        for entry in map(self._by_name.__getitem__, sorted(gone)):
            entry.parcel, entry.is_checking, entry.error = None, False, ""
            self.listener.removed(entry)
        self._announce()

    def fail(self, entry: Entry, error: str, save: int) -> None:
        if error != entry.error:
            entry.parcel, entry.is_checking, entry.error, entry.save, entry.change = None, False, error, save, ""
            self._announce(entry)
            self.listener.changed(entry)

    def begin_check(self, entry: Entry, parcel: Parcel, save: int) -> None:
        entry.parcel, entry.is_checking, entry.error, entry.save, entry.change = parcel, True, "", save, ""
        self._announce(entry)

    def record(self, entry: Entry, parcel: Parcel, verdict: Verdict, *, is_final: bool) -> None:
        if entry.checked is None or (entry.checked[0], entry.checked[1].report) != (parcel, verdict.report):
            entry.version += 1
        entry.checked, entry.is_checking = (parcel, verdict), not is_final
        if is_final:
            entry.change = verdict.describe_change(entry.final) if entry.final else "new" * bool(entry.save)
            entry.final = verdict
        self._announce(entry)
        self.listener.changed(entry)

    def set_remarks(self, remarks: list[Remark]) -> None:
        for words, _ in (remark for remark in remarks if remark not in self.remarks):
            self.listener.remarked(words)
        self.remarks = remarks
        self._announce()

    def _announce(self, entry: Entry | None = None) -> None:
        self.serial += 1
        if entry is not None:
            entry.serial = self.serial
        self._next_change.set()
        self._next_change = asyncio.Event()
