"""Solving one level."""

from keyturn.model.level import Level
from keyturn.model.result import DEFAULT_MEMORY_LIMIT, Limits, Result
from keyturn.solver.jobs import Job
from keyturn.solver.search.budget import run_all


def solve(
    level: Level,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = DEFAULT_MEMORY_LIMIT,
    after: str | None = None,
) -> Result:
    """The least number of moves and a route that takes them, or why there is none.

    The search is a form of A*, chosen by the level's tiles. If a limit comes before the proof, the status is "limit"
    and the bounds are still true.

    Args:
        level: The level to solve.
        time_limit: In seconds, or None.
        memory_limit: In MiB, or None.
        after: A route to play first. The result is then for the moves that remain, and "unsolvable" means that the
            game is lost. An illegal route raises `LevelError`.

    >>> import keyturn
    >>> level = keyturn.loads("1A0.a")
    >>> keyturn.solve(level).moves, keyturn.solve(level, after="RR").route
    (6, 'LLLL')
    """
    job = Job(level, Limits.checked(time_limit, memory_limit), after)
    if job.search is not None:
        run_all([job.search])
    return job.result()
