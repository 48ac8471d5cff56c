"""Reads the levels of an editor's file or a text grid that the options select."""

import os
from collections.abc import Iterator

from keyturn.formats.editors.building.joining import select
from keyturn.formats.editors.building.level_builder import build_level
from keyturn.formats.editors.mapping.mapping_file import Endpoints, MappingFile
from keyturn.formats.editors.raw.raw_level import LevelEntry
from keyturn.formats.options import NO_FILE, TEXT_GRID, Found, Options, default_mapping
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.support.errors import LevelError, Place


def read(content: str, source: str, format: str, options: Options) -> Iterator[Found]:
    path = options.mapping
    if path is None and source not in NO_FILE:
        path = default_mapping(source)
    mapping = None if path is None else MappingFile(os.fspath(path))
    chosen = maps(content, source, format, options, mapping)
    if options.alone and len(chosen) > 1:
        names = ", ".join(name.removeprefix(f"{source}#") for name, _ in chosen[:20])
        raise LevelError(f"there are several levels where one is wanted; choose with --level: {names}", source)
    given = _given_ends(options, Place(source))
    for name, entries in chosen:
        found, log = build_level(name, entries, mapping, given)
        for warning in log.warnings(options.told):
            options.warn(warning)
        if isinstance(found, Level) and found.refusal:
            options.on_refusal(found.refusal.error(name))
        if mapping and options.mapping_use:
            options.mapping_use.matches_hit[mapping.real_path] |= log.matches_hit
        if isinstance(found, LevelError) and name != source:
            found = within(name.removeprefix(f"{source}#"), found)
        if options.origins is not None:
            place = entries[0].node.place()
            options.origins.note(found, name, place if place.source == source else Place(source))
        yield found


def maps(
    content: str, source: str, format: str, options: Options, mapping: MappingFile | None
) -> list[tuple[str, list[LevelEntry]]]:
    """The name of each map that the options ask for, with the levels that make it."""
    listed = entries_of(content, source, format, mapping)
    if mapping and options.mapping_use:
        options.mapping_use.level_names[mapping.real_path].update(alias for each in listed for alias in each.aliases)
    level = None if options.level is None else str(options.level)
    if mapping is None or level is not None or len(listed) == 1:
        return select(listed, source, level, options.join, mapping)
    kept = []
    for entry in listed:
        if any(mapping.excludes(source, alias) for alias in entry.aliases):
            options.on_excluded(f"{source}#{entry.name}")
        else:
            kept.append(entry)
    if not kept:
        raise LevelError("the mapping excludes every level of this file: choose one with --level", source)
    chosen = select(kept, source, None, options.join, mapping)
    return [(f"{source}#{kept[0].name}", kept)] if len(kept) == 1 else chosen


def entries_of(content: str, source: str, format: str, mapping: MappingFile | None = None) -> list[LevelEntry]:
    if format == TEXT_GRID and mapping:
        from keyturn.formats.editors import text_grid

        return text_grid.entries(content, source, mapping)
    if format == "tiled":
        from keyturn.formats.editors.tiled.maps import entries
    else:
        from keyturn.formats.editors.ldtk.project import entries
    return entries(content, source)


def within(level: str, error: LevelError) -> LevelError:
    return error.with_cause(f"in level {level!r}, {error.cause}")


def _given_ends(options: Options, place: Place) -> Endpoints:
    def checked(what: str, position: object) -> tuple[Position, Place]:
        match position:
            case [int() as row, int() as column]:
                return (row, column), place
        raise place.error(f"{what} must be (row, column), not {repr(position)[:60]}")

    start = None if options.start is None else checked("the start", options.start)
    return Endpoints(start, tuple(checked("each exit", exit) for exit in options.exits or ()))
