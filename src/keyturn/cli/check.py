"""Check levels: can each be won, in how few moves, can the player get stuck, and what is each key worth?

A level fails if it cannot be won, has a soft-lock, or states a par that is not its optimum.
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterator

from keyturn.checker import Report, examine
from keyturn.checker.allowance import Allowance
from keyturn.cli import shared
from keyturn.cli.progress import Progress
from keyturn.errors import LevelError
from keyturn.formats import Found
from keyturn.formats.folders import level_files
from keyturn.level import Level
from keyturn.result import Watcher
from keyturn.solver.pool import on_threads

_EXAMPLES = """\
examples:
  keyturn check dungeon.toml
  keyturn check --time-limit 60 levels/
  keyturn check --json --allow-soft-locks levels/ > report.jsonl

exit status: 0 all passed, 1 a level failed, 2 a file is broken, 3 a limit came first and nothing failed
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument(
        "levels", nargs="*", metavar="LEVEL", help="a file or a folder; standard input if - or left out"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each level")
    parser.add_argument("--allow-soft-locks", action="store_true", help="report soft-locks, but do not fail for them")
    shared.add_reading_options(parser)
    shared.add_limit_options(parser)


def run(options: argparse.Namespace) -> int:
    def work(found: Found, watcher: Watcher) -> tuple[Level, Report] | LevelError:
        if isinstance(found, LevelError):
            return found
        return found, examine(found, Allowance(shared.limits_of(options), watcher), options.allow_soft_locks)

    statuses: Counter[int] = Counter()
    with Progress() as progress:

        def watch(_lower: int, _upper: int | None) -> None:
            progress.bar(0, None, f"{statuses.total():,} checked")

        for outcome in on_threads(work, _levels(options), watch):
            progress.clear()
            if isinstance(outcome, LevelError):
                shared.complain(str(outcome))
                statuses[shared.BAD_INPUT] += 1
            else:
                statuses[_print(*outcome, options)] += 1
            watch(0, None)
    if not options.json and statuses.total() > 1:
        from keyturn.cli.report import print_summary

        print_summary(statuses)
    return shared.worst(statuses)


def _levels(options: argparse.Namespace) -> Iterator[Found]:
    for path in options.levels or ["-"]:
        files = list(level_files(path)) if os.path.isdir(path) else [path]
        if not files:
            yield LevelError("there are no levels in this folder", path)
        for file in files:
            yield from [file] if isinstance(file, LevelError) else shared.read(file, options)


def _print(level: Level, report: Report, options: argparse.Namespace) -> int:
    shared.confirm(level, report.route, report.upper_bound)
    status = shared.FAULT if report.faults else shared.DONE if report.ok else shared.LIMIT
    if options.json:
        print(json.dumps(report.as_json()))
    else:
        from keyturn.cli.report import print_report

        print_report(level, report, status, options.allow_soft_locks)
    return status
