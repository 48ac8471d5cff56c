"""Print the least number of moves for each level, or -1 if it cannot be won, or ? if a limit comes first."""

import argparse
from collections import deque
from collections.abc import Iterator
from itertools import chain

from keyturn.cli import shared
from keyturn.cli.progress import Progress
from keyturn.errors import LevelError, printable
from keyturn.level import Level
from keyturn.result import Limits, Result
from keyturn.solver import solve_batch

_EXAMPLES = """\
examples:
  keyturn solve < level.in
  keyturn solve --route --time-limit 10 big.in
  keyturn solve --split-start day18.txt
  keyturn solve --json tests/*.in
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help="a file; standard input if it is - or left out")
    parser.add_argument("--route", action="store_true", help="add a line with the route, or why there is none")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each level")
    shared.add_reading_options(parser)
    shared.add_limit_options(parser)


def run(options: argparse.Namespace) -> int:
    statuses = set()
    with Progress() as progress:

        def levels() -> Iterator[Level]:
            for path in options.levels or ["-"]:
                for found in shared.read(path, options):
                    if isinstance(found, LevelError):
                        progress.clear()
                        shared.complain(str(found))
                        statuses.add(shared.BAD_INPUT)
                    else:
                        yield found

        for level, result in _solved(levels(), len(options.levels), shared.limits_of(options), progress):
            shared.confirm(level, result.route, result.upper_bound)
            progress.clear()
            statuses.add(_print(level, result, options))
    return shared.worst(statuses)


def _solved(levels: Iterator[Level], files: int, limits: Limits, progress: Progress) -> Iterator[tuple[Level, Result]]:
    first, second = next(levels, None), next(levels, None)
    if first is None:
        return
    if second is None:
        yield first, solve_batch([first], limits, progress.watch)[0]
        return
    from keyturn.solver.many import solve_on_threads

    waiting: deque[Level] = deque()
    done = 0

    def remembered() -> Iterator[Level]:
        for level in chain([first, second], levels):
            waiting.append(level)
            yield level

    def watch(lower: int, upper: int | None) -> None:
        """Follows the level whose answer is the next to be printed."""
        progress.bounds = lower, upper
        progress.bar(
            done, files if done < files > 1 else None, f"{done:,} solved; {shared.describe_bounds(lower, upper)}"
        )

    for result in solve_on_threads(remembered(), limits, watch):
        yield waiting.popleft(), result
        done, progress.bounds = done + 1, None
        progress.bar(done, files if done <= files > 1 else None, f"{done:,} solved")


def _print(level: Level, result: Result, options: argparse.Namespace) -> int:
    if options.json:
        import json

        print(json.dumps({"level": level.name, **result._asdict()}))
    else:
        print({"optimal": result.moves, "unsolvable": -1, "limit": "?"}[result.status])
        if options.route:
            print(printable(result.reason or "") if result.route is None else result.route)
        if result.status == "limit":
            bounds = shared.describe_bounds(result.lower_bound, result.upper_bound)
            shared.complain(f"{level.name}: not proved, as {result.reason}: {bounds}")
    return shared.LIMIT if result.status == "limit" else shared.DONE
