"""How soon `keyturn stress` catches each mistaken solution in tests/solutions, and how small the counterexample is."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from solutions import MISTAKES, build

SEED = 1


def measure(workdir: Path) -> list[tuple[str, float, int | None]]:
    """For each mistake: its name, the seconds until it was caught and shrunk, and the cells left (None if missed)."""
    workdir.mkdir(parents=True, exist_ok=True)
    return [_measure_one(format, mistake, workdir.resolve()) for format, mistake in MISTAKES]


def _measure_one(format: str, mistake: str, workdir: Path) -> tuple[str, float, int | None]:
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(Path(folder))
    for name, seconds, cells in rows:
        print(f"{name:<40}{seconds:6.1f} s  {'missed' if cells is None else f'{cells} cells'}")
    print(f"median: {statistics.median(cells for _, _, cells in rows if cells is not None):g} cells")
