"""Print a seeded level in a judge's format, within that judge's limits unless --size or --keys says otherwise."""

import argparse
import os
import re
import sys
from collections.abc import Iterator

from keyturn.cli import shared
from keyturn.cli.cases import add_format_and_seed, judge_of, refuse_taken, whole_number, write_case
from keyturn.cli.progress import Progress
from keyturn.generator.chance import Chance, fresh_seed
from keyturn.generator.maker import make_case
from keyturn.generator.request import Request, RequestError, sides
from keyturn.generator.rules_judge import Drawn
from keyturn.generator.sketch import Sketch, UnprovedError
from keyturn.rules.replay import confirm
from keyturn.solver.single import solve

_EXAMPLES = """\
styles:
  hall       open floor                       scatter    walls, or rooms, at random
  corridors  corridors with loops             long       a long route
  largest    the largest state space          thin       one or two cells across
  full       the judge's largest size
  chain      keys that force backtracking (boj1194, collect)
  repeats    repeated and partnerless keys and doors (boj1194)
  exits      several exits (boj1194)
  many-keys, many-exits   up to 40% of the cells are keys, or exits (boj1194)
  packed     as many keys as fit (collect)
  crowded    mostly walls (problems)
  bands      walls from side to side (problems)
  vault      four mazes round the start (aoc2019-18, which has only this and full)
  turn-back  a row or column must be turned back (boj1473)
  detour     a step up or left is needed (boj1473)

examples:
  keyturn generate boj1194 --seed 7 --size 8x12 --style chain
  keyturn generate boj1473 --min-moves 30
  keyturn generate collect --count 20 --out test
  keyturn generate game.py --size 8
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    add_format_and_seed(parser)
    parser.add_argument("--count", type=whole_number, default=1, metavar="N", help="N levels, from consecutive seeds")
    level = parser.add_argument_group("the level (by default, chosen at random)")
    level.add_argument("--size", type=_size, metavar="ROWSxCOLUMNS", help="for rules in Python, one number")
    level.add_argument("--keys", type=int, metavar="N", help="keys of the first N letters, up to 26")
    level.add_argument("--style", metavar="NAME", help="one of the styles below")
    outcome = level.add_mutually_exclusive_group()
    outcome.add_argument("--solvable", action="store_const", const=True, help="it has a route")
    outcome.add_argument("--unsolvable", action="store_const", const=False, dest="solvable", help="it has none")
    level.add_argument("--min-moves", type=int, metavar="N", help="it has a route, and none shorter than N")
    files = parser.add_argument_group("test files")
    files.add_argument("--out", metavar="DIR", help="write each level and its answer as NAME.in and NAME.out")
    files.add_argument("--force", action="store_true", help="replace files that exist")
    files.add_argument(
        "--time-limit", type=shared.positive, default=10, metavar="SECONDS", help="for each answer (default: 10)"
    )


def run(options: argparse.Namespace) -> int:
    first = fresh_seed() if options.seed is None else options.seed
    seeds = range(first, first + options.count)
    try:
        judge = judge_of(options)
        size = sides(judge, options.size)
        request = Request(judge, size, options.keys, options.style, options.solvable, options.min_moves)
        request.check()
        if not judge.can_join and options.count > 1 and options.out is None:
            raise RequestError(f"{judge.format} has no header to tell several levels apart; give --out DIR")
        if options.seed is None:
            print(f"seed: {first}", file=sys.stderr)
        if options.out is not None:
            return _write(request, seeds, options)
        for _, case in _made(request, seeds):
            sys.stdout.buffer.write(case.case_text().encode())  # the same bytes on every platform
        sys.stdout.buffer.write(judge.ending.encode())
    except (RequestError, UnprovedError) as error:
        raise shared.UsageError(f"keyturn generate: {error}") from None
    return shared.DONE


def _made(request: Request, seeds: range) -> Iterator[tuple[int, Sketch | Drawn]]:
    return ((seed, make_case(request, Chance(seed))) for seed in seeds)


def _write(request: Request, seeds: range, options: argparse.Namespace) -> int:
    def stem(seed: int) -> str:
        return os.path.join(options.out, "-".join(filter(None, (request.judge.format, options.style, f"{seed:03}"))))

    for seed in seeds:
        refuse_taken(stem(seed), options.force)
    status = shared.DONE
    with Progress() as progress:
        for seed, case in _made(request, seeds):
            progress.bar(seed - seeds.start, options.count, f"{seed - seeds.start:,} written")
            answers = []
            for level in case.levels():
                result = solve(level, time_limit=options.time_limit)
                if result.status == "limit":
                    progress.clear()
                    shared.complain(f"{stem(seed)}.in: not written: its answer is not proved, as {result.reason}")
                    status = shared.LIMIT
                    break
                confirm(level, result.route, result.cost)
                answers.append(request.judge.answer_text(result.cost, level))
            else:
                write_case(stem(seed), case.text(), answers, options.force)
    return status


def _size(word: str) -> int | tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,18})(?:[xX\u00d7]([0-9]{1,18}))?", word.strip())
    if match is None:
        raise argparse.ArgumentTypeError(f"{word!r} is not a size such as 20x30")
    return (int(match[1]), int(match[2])) if match[2] else int(match[1])
