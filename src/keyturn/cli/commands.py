"""Choosing a subcommand, and reporting its errors. Each is a module with `configure` and `run`, loaded on demand."""

import argparse
import errno
import sys
from importlib import import_module
from io import TextIOWrapper

from keyturn import __version__
from keyturn.cli.shared import BAD_INPUT, INTERNAL, INTERRUPTED, LIMIT, HelpLayout, UsageError, complain
from keyturn.support.errors import LevelError, describe_bug

_COMMANDS = {
    "solve": "print the least number of moves, or the least cost",
    "verify": "replay a route by the rules",
    "check": "can a level be won, can the player get stuck, and what is each key worth?",
    "watch": "check levels on every save, and serve a page on which to play them",
    "show": "draw a level and its route, in the terminal or as SVG or HTML",
    "convert": "print a level as a level file",
    "inspect": "list what a Tiled or LDtk file or folder holds, and print a mapping to start from",
    "init-rules": "write a small game in Python, to change into your own",
    "generate": "print a seeded level in a judge's format",
    "stress": "find the smallest input on which a program is wrong",
    "problems": "list the judges' problems that are shipped",
    "minigrid": "solve MiniGrid and BabyAI environments, seed by seed",
}
_EXAMPLES = """\
examples:
  keyturn solve < level.in               the judge's answer
  keyturn solve --route level.in         and a route that takes so many moves
  keyturn verify level.in RRDD           is this route legal, and does it win?
  keyturn check levels/                  fail if any level cannot be won, or has a soft-lock
  keyturn watch levels/                  the same on every save, with a page to play them
  keyturn show level.in -o level.html    step through the route, or play the level
  keyturn check --rules game.py levels/  check any game's levels, by its rules in Python
  keyturn stress boj1194 -- ./a.out      find an input that breaks a solution

exit status: 0 done, 1 a fault was found, 2 bad input or usage, 3 a limit came before the proof, 130 interrupted
"""
_BROKEN_PIPE = 141


def report(error: Exception | KeyboardInterrupt) -> int:
    """Say what went wrong, and return the exit status."""
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, LevelError | UsageError):
        complain(error if isinstance(error, LevelError) else str(error))
        return BAD_INPUT
    if isinstance(error, MemoryError):
        complain("keyturn: the machine's memory ran out")
        return LIMIT
    if isinstance(error, OSError):
        if _is_broken_pipe(error):  # as in `keyturn solve | head`
            return _BROKEN_PIPE
        complain(f"{error.filename or 'keyturn'}: {error.strerror or error}")
        return BAD_INPUT
    complain(f"keyturn: {describe_bug(error)}")
    return INTERNAL


def _is_broken_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    is_windows_kind = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_windows_kind


def run(words: list[str]) -> int:
    if sys.stdout is None:
        raise UsageError("keyturn: standard output is closed")
    if not words or words[0] not in _COMMANDS:
        _overview().parse_args(words[:1])
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a level's name may not fit the locale's encoding
    command = import_module(f"keyturn.cli.{words[0].replace('-', '_')}")
    parser = argparse.ArgumentParser(f"keyturn {words[0]}", description=command.__doc__, formatter_class=HelpLayout)
    command.configure(parser)
    rest = words[1:]
    parse_with_dashes = getattr(command, "parse_with_dashes", argparse.ArgumentParser.parse_args)
    status: int = command.run(parse_with_dashes(parser, rest) if "--" in rest else parser.parse_intermixed_args(rest))
    return status


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "keyturn",
        description="Exact answers for grid mazes whose state changes as you walk.",
        epilog=_EXAMPLES,
        formatter_class=HelpLayout,
    )
    parser.add_argument("--version", action="version", version=f"keyturn {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
