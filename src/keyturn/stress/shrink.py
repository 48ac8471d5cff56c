"""Making a failure small, while the level stays legal for its judge and the program fails in the same way."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice

from keyturn.generator.chance import Chance
from keyturn.generator.sketch import Sketch
from keyturn.solver.pool import cores
from keyturn.stress import edits, plan
from keyturn.stress.program import Program
from keyturn.stress.trials import Trial, trials

_FRESH_LEVELS = 250


class Shrinker:
    """`best` is a true failure at every moment. Given the time to finish, it depends only on the failure and seed."""

    def __init__(self, program: Program, failure: Trial, seed: int, seconds: float, watch: Callable[[Trial], None]):
        self.program = program
        self.best = failure
        self._chance = Chance(seed)
        self._deadline = time.monotonic() + seconds
        self._watch = watch
        self._workers = 1 if failure.fault == "time-out" else cores()  # a time-out counts only if it ran alone
        self._cleared: set[Sketch] = set()

    def run(self) -> bool:
        """Whether it finished in time."""
        self._edit()
        # Edits can get stuck on one way to fail, where a smaller level fails in another.
        if self._improve(plan.smaller_than(self.best.sketch, self._chance, _FRESH_LEVELS)):
            self._edit()
        return time.monotonic() < self._deadline

    def _edit(self) -> None:
        before = None
        while self.best is not before:
            before = self.best
            for family in (edits.cuts, edits.letters, edits.tiles, edits.crossed_cuts):
                self._sweep(family)

    def _sweep(self, family: Callable[[Sketch], Iterator[edits.Edit]]) -> None:
        """Try each edit of a family. After one that works, go on from the same place in the new level's list."""
        done = 0
        places: dict[Sketch, int] = {}

        def edited() -> Iterator[Sketch]:
            for place, edit in islice(enumerate(family(self.best.sketch)), done, None):
                sketch = edit()
                if sketch not in places:
                    places[sketch] = place
                    yield sketch

        while self._improve(edited()):
            done = places[self.best.sketch]
            places.clear()

    def _improve(self, sketches: Iterable[Sketch]) -> bool:
        """Take the first of these that is legal, lighter, and fails alike."""
        heaviest = edits.weight(self.best.sketch)
        worth_a_run = (
            sketch
            for sketch in sketches
            if sketch not in self._cleared and sketch.is_legal() and edits.weight(sketch) < heaviest
        )
        outcomes = trials(self.program, worth_a_run, self._workers, self._deadline, lambda: self._watch(self.best))
        with closing(outcomes):
            for trial in outcomes:
                if trial.fault == self.best.fault:
                    self.best = trial
                    return True
                self._cleared.add(trial.sketch)
        return False
