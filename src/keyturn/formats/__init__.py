"""Text and files -> levels. The format is recognised from the content."""

import os
import re
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from itertools import chain
from typing import NamedTuple

from keyturn.errors import LevelError, suggestion
from keyturn.formats import grids, letters, quoted, text
from keyturn.level import Level

FORMATS = (*letters.FORMATS, "toml")

StrPath = str | os.PathLike[str]
Found = Level | LevelError  # one bad level of a file does not hide the others

_TEXT = "<text>"
_FIRST_LINE = re.compile(r"\s*(?:(?:```|~~~).*\n\s*)?(.*)")


class Options(NamedTuple):
    """How to read a file."""

    format: str | None = None
    split_start: bool = False


def loads(content: str | bytes, /, *, format: str | None = None, split_start: bool = False) -> Level:
    """The one level in a text. Bad input, or several levels, raises `LevelError`."""
    options = Options(format, split_start)
    if len(content) > text.MAX_BYTES:
        raise LevelError(text.TOO_MANY_BYTES, _TEXT, 1, 1)
    if isinstance(content, bytes):
        return only(read_stream(BytesIO(content), _TEXT, options), _TEXT)
    if (format is None or format in letters.FORMATS) and (grid := grids.plain(content, _TEXT)):
        try:
            return letters.read(grid, _TEXT, format, split_start)
        except LevelError:
            pass  # it may only be untidy
    return only(_read(text.tidy(content, _TEXT), iter(()), _TEXT, options), _TEXT)


def load(path: StrPath, *, format: str | None = None, split_start: bool = False) -> Level:
    """The one level in a file. Bad input, or several levels, raises `LevelError`."""
    return only(read_path(os.fspath(path), Options(format, split_start)), os.fspath(path))


def load_all(path: StrPath, *, format: str | None = None, split_start: bool = False) -> Iterator[Level]:
    """A file's levels, read as they are asked for. A bad one raises `LevelError` when its turn comes."""
    for found in read_path(os.fspath(path), Options(format, split_start)):
        if isinstance(found, LevelError):
            raise found
        yield found


def read_path(path: str, options: Options) -> Iterator[Found]:
    with text.open_file(path) as file:
        yield from read_stream(file, path, options)


def read_stream(file: BufferedIOBase, source: str, options: Options) -> Iterator[Found]:
    """A stream's levels. A fault in one level is yielded in its place; one that ends the reading is raised."""
    chunks = text.decode(file, source)
    head = next(chunks)
    while not _first_line(head) and len(head) < 4096 and (more := next(chunks, None)) is not None:
        head += more
    if not grids.header(_first_line(head)):  # only levels with headers come in streams of any length
        head = text.join(chain([head], chunks), source)
    return _read(head, chunks, source, options)


def _first_line(head: str) -> str:
    match = _FIRST_LINE.match(head)
    return match[1] if match else ""


def _read(head: str, rest: Iterator[str], source: str, options: Options) -> Iterator[Found]:
    if options.format is not None and options.format not in FORMATS:
        raise LevelError(f"unknown format {options.format!r}; {suggestion(options.format, FORMATS)}", source)
    if (options.format or _recognise(head, source)) == "toml":
        from keyturn.formats import levelfile

        if options.split_start:
            raise LevelError("only the start of a collect level can be split, and this is a level file", source, 1, 1)
        yield levelfile.read(text.join(chain([head], rest), source), source)
    else:
        yield from _read_letters(head, rest, source, options)


def _recognise(head: str, source: str) -> str | None:
    """The format, unless it is one of the letter formats: those are told apart level by level."""
    if "=" in head and re.search(r"""(?m)^[ \t]*(["']?(format|map|goal)["']?\s*=|\[legend|\[\[match)""", head):
        return None if quoted.recognises(head) and "\n" not in head.strip() else "toml"
    return "toml" if source.endswith(".toml") and "=" in head else None


def _read_letters(head: str, rest: Iterator[str], source: str, options: Options) -> Iterator[Found]:
    if quoted.recognises(head):
        yield letters.read(quoted.read(head, source), source, options.format, options.split_start)
        return
    for number, (grid, more) in enumerate(grids.grids(grids.Lines(head, rest, source)), 1):
        if isinstance(grid, LevelError):
            yield grid
            continue
        name = f"{source}#{number}" if more or number > 1 else source
        try:
            yield letters.read(grid, name, options.format, options.split_start)
        except LevelError as error:
            yield error


def only(levels: Iterator[Found], source: str) -> Level:
    first = next(levels)
    if isinstance(first, LevelError):
        raise first
    if next(levels, None) is not None:
        raise LevelError("there are several levels where one is wanted", source)
    return first
