"""Text and files -> levels."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from typing import BinaryIO

from keyturn.formats import detect, grids, letters, text
from keyturn.formats.letter_levels import tidy_level
from keyturn.formats.options import ADVENT, EDITORS, FORMATS, LETTER_FORMATS, TEXT, TEXT_GRID, Found, Options, StrPath
from keyturn.model.grid import Position
from keyturn.model.level import MAX_CELLS, Level
from keyturn.support.errors import LevelError, Place

_MAPPED = (*EDITORS, TEXT_GRID)  # the formats that take a mapping


def loads(
    content: str | bytes,
    /,
    *,
    format: str | None = None,
    split_start: bool = False,
    mapping: StrPath | None = None,
    level: str | int | None = None,
    join: bool = False,
    start: Position | None = None,
    exits: Iterable[Position] | None = None,
    rules: object = None,
) -> Level:
    """The one level in a text. Bad input, or several levels, raises `LevelError`.

    Args:
        content: The text, or its bytes. Files that it names are looked for from the current folder.
        format, split_start, level, join, start, exits, rules: As for `load`.
        mapping: The path of a mapping file for Tiled or LDtk text, or for a game's own grid. There is no default.

    >>> import keyturn
    >>> keyturn.loads("1A0.a")
    <Level '<text>': 1x5, goal exit>
    """
    if type(content) is str and rules is None and level is None and start is None and mapping is None and not exits:
        if (tidy := tidy_level(content, TEXT, format, split_start)) is not None:
            return tidy
        if "$" in content and (format is None or format == "sokoban") and not split_start:
            from keyturn.formats import sokoban

            if tidy := sokoban.tidy_level(content, TEXT):
                return tidy
        if len(content) > MAX_CELLS and (format is None or format in LETTER_FORMATS):  # before the text is copied
            text.check_size(*grids.header(content[:80].partition("\n")[0]) or (0, 0), Place(TEXT, 1, 1))
    if len(content) > text.MAX_BYTES:
        raise LevelError(text.TOO_MANY_BYTES, TEXT, 1, 1)
    options = Options(format, split_start, mapping, level, join, start, exits, alone=True, rules=rules)
    if isinstance(content, bytes):
        return only(read_stream(BytesIO(content), TEXT, options), TEXT)
    return only(_read(text.tidy(content, TEXT), iter(()), TEXT, options), TEXT)


def load(
    path: StrPath,
    *,
    format: str | None = None,
    split_start: bool = False,
    mapping: StrPath | None = None,
    level: str | int | None = None,
    join: bool = False,
    start: Position | None = None,
    exits: Iterable[Position] | None = None,
    rules: object = None,
) -> Level:
    """The one level in a file. Bad input, or several levels, raises `LevelError`.

    Args:
        path: The file.
        format: One of `keyturn.formats.FORMATS`. By default the content decides.
        split_start: Make four walkers of a collect level's one.
        mapping: The path of a mapping file for an editor's file or a text grid. By default, the nearest keyturn.toml.
        level: The one to pick: its name in an LDtk project, or its title or number from 1 in a text file.
        join: Make one map of the levels of an LDtk project or a Tiled world that adjoin, or that portals connect.
        start: (row, column), to replace the start of a Tiled or LDtk level.
        exits: Several (row, column), to replace its exits.
        rules: A game's own rules, which then read the text: the path of a Python file, which is run, or any object
            with such a file's names. Of the other options, only `level` can go with it.

    >>> import keyturn
    >>> keyturn.load("examples/editors/keep.ldtk", level="Tower")
    <Level 'examples/editors/keep.ldtk#Tower': 5x8, goal exit>
    """
    options = Options(format, split_start, mapping, level, join, start, exits, alone=True, rules=rules)
    return only(read_path(os.fspath(path), options), os.fspath(path))


def load_all(
    path: StrPath,
    *,
    format: str | None = None,
    split_start: bool = False,
    mapping: StrPath | None = None,
    level: str | int | None = None,
    join: bool = False,
    start: Position | None = None,
    exits: Iterable[Position] | None = None,
    rules: object = None,
) -> Iterator[Level]:
    """A file's levels, read as they are asked for. A bad one raises `LevelError` when its turn comes.

    Args:
        path: The file.
        format, split_start, mapping, level, join, start, exits, rules: As for `load`.

    >>> import keyturn
    >>> [level.name for level in keyturn.load_all("examples/editors/keep.ldtk")]
    ['examples/editors/keep.ldtk#Yard', 'examples/editors/keep.ldtk#Tower']
    """
    options = Options(format, split_start, mapping, level, join, start, exits, rules=rules)
    for found in read_path(os.fspath(path), options):
        if isinstance(found, LevelError):
            raise found
        yield found


def read_path(path: str, options: Options) -> Iterator[Found]:
    with text.open_file(path) as file:
        yield from read_stream(file, path, options)


def read_stream(file: BinaryIO, source: str, options: Options) -> Iterator[Found]:
    """A stream's levels. An error in one level is yielded in its place; one that ends the reading is raised."""
    is_whole = options.rules is not None or options.format in ("toml", "sokoban", *EDITORS)
    pieces = text.pieces(file, source, None if is_whole else grids.header)
    return _read(next(pieces), pieces, source, options)


