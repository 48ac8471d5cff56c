"""Finding the level files in a folder, among the other files of a game."""

import os
from collections.abc import Iterator

from keyturn import formats
from keyturn.errors import LevelError
from keyturn.formats import grids, text
from keyturn.formats.tomltext import TomlText

_ALWAYS = (".in",)


def level_files(folder: str) -> Iterator[str | LevelError]:
    """The paths under a folder that hold levels, in order of name. Hidden files and folders are passed over."""
    unreadable: list[OSError] = []
    for parent, folders, files in os.walk(folder, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (os.path.join(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from filter(_holds_levels, paths)
    for error in unreadable:
        yield LevelError(f"cannot be read: {error.strerror}", error.filename)


def _holds_levels(path: str) -> bool:
    """A broken level counts, so that it is reported. Other tools' files with the same ending do not."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".toml":
        return _is_level_file(path)
    if suffix == ".txt":
        return _is_letter_level(path)
    return suffix in _ALWAYS


def _is_level_file(path: str) -> bool:
    if os.path.basename(path) == "keyturn.toml":
        return False
    try:
        data = TomlText(text.read_file(path), path).data
    except LevelError:
        return True
    is_mapping = "match" in data or "levels" in data
    return (
        not data
        or "legend" in data
        or isinstance(data.get("map"), str)
        or (isinstance(data.get("format"), int) and not is_mapping)
    )


def _is_letter_level(path: str) -> bool:
    try:
        if not isinstance(next(formats.read_path(path, formats.Options())), LevelError):
            return True
        return grids.header(text.read_file(path).lstrip().partition("\n")[0]) is not None
    except LevelError:
        return False
