"""One level's whole check: its searches in order, and the report that they make."""

from collections.abc import Iterator

from keyturn.checker.as_written import faults_as_written
from keyturn.checker.bypasses import BypassSearch
from keyturn.checker.clock import FIRST_SHARE, Parts
from keyturn.checker.comparison import SolutionComparing
from keyturn.checker.examination import Examination
from keyturn.checker.key_worths import SECONDS_TO_LIST_A_KEY, KeyWeighing
from keyturn.checker.report import Report
from keyturn.checker.wording import bypass_faults, describe_par, describe_soft_lock, losing_move
from keyturn.model.result import Limit
from keyturn.rules.replay import Verdict, verify
from keyturn.support.deadline import Deadline, OverdueError, check_deadline


class Judgement:
    """Making one runs the searches. `solution` is a route that must win, in place of the level's own."""

    def __init__(self, examination: Examination, solution: str | None = None) -> None:
        self.examination = examination
        self.weighing = KeyWeighing(examination)
        self.bypassing = BypassSearch(examination)
        self.solution: Verdict | None = None
        self.comparing: SolutionComparing | None = None  # of a solution that wins
        self.loss = ""  # the soft-lock's last move, in words
        clock = examination.clock
        clock.reserved = min(len(self.weighing.keys) * SECONDS_TO_LIST_A_KEY, (clock.limits.seconds or 0) / 2)
        examination.solve(FIRST_SHARE)
        try:
            with Deadline(clock.seconds_left()):
                self._search(examination.level.settings.solution if solution is None else solution)
                limits = [limit for _, limit in self._parts()]
        except OverdueError:
            limits = [Limit.TIME, examination.soft_lock_limit, examination.reach.stopped_by]
            limits += [each.stopped_by for each in (examination.outcome, *self.weighing.without.values())]
            limits += [each.stopped_by for each in self.bypassing.without.values()]
        self.limits_met = {limit for limit in limits if limit is not None}

    def _search(self, solution: str | None) -> None:
        check_deadline()
        if solution is not None:
            self.solution = verify(self.examination.level, solution)
            self.comparing = SolutionComparing(self.examination, solution, self.solution) if self.solution else None
        if not self.examination.is_compiled:
            raise OverdueError
        clock = self.examination.clock
        clock.run(self._parts()[1:], is_first_try=True)  # `solve` has had its first try
        clock.run(self._parts(), is_first_try=False)
        clock.run(self._parts(), is_first_try=False)  # a better route may have left other keys in doubt

    def _parts(self) -> Parts:
        examination = self.examination
        if self.comparing is not None:
            self.comparing.update()
        return [
            (examination.solve, examination.outcome.stopped_by),
            (self._find_soft_lock, examination.soft_lock_limit),
            *self.bypassing.parts(),
            *self.weighing.parts(),
        ]

    def _find_soft_lock(self, share: float) -> None:
        known = self.examination.soft_lock.route
        self.examination.find_soft_lock(share)
        if (route := self.examination.soft_lock.route) is not None and route != known:
            self.loss = "the last move leaves no way to win"  # this stays if the time runs out in the replay
            self.loss = losing_move(self.examination.level, route)

    def report(self, allow_soft_locks: bool = False, strict: bool = False) -> Report:
        examination, level = self.examination, self.examination.level
        bypasses = self.bypassing.bypasses()
        faults = list(self._faults(allow_soft_locks or level.settings.allow_soft_locks))
        faults += [*bypass_faults(level, bypasses), *faults_as_written(level, strict)]
        report = Report(
            level.name,
            **examination.result._asdict(),
            ok=False,
            par=level.par,
            soft_lock=examination.soft_lock,
            keys=self.weighing.worths(),
            faults=faults,
            limit=self._describe_limits(),
            assumptions=level.assumptions,
            bypasses=bypasses,
            required_unproved=self.bypassing.undecided(),
            solution=None if self.comparing is None else self.comparing.comparison(),
        )
        return report._replace(ok=not faults and report.is_complete)

    def _describe_limits(self) -> str | None:
        """With the searches' remarks, each once. That of `solve` follows the limit in its reason."""
        examination = self.examination
        describe, stopped_by = examination.limits.describe, examination.outcome.stopped_by
        remark = (examination.result.reason or "").removeprefix(describe(stopped_by)) if stopped_by else ""
        limits = " and ".join(describe(each) for each in Limit if each in self.limits_met)
        return limits + "".join(dict.fromkeys([remark, examination.soft_lock_remark])) if limits else None

    def _faults(self, allow_soft_locks: bool) -> Iterator[str]:
        level, result, soft_lock = self.examination.level, self.examination.result, self.examination.soft_lock
        if result.status == "unsolvable":
            yield f"unsolvable: {result.reason}"
        if (par := describe_par(level, result)) is not None:
            yield par
        if self.solution is not None and not self.solution.ok:
            yield f"the solution does not win: {self.solution.reason}"
        if soft_lock.route is not None and not allow_soft_locks:
            yield describe_soft_lock(level, soft_lock, self.examination.soft_lock_cost, self.loss)
