"""What the commands have in common: exit statuses, options, and reading levels."""

import argparse
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from keyturn.formats import text
from keyturn.formats.options import FORMATS, Found, Options, ignore
from keyturn.formats.read import only, read_path, read_stream
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.result import COST, DEFAULT_MEMORY_LIMIT, Limits
from keyturn.support.errors import LevelError, counted, printable

DONE, FAULT, BAD_INPUT, LIMIT, INTERNAL, INTERRUPTED = 0, 1, 2, 3, 70, 130


class UsageError(Exception):
    """A request that cannot be met, for a reason other than a bad level."""


class HelpLayout(argparse.RawDescriptionHelpFormatter):
    """Has a fixed width: asking the terminal for its own would import shutil on every run."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28, width=100)


def worst(statuses: Iterable[int]) -> int:
    """Over several levels, bad input comes before a fault, and a fault before a limit."""
    return max(statuses, key=[DONE, LIMIT, FAULT, BAD_INPUT].index, default=DONE)


def complain(message: str | LevelError) -> None:
    """A message that cannot be written is lost, and changes no result."""
    with suppress(OSError):
        print(printable(message) if isinstance(message, str) else message, file=sys.stderr)


def is_live() -> bool:
    """Whether a person is watching standard error."""
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def positive(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        number = 0
    if not number > 0:
        raise argparse.ArgumentTypeError(f"{word!r} is not a number above 0")
    return number


def add_reading_options(parser: argparse.ArgumentParser, *, takes_rules: bool = True) -> None:
    group = parser.add_argument_group("reading levels")
    if takes_rules:
        group.add_argument("--rules", metavar="FILE.py", help="run this Python file, and play by the rules in it")
    else:
        parser.set_defaults(rules=None)
    names = ", ".join(FORMATS)
    group.add_argument("--format", metavar="NAME", help=f"{names}, or a problem (default: by the content)")
    group.add_argument("--level", metavar="NAME", help="only the level or map of this name, title or number")
    group.add_argument("--split-start", action="store_true", help="split a collect level's start into four walkers")
    group = parser.add_argument_group("reading Tiled and LDtk files, and text grids")
    group.add_argument("--mapping", metavar="FILE", help="what the things are (default: the nearest keyturn.toml)")
    group.add_argument(
        "--join", action="store_true", help="read levels that adjoin, or that portals connect, as one map"
    )
    group.add_argument("--start", type=_position, metavar="ROW,COLUMN", help="start here; 0,0 is the top left")
    group.add_argument(
        "--exit", type=_position, action="append", dest="exits", metavar="ROW,COLUMN", help="end here; may be repeated"
    )


def _position(word: str) -> Position:
    if match := re.fullmatch(r"\s*[\[(]?\s*(\d{1,9})\s*[,\s]\s*(\d{1,9})\s*[\])]?\s*", word):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{word!r} is not ROW,COLUMN: two whole numbers from 0 up, as in 27,29")


def reading_options(options: argparse.Namespace) -> Options:
    """Runs the rules file, if one is named. Each command has its own way to say why a level gets no answer."""
    editors = options.mapping, options.level, options.join, options.start, options.exits
    how = Options(options.format, options.split_start, *editors, warn=complain, on_refusal=ignore)
    if options.rules is None:
        return how
    from keyturn.formats.own_rules import rules_of

    return how._replace(rules=rules_of(how._replace(rules=options.rules)))


def add_limit_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits, for each level")
    group.add_argument("--time-limit", type=positive, metavar="SECONDS", help="default: none")
    group.add_argument(
        "--memory-limit", type=positive, default=DEFAULT_MEMORY_LIMIT, metavar="MIB", help="default: %(default)s"
    )


def limits_of(options: argparse.Namespace) -> Limits:
    return Limits(options.time_limit, options.memory_limit)


def read_with(path: str, how: Options, time_limit: float | None = None) -> Iterator[Found]:
    """The levels of a file, or of standard input for `-`, with each error in its place."""
    if time_limit is not None:
        from keyturn.cli.timed_reading import timed

        def on_overdue() -> None:
            complain(f"{path}: not read to its end, as the time limit came first")
            if how.mapping_use is not None:
                how.mapping_use.is_partial = True

        yield from timed(read_with(path, how), path, time_limit, on_overdue)
        return
    try:
        if path != "-":
            yield from read_path(path, how)
            return
        yield from read_stream(_standard_input(), path, how)
    except LevelError as error:
        yield error


def read_standard_input() -> str:
    return text.read_all(_standard_input(), "-")


def _standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise LevelError("standard input is closed", "-")
    if sys.stdin.isatty():
        complain("Reading from the terminal. End with Ctrl-D (Ctrl-Z on Windows).")
    return sys.stdin.buffer


def read_one(path: str, options: argparse.Namespace, time_limit: float | None = None) -> Level:
    return only(read_with(path, reading_options(options)._replace(alone=True), time_limit), path)


def add_stats_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stats", action="store_true", help="count the states that the searches expand")


def stats(options: argparse.Namespace, expansions: int) -> dict[str, object]:
    """What --stats adds to a JSON object."""
    return {"stats": {"expansions": expansions}} if options.stats else {}


def tell_stats(options: argparse.Namespace, name: str, expansions: int) -> None:
    if options.stats:
        complain(f"{name}: {counted(expansions, 'expansion')}")


def add_verbose_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--verbose", action="store_true", help="name the lines of a rules file that slow the search")


def tell_notes(options: argparse.Namespace, notes: Iterable[str], told: set[str]) -> None:
    """What --verbose prints. A note is on the rules, so it is not repeated for each level."""
    for note in notes if options.verbose else ():
        if note not in told:
            told.add(note)
            complain(note)


def unit_of(options: argparse.Namespace, level: Level) -> str:
    """What a level's bounds count. One that was not read in time does not know that it has its own rules."""
    return COST if level.has_own_rules or options.rules is not None else "move"
