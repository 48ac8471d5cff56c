"""Replay a route by the plain rules. It passes if every move is legal and the last one wins."""

import argparse
import os

from keyturn.cli import shared
from keyturn.rules.replay import describe_length, verify
from keyturn.support.errors import counted, printable

_EXAMPLES = """\
A route has a letter for each move: U D L R step, T turns rooms, P presses, W waits. A digit chooses a walker.
With --rules, it has the file's MOVES, parted by blanks if any is longer than a letter.

examples:
  keyturn verify level.in RRDDTR
  keyturn verify level.in - < route.txt
  keyturn verify --skip-illegal level.in - < recording.txt
  keyturn verify --rules game.py level.txt "left left jump"
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("path", nargs="?", default="-", metavar="LEVEL", help="standard input if it is - or left out")
    parser.add_argument("route", metavar="ROUTE", help="the moves; standard input if it is -")
    parser.add_argument("--json", action="store_true", help="print a JSON object")
    parser.add_argument("--skip-illegal", action="store_true", help="pass over illegal moves, such as bumps into walls")
    shared.add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.route == options.path == "-":
        raise shared.UsageError("keyturn verify: the level and the route cannot both come from standard input")
    if options.path == "-" and os.path.isfile(options.route):
        raise shared.UsageError(f"keyturn verify: give a route after {options.route}")
    level = shared.read_one(options.path, options)
    route = shared.read_standard_input() if options.route == "-" else options.route
    verdict = verify(level, route, skip_illegal=options.skip_illegal)
    if options.json:
        import json

        skipped = {"skipped": verdict.skipped} if options.skip_illegal else {}
        print(json.dumps({"level": level.name, **verdict._asdict(), **skipped}))
    else:
        words = verdict.reason or f"ok: the route wins in {describe_length(verdict.moves, verdict.cost)}"
        print(printable(words + f" ({counted(verdict.skipped, 'illegal move')} skipped)" * options.skip_illegal))
    return shared.DONE if verdict.ok else shared.FAULT
