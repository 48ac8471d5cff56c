"""Speed against the baselines."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from statistics import geometric_mean

import keyturn
from benchmarks import families, standins
from benchmarks.harness import (
    BUILD,
    COMMAND,
    HERE,
    SHARED,
    Row,
    agree,
    best_of,
    duration,
    require,
    solved,
    textbook,
    tier,
    totals,
    versus,
)
from keyturn.solver.pool import cores

Times = tuple[float, float]  # ours, and the baseline's


def _race(puzzle: str, text: str, repeats: int) -> Times:
    answer, theirs = textbook(puzzle, text, repeats)
    result, ours = solved(text, repeats)
    agree(result, answer)
    return ours, theirs


def best_by_level(one_pass: Callable[[], list[Times]]) -> list[Times]:
    """Each side's best for each level over twelve passes, so that a busy moment on the machine decides nothing."""
    passes = [one_pass() for _ in range(12)]
    return [(min(ours for ours, _ in runs), min(theirs for _, theirs in runs)) for runs in zip(*passes, strict=True)]


def _races(puzzle: str, texts: list[str]) -> list[Times]:
    return best_by_level(lambda: [_race(puzzle, text, 8) for text in texts])


def keys_judge() -> Iterator[Row]:
    cases, ratios = tier("keys-judge"), []
    for family in dict.fromkeys(case.family for case in cases):
        ours, theirs = totals(_races("keys", [case.text for case in cases if case.family == family]))
        ratios.append(theirs / ours)
        yield versus(f"keys-judge: ten `{family}` levels", ours, theirs, 15)
    yield Row("keys-judge: geometric mean", f"{geometric_mean(ratios):.1f}x", "50x", geometric_mean(ratios) >= 50)
    # A set with many unsolvable levels is the slowest, since the textbook search ends early on those.
    races = _races("keys", [families.level("maze", 50, seed) for seed in range(11, 61)])
    ours, theirs = max(
        (totals(races[first : first + 10]) for first in range(0, 50, 10)), key=lambda two: two[0] / two[1]
    )
    yield versus("keys-judge: `maze` on other seeds, the worst of five tens", ours, theirs, 19)


def rooms_judge() -> Iterator[Row]:
    texts = [path.read_text() for path in sorted(SHARED.glob("cases/boj1473/*.in"))]
    name = "boj1473" if texts else "boj1473 (generated)"
    races = _races("rooms", texts or standins.judge_rooms())
    rows = [
        versus(f"{name}: all {len(races)} cases", *totals(races), 19),
        versus(f"{name}: slowest against slowest", *map(max, zip(*races, strict=True)), 200),
    ]
    yield from (row if texts else row._replace(target="", met=None) for row in rows)  # they are for the judge's cases


def start_up() -> Iterator[Row]:
    """As after an install, which compiles the package to bytecode."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(BUILD / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    level = (HERE.parent / "examples" / "vault.in").read_bytes()

    def once(command: list[str]) -> float:
        return best_of(
            1, lambda: subprocess.run(command, input=level, capture_output=True, check=True, env=environment)
        )[1]

    pairs = [(once([*COMMAND, "solve"]), once([sys.executable, "-c", "pass"])) for _ in range(30)]
    ours, bare = map(min, zip(*pairs, strict=True))
    measured = f"{ours / bare:.1f} times ({duration(ours)} against {duration(bare)})"
    yield Row("the whole command, against `python -c pass`", measured, "at most 2 times", ours / bare <= 2)


def keys_big() -> Iterator[Row]:
    yield versus(
        "keys-big: four levels of 1000x1000", *totals(_race("keys", case.text, 2) for case in tier("keys-big")), 80
    )


def many() -> Iterator[Row]:
    levels = [keyturn.loads(case.text) for case in tier("keys-judge")] * 100
    runs = [
        (best_of(1, lambda: list(keyturn.solve_many(levels))), best_of(1, lambda: list(map(keyturn.solve, levels))))
        for _ in range(20)
    ]
    require(all(together[0] == alone[0] for together, alone in runs), "solve_many differs from solve")
    together, alone = (min(seconds for _, seconds in side) for side in zip(*runs, strict=True))
    yield versus(f"`solve_many` on {cores()} cores: keys-judge 100 times over", together, alone, 1.7)
