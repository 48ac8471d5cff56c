"""Print the least number of moves for each level, or -1 if it cannot be won, or ? if a limit comes first.

With --rules, it is the least cost, or what the rules' answer(cost) makes of it.
"""

import argparse
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from keyturn.cli import shared
from keyturn.cli.progress import Progress
from keyturn.cli.spelling import Spelling, own_spelling, problem_spelling, usual_spelling
from keyturn.model.level import Level
from keyturn.model.result import COST, describe_bounds
from keyturn.rules.replay import confirm, in_lurd
from keyturn.solver.jobs import Outcome, solve_batch
from keyturn.support.deadline import Deadline, OverdueError
from keyturn.support.errors import LevelError, printable

_EXAMPLES = """\
examples:
  keyturn solve < level.in
  keyturn solve --route --time-limit 10 big.in
  keyturn solve --format boj2206 < walls.in
  keyturn solve --split-start day18.txt
  keyturn solve --route --after RRUL level.toml
  keyturn solve --route --rules game.py level.txt
  keyturn solve --json tests/*.in
"""
_NO_LURD = "keyturn solve: --lurd cannot go with rules in Python, which do not say which moves are pushes"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("levels", nargs="*", metavar="LEVEL", help="a file; standard input if it is - or left out")
    parser.add_argument("--route", action="store_true", help="add a line with the route, or why there is none")
    parser.add_argument(
        "--lurd", action="store_true", help="write routes as Sokoban programs do: only pushes in capitals"
    )
    parser.add_argument("--after", metavar="ROUTE", help="play this route first, and answer for the moves that remain")
    parser.add_argument("--json", action="store_true", help="print a JSON object for each level")
    shared.add_stats_option(parser)
    shared.add_verbose_option(parser)
    shared.add_reading_options(parser)
    shared.add_limit_options(parser)


def run(options: argparse.Namespace) -> int:
    statuses, spell = set(), problem_spelling(options.format)
    how = shared.reading_options(options)
    told: set[str] = set()
    with Progress() as progress:

        def refuse(error: LevelError) -> None:
            progress.clear()
            shared.complain(error)
            statuses.add(shared.BAD_INPUT)

        def levels() -> Iterator[Level]:
            for path in options.levels or ["-"]:
                for found in shared.read_with(path, how, options.time_limit):
                    if isinstance(found, LevelError):
                        refuse(found)
                        continue
                    progress.unit = shared.unit_of(options, found)
                    if options.lurd and progress.unit == COST:
                        raise shared.UsageError(_NO_LURD)
                    yield found

        for level, outcome in _solved(levels(), options, progress):
            try:
                replayed = _replayed(level, outcome.accepted(), options)
                progress.clear()
                statuses.add(_print(level, replayed, options, own_spelling(level) or spell))
            except LevelError as error:
                refuse(error)
            shared.tell_notes(options, outcome.notes, told)
    return shared.worst(statuses)


def _replayed(level: Level, outcome: Outcome, options: argparse.Namespace) -> Outcome:
    """With its route confirmed by the plain rules, and spelled as asked; or without it, if the time runs out first."""
    result, after = outcome.result, options.after or ""
    if result.route is None:
        return outcome
    try:
        with Deadline(outcome.seconds_left):
            confirm(level, result.route, result.upper_bound, after)
            if options.lurd:
                return outcome._replace(result=result._replace(route=in_lurd(level, result.route, after)))
    except OverdueError:
        return Outcome.overdue(shared.limits_of(options), result.lower_bound, outcome.expansions)
    return outcome


def _solved(
    levels: Iterator[Level], options: argparse.Namespace, progress: Progress
) -> Iterator[tuple[Level, Outcome]]:
    limits, files = shared.limits_of(options), len(options.levels)
    firsts = list(islice(levels, 2))
    if len(firsts) < 2 or options.after is not None:
        for level in chain(firsts, levels):
            yield level, solve_batch([level], limits, progress.watch, after=options.after)[0]
        return
    from keyturn.solver.many import solve_on_threads

    waiting: deque[Level] = deque()
    done = 0

    def remembered() -> Iterator[Level]:
        for level in chain(firsts, levels):
            waiting.append(level)
            yield level

    def watch(lower: int, upper: int | None) -> None:
        """Follows the level whose answer is the next to be printed."""
        progress.watch(lower, upper, done, files if done < files > 1 else None, "solved")

    for outcome in solve_on_threads(remembered(), limits, watch):
        yield waiting.popleft(), outcome
        done += 1
        progress.next_level(done, files if done <= files > 1 else None, "solved")


def _print(level: Level, outcome: Outcome, options: argparse.Namespace, spell: Spelling | None) -> int:
    result = outcome.result
    answer = None if result.status == "limit" else (spell or usual_spelling)(result.cost)
    if options.json:
        import json

        extra = shared.stats(options, outcome.expansions) | ({"answer": answer} if spell else {})
        print(json.dumps({"level": level.name, **result._asdict(), **extra}))
    else:
        print("?" if answer is None else "\n".join(map(printable, answer.splitlines())))
        if options.route:
            print(printable((result.reason or "") if result.route is None else result.route))
        if result.status == "limit":
            bounds = describe_bounds(result.lower_bound, result.upper_bound, shared.unit_of(options, level))
            shared.complain(f"{level.name}: not proved, as {result.reason}: {bounds}")
        shared.tell_stats(options, level.name, outcome.expansions)
    return shared.LIMIT if result.status == "limit" else shared.DONE