def _read(head: str, rest: Iterator[str], source: str, options: Options) -> Iterator[Found]:
    """`head` is the whole text, unless that starts with an `N M` line."""
    if options.format is not None or options.rules is not None or options.mapping is not None:
        yield from _read_as_given(head, rest, source, options)
        return
    seen = [head]  # the pieces that were read for the first level

    def noted(piece: str) -> str:
        if seen:
            seen.append(piece)
        return piece

    levels = _read_as_given(head, map(noted, rest), source, options)
    try:
        first = next(levels, None)
    except LevelError as error:
        raise _naming_problems(error, "".join(seen), source) from error.__cause__
    if isinstance(first, LevelError):
        first = _naming_problems(first, "".join(seen), source)
    seen.clear()
    if first is not None:
        yield first
        yield from levels


def _naming_problems(error: LevelError, content: str, source: str) -> LevelError:
    """A better error, if the text begins with an input of shipped problems. It is raised if it ends the reading."""
    from keyturn.formats.problems.catalogue import fitting

    if not (problems := fitting(text.unwrapped(content))):
        return error
    names = " or ".join(problem.name for problem in problems)
    error = LevelError(f"this fits the input of {names}; name the problem with --format", source, 1, 1)
    if any(problem.end for problem in problems):  # its further cases would each be an error
        raise error
    return error


def _read_as_given(head: str, rest: Iterator[str], source: str, options: Options) -> Iterator[Found]:
    if options.rules is not None:
        from keyturn.formats import own_rules

        rules = own_rules.rules_of(options)
        yield from own_rules.read(rules, text.checked(head, source), source, options.level, options.origins)
        return
    content = text.unwrapped(head)
    format = options.format or detect.format_of(content, source, options)
    if format != "sokoban":
        text.checked(head, source)
    if options.format not in (None, ADVENT, *FORMATS):
        yield from _read_problem(content, rest, source, options)
    elif format in _MAPPED:
        from keyturn.formats.editors import reader

        _check_options(format, source, options)
        yield from reader.read(head if format == TEXT_GRID else content, source, format, options)
    elif format == "toml":
        from keyturn.formats import levelfile

        _check_options(format, source, options)
        level = levelfile.read(content, source)
        for assumption in level.assumptions:
            options.warn(f"{source}: warning: {assumption.words}")
        if options.origins is not None:
            from keyturn.formats.tomltext import TomlText

            options.origins.note(level, source, TomlText(content, source).place("map"))
        yield level
    elif format == "sokoban":
        from keyturn.formats import sokoban

        _check_options(format, source, options)
        content = text.unfenced(content)
        yield from sokoban.read(content, source, options, detect.is_sokoban_xml(content, source))
    else:
        yield from _read_letters(text.unfenced(content), map(text.unfenced, rest), source, format, options)


def _check_options(format: str, source: str, options: Options) -> None:
    """A mapping and joining change nothing in other formats, so one command can read a folder of all sorts."""
    if options.split_start and format not in LETTER_FORMATS:
        kinds = {"toml": "a level file", "sokoban": "a Sokoban level"} | dict.fromkeys(_MAPPED, "an editor's file")
        cause = f"only the start of a collect level can be split, and this is {kinds.get(format, format)}"
        raise LevelError(cause, source, 1, 1)
    if format not in _MAPPED and (options.start is not None or options.exits):
        raise LevelError("--start and --exit are for Tiled and LDtk files, and this is neither", source, 1, 1)
    if options.level is not None and format not in (*_MAPPED, "sokoban"):
        raise LevelError("--level is for Tiled, LDtk and Sokoban files and text grids, and this is none", source, 1, 1)


def _read_letters(head: str, rest: Iterator[str], source: str, kind: str | None, options: Options) -> Iterator[Found]:
    """`kind` is the given format or the detected one. Text of no known format ends here, and gets a reader's error."""
    if kind == detect.FOREIGN:
        from keyturn.formats.prose import refusal

        if error := refusal(head, source):
            raise error
    if head.strip():  # an empty input is reported as that
        _check_options("collect", source, options)
    found: Iterator[tuple[grids.Grid | LevelError, bool]]
    match detect.format_of(head, source, among=(detect.HEADED, detect.QUOTED)) if options.format else kind:
        case detect.HEADED:
            found = grids.grids(grids.Lines(head, rest, source))
        case detect.QUOTED:
            from keyturn.formats import quoted

            found = quoted.lists(head, source)
        case _:
            from keyturn.formats import headerless

            found = headerless.read(head, source)
    format = "collect" if options.format == ADVENT else options.format
    for number, (grid, more) in enumerate(found, 1):
        name = f"{source}#{number}" if more or number > 1 else source
        try:
            level = grid if isinstance(grid, LevelError) else letters.read(grid, name, format, options.split_start)
        except LevelError as fault:
            level = fault
        if options.origins is not None:
            options.origins.note(level, name, Place(source) if isinstance(grid, LevelError) else grid.place)
        yield level


def _read_problem(head: str, rest: Iterator[str], source: str, options: Options) -> Iterator[Found]:
    from keyturn.formats.problems import cases, catalogue

    problem = catalogue.named(str(options.format), source)
    _check_options(f"the problem {problem.name}", source, options)
    unfenced = partial(text.unfenced, is_row=lambda line: line.strip()[0] in problem.alphabet)
    return cases.levels(problem, grids.Lines(unfenced(head), map(unfenced, rest), source), options.origins)


def only(levels: Iterator[Found], source: str) -> Level:
    first = next(levels)
    if isinstance(first, LevelError):
        raise first
    if next(levels, None) is not None:
        raise LevelError("there are several levels where one is wanted", source)
    return first
