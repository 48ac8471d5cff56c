"""What is proved in two seconds, at sizes where the textbook search cannot start."""

from collections.abc import Iterator
from itertools import count, islice
from statistics import median

import keyturn
from benchmarks import families
from benchmarks.harness import SHARED, Case, Row, duration, require, solved, tier
from benchmarks.snakes import snake
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.puzzle import LinearPuzzle

LIMIT = 2.0
OTHER_SEEDS = 10_000  # and up; none of them is in the suite


def _tally(what: str, cases: list[Case], target: int, most_gap: float = 0.1) -> Row:
    slowest, gaps = 0.0, []
    for case in cases:
        result, seconds = solved(case.text, 1, time_limit=LIMIT)
        lower, upper = result.lower_bound or 0, result.upper_bound or 0
        require(0 < lower <= upper, f"{what}: no route, or crossed bounds")
        require(
            lower <= (case.upper or lower) and upper >= (case.lower or upper), f"{what}: bounds contradict the suite's"
        )
        if result.status == "optimal":
            slowest = max(slowest, seconds)
        else:
            gaps.append(upper / lower - 1)
    proved, widest = len(cases) - len(gaps), max(gaps, default=0)
    measured = f"{proved} of {len(cases)} proved" + (f", the slowest in {duration(slowest)}" if proved else "")
    measured += f"; widest gap {widest:.1%}" if gaps else ""
    wanted = f"{target}; gaps of {most_gap:.0%}" if target < len(cases) else "all"
    return Row(what, measured, wanted, proved >= target and widest <= most_gap)


def _slowest(what: str, texts: list[str], target: float) -> Row:
    runs = [solved(text, 1, time_limit=10 * target) for text in texts]
    times, proved = [seconds for _, seconds in runs], sum(result.status != "limit" for result, _ in runs)
    measured = f"{proved} of {len(runs)} proved; median {duration(median(times))}, slowest {duration(max(times))}"
    return Row(what, measured, f"all, in {duration(target)} each", proved == len(runs) and max(times) <= target)


def _other_seeds(cases: list[Case], keys: int) -> list[Case]:
    """As many solvable levels of each family and size, from other seeds."""

    def is_solvable(text: str) -> bool:
        puzzle = puzzle_of(keyturn.loads(text))
        return isinstance(puzzle, LinearPuzzle) and puzzle.flood() is not None

    others = []
    for family in dict.fromkeys(case.family for case in cases):
        like = [case for case in cases if case.family == family]
        texts = (families.level(family, int(like[0].text.split()[0]), seed, keys) for seed in count(OTHER_SEEDS))
        others += [Case(family, text, None, None) for text in islice(filter(is_solvable, texts), len(like))]
    return others


def keys_26() -> Iterator[Row]:
    cases = tier("keys-26")
    yield _tally("keys-26", cases, 12)
    yield _tally("keys-26, other seeds", _other_seeds(cases, 26), 12)
    yield _slowest("`maze` 81x81 with 26 keys", [families.level("maze", 81, seed, 26) for seed in range(200, 400)], 0.5)


def rooms() -> Iterator[Row]:
    found = [path.read_text() for path in SHARED.glob("faults/levels/rooms-snake.in")]
    yield _slowest("winding rooms with few turnable lines", found + [snake(seed) for seed in range(20)], 0.2)
    for size, target, gap in ((16, 20, 0), (30, 19, 0.08), (50, 17, 0.08), (100, 18, 0.1)):
        cases = tier(f"rooms-{size}")
        yield _tally(f"rooms-{size}", cases, target, gap)
        yield _tally(f"rooms-{size}, other seeds", _other_seeds(cases, 0), target, gap)
    for case in tier("rooms-1000"):
        result, seconds = solved(case.text, 1, time_limit=LIMIT)
        measured = f"between {result.lower_bound} and {result.upper_bound} after {duration(seconds)}"
        yield Row(
            f"rooms-1000 `{case.family}`",
            measured,
            "a route and bounds",
            result.route is not None and seconds <= LIMIT + 0.2,
        )
