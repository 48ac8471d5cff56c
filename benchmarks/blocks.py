"""Levels with blocks."""

import csv
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from statistics import median

import keyturn
from benchmarks import standins
from benchmarks.harness import SHARED, Row, agree, best_of, compiled, duration, require, solved, versus

COLLECTIONS = SHARED / "cases/sokoban"


def _collection(name: str) -> list[tuple[str, str]]:
    """The text of each level, and its answer where that is known."""
    with (COLLECTIONS / "expected.tsv").open() as file:
        answers = [row["moves"] for row in csv.DictReader(file, delimiter="\t") if row["file"] == name]
    paragraphs = (paragraph.split("\n") for paragraph in (COLLECTIONS / name).read_text().split("\n\n"))
    boards = ([row for row in rows if row.lstrip().startswith("#")] for rows in paragraphs)
    return list(zip(("\n".join(rows) + "\n" for rows in boards if rows), answers, strict=True))


def _baseline(texts: list[str]) -> list[tuple[int, float]]:
    boards = (text.replace(" ", "-").split() for text in texts)
    given = "".join(f"{len(rows)} {len(rows[0])}\n" + "\n".join(rows) + "\n" for rows in boards)
    lines = subprocess.run([compiled("pushes")], input=given, text=True, capture_output=True, check=True).stdout
    return [(int(answer), float(microseconds) / 1e6) for answer, microseconds in map(str.split, lines.splitlines())]


def boxoban() -> Iterator[Row]:
    what = "Boxoban: 200 hard levels"
    if not COLLECTIONS.exists():
        yield Row(what, "skipped: the levels are not in ../shared")
        return
    texts = [text for text, _ in _collection("boxoban-hard.txt")]
    theirs = [min(runs, key=lambda run: run[1]) for runs in zip(*(_baseline(texts) for _ in range(3)), strict=True)]
    ours = [solved(text, 3) for text in texts]
    for (result, _), (answer, _) in zip(ours, theirs, strict=True):
        agree(result, answer)
    yield versus(what, sum(seconds for _, seconds in ours), sum(seconds for _, seconds in theirs), 5)


def microban() -> Iterator[Row]:
    what = "Microban, 2 s each"
    if not COLLECTIONS.exists():
        yield Row(what, "skipped: the levels are not in ../shared")
        return
    runs = [(solved(text, 1, time_limit=2)[0], answer) for text, answer in _collection("microban.txt")]
    for result, answer in runs:
        if answer.isdecimal():
            require(
                result.lower_bound <= int(answer) <= (result.upper_bound or int(answer)), "a Microban bound is wrong"
            )
    proved, routes = (
        sum(result.status == "optimal" for result, _ in runs),
        sum(bool(result.route) for result, _ in runs),
    )
    yield Row(what, f"{proved} of {len(runs)} proved, {routes} with a route", "148", proved >= 148)


def dungeon() -> Iterator[Row]:
    report, seconds = best_of(3, lambda: keyturn.check(keyturn.loads(standins.BLOCK_DUNGEON)))
    require(report.status == "optimal" and report.is_complete, "the block dungeon's check is not complete")
    what = "check: 20x20 with 3 blocks, 2 held plates, a hole, 4 keys and 4 spending doors"
    yield Row(what, duration(seconds), "1 s", seconds < 1)
    levels = (keyturn.loads(standins.block_dungeon(seed)) for seed in count())
    longer = islice((level for level in levels if (keyturn.solve(level, memory_limit=16).upper_bound or 0) >= 30), 20)
    runs = [best_of(1, partial(keyturn.check, level, time_limit=1)) for level in longer]
    complete, middle = sum(report.limit is None for report, _ in runs), median(seconds for _, seconds in runs)
    measured = f"{complete} complete, the median in {duration(middle)}"
    yield Row("check: 20 such dungeons drawn at random, 1 s each", measured, "19", complete >= 19)
