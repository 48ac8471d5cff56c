"""The searches that `check` and `show` make of one level."""

from collections.abc import Sequence
from functools import cached_property

from keyturn.checker.clock import Clock
from keyturn.checker.report import SoftLock, UnprovedSoftLock
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.result import Limit, Limits, Result, Watcher
from keyturn.rules.replay import confirm
from keyturn.rules.usage import used_cells
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.jobs import Outcome, solve_batch
from keyturn.solver.puzzle import Puzzle, Reach, run
from keyturn.solver.search.budget import Budget
from keyturn.support.deadline import GRACE, Deadline, OverdueError, check_deadline


class Examination:
    """Compiles a level once, and asks all its questions of that. A search that is run again keeps its best finding.

    Each takes its `share` of the time that is left. One that was never run counts as out of time.
    """

    def __init__(self, level: Level, limits: Limits, watcher: Watcher | None = None, spent: float = 0) -> None:
        level.require_meaning()
        self.level, self.limits, self.watcher = level, limits, watcher
        self.clock = Clock(limits, spent + min(level.reading_time, (limits.seconds or 0) + GRACE))
        self.expansions = 0
        self.is_compiled = False
        self.outcome = Outcome.overdue(limits._replace(seconds=limits.seconds or 0))
        self.changed: list[Position] = []  # the cells that the best route changes, in order
        self.soft_lock = SoftLock("limit", None)
        self.soft_lock_limit: Limit | None = Limit.TIME
        self.reach = Reach(b"", Limit.TIME)
        self.soft_lock_cost = 0  # of its route
        self.soft_lock_remark = ""  # on the limit, if its search met one
        self.notes: list[str] = []  # on the lines of a rules file that made the searches slow
        self._used: tuple[str | None, set[Position] | None] = None, None  # a route, and the cells that it uses

    @property
    def result(self) -> Result:
        return self.outcome.result

    @cached_property
    def puzzle(self) -> Puzzle:
        return puzzle_of(self.level)

    def solve(self, share: float = 1) -> None:
        """A route counts only once the plain rules have replayed it."""
        outcome = earlier = self.outcome
        try:
            with Deadline.for_building(self.clock.seconds_left()):
                check_deadline()
                puzzle, self.is_compiled = self.puzzle, True
            with Deadline(self.clock.seconds_left()):
                outcome = self.solved(puzzle, share).combined(earlier, puzzle)
                if outcome.result.route != earlier.result.route:
                    self.changed = confirm(self.level, outcome.result.route, outcome.result.upper_bound)
        except OverdueError:
            outcome = earlier if earlier.result.route else Outcome.overdue(self.limits, outcome.result.lower_bound)
        self.outcome = outcome

    def solved(self, puzzle: Level | Puzzle, share: float, *, explains: bool = True) -> Outcome:
        (outcome,) = solve_batch([puzzle], self.limits, self.watcher, self.clock.withheld(share), explains=explains)
        self.expansions += outcome.expansions
        self.notes += outcome.notes
        return outcome.accepted()

    def used_cells(self) -> set[Position] | None:
        """Those that the best route uses, or None if there is no route."""
        if (route := self.result.route) is not None and route != self._used[0]:
            self._used = route, used_cells(self.level, route)
        return self._used[1]

    def find_soft_lock(self, share: float = 1) -> None:
        budget = self._budget(share)
        search = None if self.result.status == "unsolvable" else self.puzzle.soft_lock_search(budget)
        route, self.soft_lock_limit = (None, None) if search is None else (run(search).route, search.stopped_by)
        self.expansions += budget.expansions
        self.notes += search.notes if search else ()
        self.soft_lock_remark = search.remark if search and self.soft_lock_limit else ""
        cost = search.cost if search and route is not None else 0
        if self.soft_lock_limit is None:
            self.soft_lock, self.soft_lock_cost = SoftLock("none" if route is None else "found", route), cost
        elif route is not None and (self.soft_lock.route is None or cost <= self.soft_lock_cost):
            self.soft_lock, self.soft_lock_cost = UnprovedSoftLock("found", route), cost

    def find_reach(self, share: float = 1, wanted: Sequence[Position] | None = None) -> None:
        budget = self._budget(share)
        self.reach = self.puzzle.reach(budget, wanted)
        self.expansions += budget.expansions

    def _budget(self, share: float) -> Budget:
        return self.puzzle.budget(self.limits.after(self.clock.withheld(share)), self.watcher)
