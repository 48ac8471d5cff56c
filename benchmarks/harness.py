"""What the measurements share: the suite's levels, the baselines, timing, and the table's rows."""

import csv
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import keyturn
from benchmarks import families

HERE = Path(__file__).parent
SHARED = HERE.parent.parent / "shared"  # other people's levels; without them, generated ones stand in
BUILD = HERE.parent / "build" / "benchmarks"
COMMAND = [str(Path(sys.executable).with_name("keyturn"))]

Answer = TypeVar("Answer")


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None
    speed_up: float = 0  # for the chart


class Case(NamedTuple):
    family: str
    text: str
    lower: int | None
    upper: int | None


def tier(name: str) -> list[Case]:
    with (HERE / "suite.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["tier"] == name]
    return [
        Case(
            row["family"],
            families.level(row["family"], int(row["size"]), int(row["seed"]), int(row["keys"])),
            int(row["lower"]) if row["lower"] else None,
            int(row["upper"]) if row["upper"] else None,
        )
        for row in rows
    ]


@cache
def compiled(name: str) -> Path:
    BUILD.mkdir(parents=True, exist_ok=True)
    compiler = os.environ.get("CXX", "c++")
    subprocess.run([compiler, "-std=c++17", "-O2", "-o", BUILD / name, HERE / f"{name}.cpp"], check=True)
    return BUILD / name


def find_chromium() -> str | None:
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None)


def _baseline(name: str, words: list[str], text: str) -> list[str]:
    return subprocess.run(
        [compiled(name), *words], input=text, text=True, capture_output=True, check=True
    ).stdout.split()


def textbook(puzzle: str, text: str, repeats: int) -> tuple[int, float]:
    """The answer and the best time, which leaves out starting the program and reading the level."""
    answer, microseconds = _baseline("textbook", [puzzle, str(repeats)], text)
    return int(answer), float(microseconds) / 1e6


def landmark(text: str, repeats: int) -> tuple[int, float]:
    rows = text.split()
    words = _baseline("landmark", ["all"], f"{len(rows)} {len(rows[0])}\n{text}\n" * repeats)
    return int(words[0]), min(float(word.removeprefix("ms=")) for word in words[2::3]) / 1e3


def best_of(repeats: int, work: Callable[[], Answer]) -> tuple[Answer, float]:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return answer, min(times)


def solved(
    text: str, repeats: int, *, split_start: bool = False, time_limit: float | None = None
) -> tuple[keyturn.Result, float]:
    """Times `solve(loads(text))`, and then replays the route."""
    result, seconds = best_of(
        repeats, lambda: keyturn.solve(keyturn.loads(text, split_start=split_start), time_limit=time_limit)
    )
    if result.route is not None:
        verdict = keyturn.verify(keyturn.loads(text, split_start=split_start), result.route)
        require(verdict.ok and verdict.moves == result.upper_bound, f"a route fails: {verdict.reason}")
    return result, seconds


def require(holds: bool, fault: str) -> None:
    """A wrong answer ends the benchmark: its times would mean nothing."""
    if not holds:
        sys.exit(f"benchmark stopped: {fault}")


def agree(result: keyturn.Result, answer: int) -> None:
    ours = -1 if result.status == "unsolvable" else result.moves
    require(ours == answer, f"keyturn says {ours}, and the baseline {answer}")


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}" if seconds / size < 999.5 else f"{seconds:.3g} s"
    return f"{seconds * 1e6:.0f} us"


def versus(what: str, ours: float, theirs: float, target: float) -> Row:
    measured = f"{theirs / ours:.1f}x ({duration(ours)} against {duration(theirs)})"
    return Row(what, measured, f"{target:g}x", theirs / ours >= target, theirs / ours)


def totals(pairs: Iterable[tuple[float, float]]) -> tuple[float, float]:
    ours, theirs = zip(*pairs, strict=True)
    return sum(ours), sum(theirs)
