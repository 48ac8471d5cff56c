"""How soon `keyturn stress` catches each mistaken solution in tests/solutions, and how small the counterexample is."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import BUILD, Row, duration
from tests.solutions import MISTAKES, build

SEED = 1


def mistakes() -> Iterator[Row]:
    workdir = BUILD / "solutions"
    workdir.mkdir(parents=True, exist_ok=True)
    hunts = [_measure_one(format, mistake, workdir) for format, mistake in MISTAKES]
    sizes = [cells for _, _, cells in hunts if cells is not None]
    slowest, name = max((seconds, name) for name, seconds, _ in hunts)
    measured = f"{len(sizes)} caught and shrunk, the slowest in {duration(slowest)} ({name})"
    yield Row(
        f"stress: {len(hunts)} mistaken solutions", measured, "all, in 10 s", len(sizes) == len(hunts) and slowest <= 10
    )
    median = statistics.median(sizes)
    yield Row("stress: the median counterexample", f"{median:g} cells", "16 cells", median <= 16)


def _measure_one(format: str, mistake: str, workdir: Path) -> tuple[str, float, int | None]:
    """Its name, the seconds until it was caught and shrunk, and the cells left, or None if it was missed."""
    name = f"{format}: {mistake.lower().replace('_', ' ')}"
    program = build(format, mistake, workdir)
    out = workdir / f"{program.name}-found"
    command = [sys.executable, "-m", "keyturn", "stress", format, "--seed", str(SEED), "--force", "--out", str(out)]
    started = time.perf_counter()
    done = subprocess.run([*command, "--", str(program)], capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode == 0:
        return name, seconds, None
    if done.returncode != 1 or done.stderr:
        raise RuntimeError(f"{name}: keyturn stress ended with status {done.returncode}: {done.stderr}")
    height, width = map(int, (out / "counterexample.in").read_text().split()[:2])
    return name, seconds, height * width
