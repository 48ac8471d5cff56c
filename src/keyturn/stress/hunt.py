"""The search for a first failure."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from keyturn.generator.chance import Chance
from keyturn.generator.judges import Judge
from keyturn.generator.sketch import Sketch
from keyturn.solver.pool import cores
from keyturn.stress import plan
from keyturn.stress.program import Program, refuse_failed_launch
from keyturn.stress.trials import Trial, trials


class Hunt:
    """It finds the first level of the plan that fails, however many cores there are and whichever run ends first."""

    def __init__(self, program: Program, judge: Judge, seed: int) -> None:
        self.program = program
        self.passed: Counter[str] = Counter()  # by style
        self._plan = plan.rounds(judge, Chance(seed))
        self._undecided: deque[tuple[str, Sketch]] = deque()

    def run(self, seconds: float, watch: Callable[["Hunt"], None]) -> Trial | None:
        deadline, tick = time.monotonic() + seconds, partial(watch, self)
        while suspect := self._next_suspect(deadline, tick):
            if suspect.fault == "time-out":  # the other runs may have slowed it, so it gets the machine to itself
                [suspect] = trials(self.program, [suspect.sketch], 1, math.inf, tick)
            if suspect.fault == "crash" and not self.passed:
                refuse_failed_launch(suspect.run)
            if suspect.fault:
                return suspect
            self._note_pass()
        return None

    def _next_suspect(self, deadline: float, tick: Callable[[], None]) -> Trial | None:
        with closing(trials(self.program, self._sketches(), cores(), deadline, tick)) as outcomes:
            for trial in outcomes:
                if trial.fault:
                    return trial
                self._note_pass()
        return None

    def _sketches(self) -> Iterator[Sketch]:
        """First those whose runs were broken off."""
        yield from [sketch for _, sketch in self._undecided]
        for style, sketch in self._plan:
            self._undecided.append((style, sketch))
            yield sketch

    def _note_pass(self) -> None:
        style, _ = self._undecided.popleft()
        self.passed[style] += 1
