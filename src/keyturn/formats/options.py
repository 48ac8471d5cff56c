"""The names of the formats, and the options of every reader."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.support.errors import LevelError, Place, printable

LETTER_FORMATS = ("boj1194", "boj1473", "collect")
EDITORS = ("tiled", "ldtk")
FORMATS = (*LETTER_FORMATS, "sokoban", "toml", *EDITORS)
ADVENT = "aoc2019-18"  # read as `collect`
TEXT_GRID = "text grid"  # a game's own characters; a mapping selects this format, and --format cannot
StrPath = str | os.PathLike[str]
Found = Level | LevelError  # one bad level of a file does not hide the others
DEFAULT_MAPPING = "keyturn.toml"
TEXT = "<text>"  # the source of a level that `loads` reads
NO_FILE = ("-", TEXT)


class LevelWarning(UserWarning):
    """Something in an editor's file was left out or moved, or matches no tile."""


def _warn(message: str) -> None:
    import warnings

    warnings.warn(printable(message), LevelWarning, stacklevel=2)


def _warn_of_refusal(error: LevelError) -> None:
    import warnings

    warnings.warn(str(error), LevelWarning, stacklevel=2)


def ignore(_: object) -> None:
    """For a message that is not wanted. Unlike a lambda, it can be pickled."""


class MappingUse:
    """What the levels that were read have used of their mappings, by each mapping's real path."""

    def __init__(self) -> None:
        self.level_names: defaultdict[str, set[str]] = defaultdict(set)
        self.matches_hit: defaultdict[str, set[int]] = defaultdict(set)
        self.is_partial = False  # a time limit left some file unread, so nothing is known to be unused


class Origins:
    """Each level's name and where it starts in its file, for reports that point there."""

    def __init__(self) -> None:
        self._known: dict[str | LevelError, tuple[str, Place]] = {}

    def note(self, found: Found, name: str, place: Place) -> None:
        self._known[found if isinstance(found, LevelError) else name] = name, place

    def place_of(self, level: Level) -> Place | None:
        return self._known[level.name][1] if level.name in self._known else None

    def name_of(self, error: LevelError) -> str:
        """Of the level that could not be read, or else of the error's file."""
        return self._known[error][0] if error in self._known else error.source


class Options(NamedTuple):
    """How to read a file. `mapping`, `join`, `start` and `exits` are for editors' files."""

    format: str | None = None
    split_start: bool = False
    mapping: StrPath | None = None
    level: str | int | None = None
    join: bool = False
    start: Position | None = None
    exits: Iterable[Position] | None = None
    alone: bool = False  # only one level is wanted
    warn: Callable[[str], None] = _warn
    on_refusal: Callable[[LevelError], None] = _warn_of_refusal  # a level opens, but will get no answer
    mapping_use: MappingUse | None = None
    told: set[str] | None = None  # unmatched things that were already reported, if each is to be reported only once
    on_excluded: Callable[[str], None] = ignore
    rules: object = None  # a path that the user gave, an object with a rules file's names, or a `RulesFile`
    origins: Origins | None = None  # for readers to fill. Finding a line can take a second pass over the text.


def default_mapping(level_path: str) -> str | None:
    """The nearest keyturn.toml, beside a level or in a folder above it."""
    from keyturn.support.paths import is_file, relative_path

    folder = os.path.dirname(os.path.abspath(level_path))
    while not is_file(path := os.path.join(folder, DEFAULT_MAPPING)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return path if os.path.isabs(level_path) else relative_path(path)
