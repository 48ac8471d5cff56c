"""What keyturn says about input that it cannot use."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a name from a file cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def counted(number: int, noun: str) -> str:
    """'1 move', '2 moves'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else all of them."""
    from difflib import get_close_matches

    known = list(choices)
    lowered = {choice.lower(): choice for choice in known}
    if nearest := get_close_matches(word.lower(), lowered, n=1):
        return f"did you mean {lowered[nearest[0]]!r}?"
    return "the choices are " + ", ".join(known) if known else "there is none to choose from"


class LevelError(ValueError):
    """Input that is not a level. It prints as ``source:line:column: cause``, counting from 1, and then its details."""

    def __init__(
        self, cause: str, source: str, line: int | None = None, column: int | None = None, details: Sequence[str] = ()
    ) -> None:
        super().__init__(cause, source, line, column, tuple(details))
        self.details = tuple(details)  # further lines, such as those of a mapping that would settle it
        self.cause = cause
        self.source = source
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line, self.column) if part is not None)
        return "\n".join(map(printable, [f"{place}: {self.cause}", *self.details]))

    @property
    def message(self) -> str:
        """The cause and the details, without the place."""
        return "\n".join([self.cause, *self.details])

    def with_details(self, details: Sequence[str]) -> "LevelError":
        return LevelError(self.cause, self.source, self.line, self.column, (*self.details, *details))

    def with_cause(self, cause: str) -> "LevelError":
        return LevelError(cause, self.source, self.line, self.column, self.details)


class InternalError(Exception):
    """A fault in keyturn itself."""


def describe_bug(error: Exception) -> str:
    """With the line that raised it, in place of a traceback."""
    from os.path import basename
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    cause = error if isinstance(error, InternalError) else f"{error!r} at {basename(frame.filename)}:{frame.lineno}"
    return f"internal error, please report it: {cause}"


class Place(NamedTuple):
    """Somewhere in a file."""

    source: str
    line: int | None = None
    column: int | None = None

    def error(self, cause: str) -> LevelError:
        return LevelError(cause, *self)

    @classmethod
    def at_offset(cls, source: str, text: str, offset: int) -> "Place":
        return cls(source, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))
