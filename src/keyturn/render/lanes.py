"""Where a route's line runs, so that passes over the same ground stay apart.

Each straight run keeps to its right, in the innermost lane that is free along all of it. A run that has its ground to
itself takes the middle.
"""

from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple

from keyturn.level import Position
from keyturn.render.legs import Step
from keyturn.rules import STEPS

Shift = tuple[float, float]  # right and down from a cell's centre, in cells

_WIDEST_LANE = 0.24
_ROAD = 0.4  # from the middle to the outermost lane's edge


class Lanes(NamedTuple):
    shifts: list[tuple[Shift, Shift]]  # for each step: at the cell that it leaves, and at the one that it enters
    stroke: float  # the width of a line that leaves a gap between lanes, in cells


def lanes_of(steps: list[Step]) -> Lanes:
    runs = _runs(steps)
    lanes = _choose_lanes(steps, runs)
    width = min(_WIDEST_LANE, _ROAD / (max(lanes, default=0) + 0.5))
    shifts: list[tuple[Shift, Shift]] = [((0, 0), (0, 0))] * len(steps)
    for number, (run, lane) in enumerate(zip(runs, lanes, strict=True)):
        down, right = STEPS[steps[run[0]].letter]
        aside = (-down * lane * width, right * lane * width)
        for index in run:
            shifts[index] = (aside, aside)
        if number and _is_corner(steps[last := runs[number - 1][-1]], steps[run[0]]):
            before = shifts[last][1]
            corner = (before[0] + aside[0], before[1] + aside[1])
            shifts[last], shifts[run[0]] = (shifts[last][0], corner), (corner, aside)
    return Lanes(shifts, max(min(width * 0.55, 0.11), 0.01))


def _runs(steps: list[Step]) -> list[list[int]]:
    """The numbers of the steps in each straight run. Turning and pressing do not break one."""
    walked = (index for index, step in enumerate(steps) if step.letter in STEPS)
    return [list(run) for _, run in groupby(walked, lambda index: (steps[index].walker, steps[index].letter))]


def _choose_lanes(steps: list[Step], runs: list[list[int]]) -> list[float]:
    passes = Counter((step.origin, step.entered) for step in steps)
    next_free: defaultdict[tuple[Position, Position], int] = defaultdict(int)
    lanes = []
    for run in runs:
        edges = [(steps[index].origin, steps[index].entered) for index in run]
        if all(passes[edge] == 1 and edge[::-1] not in passes for edge in edges):
            lanes.append(0.0)
            continue
        lane = max(next_free[edge] for edge in edges)
        next_free.update(dict.fromkeys(edges, lane + 1))
        lanes.append(lane + 0.5)
    return lanes


def _is_corner(before: Step, after: Step) -> bool:
    joined = before.walker == after.walker and before.entered == after.origin
    return joined and (before.letter in "UD") != (after.letter in "UD")
