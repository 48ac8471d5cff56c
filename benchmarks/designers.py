"""`keyturn check`, as a designer runs it."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import count, islice

import keyturn
from benchmarks import standins
from benchmarks.harness import COMMAND, HERE, SHARED, Row, best_of, duration, require

LIMIT = 20


def _checked(text: str, repeats: int) -> tuple[keyturn.Report, float]:
    return best_of(repeats, lambda: keyturn.check(keyturn.loads(text), time_limit=LIMIT))


def _solvable(keys: int, doors: int, fair: bool, how_many: int) -> list[str]:
    texts = map(partial(standins.dungeon, keys=keys, doors=doors, fair=fair), count(1))
    return list(islice((text for text in texts if keyturn.solve(keyturn.loads(text)).status == "optimal"), how_many))


def count_states(level: keyturn.Level) -> int:
    """The (cell, keys taken, doors opened) states of a dungeon, counted a flood at a time."""
    cells = {(row, column) for row in range(level.height) for column in range(level.width)}
    keys, doors = set(level.find(lambda tile: tile.type == "key")), set(level.find(lambda tile: tile.type == "door"))
    floor = {cell for cell in cells if level.tile(cell).type != "wall"}
    total, seen = 0, {frozenset[tuple[int, int]]()}
    waiting = list(seen)
    while waiting:
        done = waiting.pop()
        reached, flood = {level.starts[0]}, [level.starts[0]]
        while flood:
            row, column = flood.pop()
            for cell in (
                floor.intersection([(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)])
                - reached
            ):
                if cell in done or not (cell in keys or cell in doors):
                    reached.add(cell)
                    flood += [] if level.tile(cell).is_exit else [cell]
                elif (cell in keys or len(done & keys) > len(done & doors)) and done | {cell} not in seen:
                    seen.add(done | {cell})
                    waiting.append(done | {cell})
        total += len(reached)
    return total


def dungeons() -> Iterator[Row]:
    texts = _solvable(10, 9, True, 3) + _solvable(10, 9, False, 3)
    runs = [(*_checked(text, 3), count_states(keyturn.loads(text))) for text in texts]
    require(all(report.is_complete for report, _, _ in runs), "a dungeon's check met its limit")
    slowest, states = max((seconds, states) for _, seconds, states in runs if states > 1e6)
    measured = f"{duration(slowest)} ({states / 1e6:.1f} million states)"
    yield Row("check: 64x64, 10 keys, 9 spending doors, at worst", measured, "0.3 s", slowest < 0.3)
    for size in (15, 20, 25):
        reports = [_checked(text, 1) for fair in (True, False) for text in _solvable(size, size, fair, 3)]
        times = sorted(seconds for _, seconds in reports)
        complete = sum(report.is_complete for report, _ in reports)
        measured = f"{duration(times[0])} to {duration(times[-1])}; {complete} of {len(reports)} complete"
        yield Row(f"check: {size} keys, {size} spending doors", measured, "1 s", times[-1] < 1)


def editor() -> Iterator[Row]:
    project = SHARED / "editors/bevy-jam-5/tile-based-game.ldtk"
    if not project.exists():
        yield Row("check: bevy-jam-5, the whole command", "skipped: the project is not in ../shared")
        return
    command = [
        *COMMAND,
        "check",
        str(project),
        "--mapping",
        str(HERE.parent / "tests/formats/editors/mappings/bevy-jam-5.toml"),
    ]
    report = json.loads(subprocess.run([*command, "--json"], capture_output=True, check=True).stdout.splitlines()[0])
    require(report["moves"] == 397 and report["ok"], "bevy-jam-5 is not 397 moves without a soft-lock")
    _, seconds = best_of(3, lambda: subprocess.run(command, capture_output=True, check=True))
    yield Row("check: bevy-jam-5, the whole command", duration(seconds), "1 s", seconds < 1)
    level = next(keyturn.load_all(project, mapping=command[-1]))
    _, seconds = best_of(20, lambda: keyturn.check(level))
    yield Row("check: bevy-jam-5, in process", duration(seconds), "8 ms", seconds < 0.008)
