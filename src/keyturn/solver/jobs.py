"""One level's way through a kernel: what is done before its search, and what is made of the search afterwards."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple

from keyturn.model.level import Level
from keyturn.model.moves import cost_of
from keyturn.model.result import Limit, Limits, Result, Watcher
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.puzzle import Flood, LinearPuzzle, Puzzle
from keyturn.solver.search.budget import Search, run_all
from keyturn.support.deadline import Deadline, OverdueError, check_deadline
from keyturn.support.errors import LevelError

_ALREADY_WON = Result("optimal", 0, "", 0, 0, None, 0)
_new_result = partial(tuple.__new__, Result)  # in half the time of `Result(...)`
_QUICK_FLOOD = 2_000_000  # cells that can be flooded after the time is up without overrunning it much


class Outcome(NamedTuple):
    """A result, and what the search for it met and spent."""

    result: Result
    stopped_by: Limit | None = None  # set exactly if the status is "limit"
    expansions: int = 0
    refusal: LevelError | None = None  # bad input that only showed in play; the result then means nothing
    seconds_left: float | None = None  # of the time limit
    notes: tuple[str, ...] = ()  # on the lines of a rules file that made the search slow

    @classmethod
    def overdue(cls, limits: Limits, lower_bound: int | None = 0, expansions: int = 0) -> "Outcome":
        """The time ran out before the search, or before its route was replayed."""
        result = Result("limit", None, None, lower_bound, None, limits.describe(Limit.TIME))
        return cls(result, Limit.TIME, expansions, None, 0)

    def accepted(self) -> "Outcome":
        if self.refusal is not None:
            raise self.refusal
        return self

    def combined(self, earlier: "Outcome", puzzle: Level | Puzzle) -> "Outcome":
        """This outcome, with what an earlier search of the same puzzle found before its limit."""
        result, spent = self.result, self.expansions + earlier.expansions
        if self.stopped_by is None:
            return self._replace(expansions=spent)
        best = min(result, earlier.result, key=lambda each: (each.upper_bound is None, each.upper_bound or 0))
        lower = max(result.lower_bound or 0, earlier.result.lower_bound or 0)
        if lower == best.upper_bound:
            puzzle = puzzle_of(puzzle) if isinstance(puzzle, Level) else puzzle
            return self._replace(result=_optimal(puzzle, best.route or "", lower), stopped_by=None, expansions=spent)
        return self._replace(result=best._replace(lower_bound=lower, reason=result.reason), expansions=spent)


_new_outcome = partial(tuple.__new__, Outcome)


def solve_batch(
    levels: Sequence[Level | Puzzle],
    limits: Limits,
    watcher: Watcher | None = None,
    spent: float = 0,
    after: str | None = None,
    *,
    explains: bool = True,
) -> list[Outcome]:
    """Solve levels in turn, each within the limits, of whose time `spent` seconds are already gone.

    Without `explains`, an unsolvable level gets no reason, which can take longer than its search.
    """
    try:
        jobs = [Job(level, limits, after, watcher, spent) for level in levels]
        run_all([job.search for job in jobs if job.search is not None])
    except LevelError as error:
        if len(levels) == 1:
            return [Outcome(_ALREADY_WON, refusal=error)]
        # One at a time, to learn which it was.
        return [solve_batch([level], limits, watcher, spent, after, explains=explains)[0] for level in levels]
    return [job.outcome(explains) for job in jobs]


class Job:
    """Run its `search`, if it has one, and then ask for its result."""

    search: Search | None = None
    flood: Flood | None = None  # in case the search finds nothing better in time
    has_no_route = False  # as that flood showed
    is_midgame = False
    is_overdue = False  # before the search could start

    def __init__(
        self, level: Level | Puzzle, limits: Limits, after: str | None, watcher: Watcher | None = None, spent: float = 0
    ) -> None:
        self.limits = self.left = limits
        if limits.seconds is None and not after:  # on a tiny level, the general case takes longer than the search
            self.puzzle = puzzle = puzzle_of(level) if isinstance(level, Level) else level
            self.search = puzzle.search(puzzle.budget(limits, watcher))
            return
        if limits.seconds is None:
            self._prepare(level, after, watcher, None)
            return
        spent += level.reading_time if isinstance(level, Level) else 0
        try:
            with Deadline.for_building(limits.seconds - spent):
                check_deadline()
                self._prepare(level, after, watcher, monotonic() - spent)
        except OverdueError:
            self.is_overdue = True

    def _prepare(self, level: Level | Puzzle, after: str | None, watcher: Watcher | None, start: float | None) -> None:
        self.puzzle = puzzle_of(level) if isinstance(level, Level) else level
        if after and not self._play(after):
            return
        puzzle = self.puzzle
        if start is not None:
            if len(puzzle.level.cells) > _QUICK_FLOOD and isinstance(puzzle, LinearPuzzle):
                self.flood = puzzle.flood()
                self.has_no_route = self.flood is None
            self.left = self.limits.after(monotonic() - start)
        search = puzzle.search(puzzle.budget(self.left, watcher))
        if search is None:
            self.has_no_route = False
        elif not self.has_no_route:
            self.search = search

    def _play(self, route: str) -> bool:
        """Start from where a route ends. Returns False if it wins."""
        from keyturn.rules.protocol import IllegalMoveError
        from keyturn.rules.replay import Replay, rules_of

        replay = Replay(rules_of(self.puzzle.level), route)
        try:
            replay.to_the_end()
        except IllegalMoveError as error:
            raise LevelError(f"the route to play first cannot be played: {error}", self.puzzle.level.name) from None
        if not replay.is_won:
            self.puzzle, self.is_midgame = self.puzzle.after(replay), replay.moves > 0
        return not replay.is_won

    def outcome(self, explains: bool) -> Outcome:
        if self.is_overdue:
            return Outcome.overdue(self.limits)
        result, search, left = self.result(explains), self.search, self.left.seconds
        if search is None:
            return Outcome(result, seconds_left=left)
        stopped_by = search.stopped_by if result.status == "limit" else None
        left = left and max(left - search.seconds, 0)
        return _new_outcome((result, stopped_by, search.budget.expansions, None, left, search.notes))

    def result(self, explains: bool = True) -> Result:
        if (search := self.search) is None:
            if self.is_overdue:
                return Outcome.overdue(self.limits).result
            return self._unsolvable(explains) if self.has_no_route else _ALREADY_WON
        if search.stopped_by is not None:
            return self._at_limit(search, search.stopped_by) or self._unsolvable(explains)
        if (route := search.route) is None:
            return self._unsolvable(explains)
        cost = search.cost
        return _new_result(("optimal", self.puzzle.count_moves(route, cost), route, cost, cost, None, cost))

    def _at_limit(self, search: Search, limit: Limit) -> Result | None:
        """None if a flood shows that there is no route."""
        route, flood = search.route, self.flood
        lower, upper = max(search.budget.lower, self.puzzle.least_cost), None if route is None else search.cost
        if route is None and flood is None and isinstance(self.puzzle, LinearPuzzle):
            with suppress(MemoryError):  # the machine's own memory, this time
                if (flood := self.puzzle.flood()) is None:
                    return None
        if flood is not None:
            lower, cost = max(lower, flood.lower_bound), cost_of(flood.route)
            if upper is None or cost <= upper:
                route, upper = flood.route, cost
        if route is not None and lower == upper:
            return _optimal(self.puzzle, route, lower)
        return Result("limit", None, route, lower, upper, self.limits.describe(limit) + search.remark)

    def _unsolvable(self, explains: bool) -> Result:
        reason, search = None, self.search
        if explains:
            left = self.left if search is None else self.left.after(search.seconds)
            reason = "the game is lost: " * self.is_midgame + self.puzzle.why_unsolvable(search, left)
        return _new_result(("unsolvable", None, None, None, None, reason, None))


def _optimal(puzzle: Puzzle, route: str, cost: int) -> Result:
    return Result("optimal", puzzle.count_moves(route, cost), route, cost, cost, None, cost)
