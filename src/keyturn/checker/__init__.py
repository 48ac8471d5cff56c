"""A designer's questions: can the level be won, in how few moves, can the player get stuck, what is each key worth?"""

from keyturn.checker.allowance import Allowance
from keyturn.checker.report import KeyWorth, Report, SoftLock
from keyturn.checker.softlocks import find_soft_lock, losing_move
from keyturn.checker.worth import weigh_keys
from keyturn.errors import counted
from keyturn.level import Level
from keyturn.result import DEFAULT_MEMORY_LIMIT, Limits, Result
from keyturn.solver import puzzle_of

__all__ = ["KeyWorth", "Report", "SoftLock", "check", "examine"]


def check(
    level: Level,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = DEFAULT_MEMORY_LIMIT,
    allow_soft_locks: bool = False,
) -> Report:
    """Solve a level, look for a soft-lock, and weigh each key. The time limit is for all of that together."""
    return examine(level, Allowance(Limits.checked(time_limit, memory_limit)), allow_soft_locks)


def examine(level: Level, allowance: Allowance, allow_soft_locks: bool) -> Report:
    result = allowance.solve(level, 0.7)
    puzzle = puzzle_of(level)
    soft_lock = find_soft_lock(puzzle, result, allowance)
    keys = weigh_keys(puzzle, result, allowance)
    faults = _faults_in(level, result)
    if soft_lock.route is not None and not allow_soft_locks:
        faults.append(f"soft-lock in {counted(len(soft_lock.route), 'move')}: {losing_move(level, soft_lock.route)}")
    report = Report(level.name, *result, False, level.par, soft_lock, keys, faults)
    return report._replace(ok=not faults and report.is_complete)


def _faults_in(level: Level, result: Result) -> list[str]:
    if result.status == "unsolvable":
        return [f"unsolvable: {result.reason}"]
    if level.par is None:
        return []
    proved = result.status == "optimal"
    if result.lower_bound is not None and level.par < result.lower_bound:
        return [
            f"par is {level.par}, but it takes {'' if proved else 'at least '}{counted(result.lower_bound, 'move')}"
        ]
    if result.upper_bound is not None and level.par > result.upper_bound:
        return [f"par is {level.par}, but it can be won in {counted(result.upper_bound, 'move')}"]
    return []
