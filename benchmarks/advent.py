"""Advent of Code 2019, day 18: both parts, against a baseline and against the fastest public program."""

import subprocess
from collections.abc import Iterator
from statistics import geometric_mean

from benchmarks import standins
from benchmarks.harness import BUILD, SHARED, Row, agree, landmark, solved, versus
from benchmarks.speed import Times, best_by_level

PEER = BUILD / "advent2019-fast" / "day18"  # see the method
REPEATS = 8


def _both_parts(text: str, first_answer: int, second_answer: int | None) -> float:
    (first, one), (second, two) = solved(text, REPEATS), solved(text, REPEATS, split_start=True)
    agree(first, first_answer)
    if second_answer is not None:
        agree(second, second_answer)
    return one + two


def _against_landmark(text: str, second_answer: int | None) -> Times:
    answer, theirs = landmark(text, REPEATS)
    return _both_parts(text, answer, second_answer), theirs


def _against_peer(text: str) -> Times:
    done = subprocess.run([PEER, str(REPEATS)], input=text, text=True, capture_output=True, check=True)
    first, second, microseconds = done.stdout.split()
    return _both_parts(text, int(first), int(second)), float(microseconds) / 1e6


def _means(times: list[Times]) -> Times:
    ours, theirs = map(geometric_mean, zip(*times, strict=True))
    return ours, theirs


def advent() -> Iterator[Row]:
    paths = sorted(SHARED.glob("cases/collect/aoc_real_*.in"))
    answers = SHARED / "cases/collect-split"
    cases = [(path.read_text(), int((answers / f"{path.stem}.out").read_text())) for path in paths]
    stand_ins = [(standins.vault(seed), None) for seed in range(5)]
    times = best_by_level(lambda: [_against_landmark(*case) for case in cases or stand_ins])
    name = "Advent of Code" if paths else "Advent of Code's layout (generated)"
    yield versus(f"{name}: both parts, against part 1", *_means(times), 63)

    texts = [path.read_text() for path in (*paths, *sorted(BUILD.glob("advent-inputs/*")))]
    if not (texts and PEER.exists()):
        yield Row("Advent of Code, against advent2019-fast", "skipped: see the method")
        return
    times = best_by_level(lambda: [_against_peer(text) for text in texts])
    yield versus(f"Advent of Code: {len(texts)} inputs, against advent2019-fast", *_means(times), 2)
    closest = max(times, key=lambda two: two[0] / two[1])
    yield versus("Advent of Code: the worst input, against advent2019-fast", *closest, 1)
