"""A designer's questions: can the level be won, in how few moves, can the player get stuck, what is each key worth?"""

from keyturn.checker.as_written import refusal_report
from keyturn.checker.examination import Examination
from keyturn.checker.judgement import Judgement
from keyturn.checker.report import Bypass, KeyWorth, Report, SoftLock
from keyturn.model.level import Level
from keyturn.model.result import DEFAULT_MEMORY_LIMIT, Limits

__all__ = ["Bypass", "KeyWorth", "Report", "SoftLock", "check"]


def check(
    level: Level,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = DEFAULT_MEMORY_LIMIT,
    allow_soft_locks: bool = False,
    solution: str | None = None,
    strict: bool = False,
) -> Report:
    """Solve a level, look for a soft-lock and for ways round its `required` tiles, and weigh each key.

    A level that holds something without a meaning fails unsolved: its `reason` names each such thing.

    Args:
        level: The level to check.
        time_limit: In seconds, for all of that together; or None.
        memory_limit: In MiB, or None.
        allow_soft_locks: Report a soft-lock, but not as a fault. The level itself may say so too.
        solution: A route that must win, in place of the level's own `solution`. It is compared with the optimum.
        strict: Make a fault of each of the level's assumptions. Its mapping may say so too.

    >>> import keyturn
    >>> report = keyturn.check(keyturn.Level.from_rows(["1.0>."], {">": {"type": "one-way", "direction": "right"}}))
    >>> report.ok, report.moves, report.soft_lock.route
    (False, 2, 'R')
    """
    limits = Limits.checked(time_limit, memory_limit)
    if report := refusal_report(level, strict):
        return report
    return Judgement(Examination(level, limits), solution).report(allow_soft_locks, strict)
