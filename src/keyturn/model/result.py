"""What a search may spend, and what it finds."""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import Literal, NamedTuple

from keyturn.support.errors import counted

Status = Literal["optimal", "unsolvable", "limit"]
Watcher = Callable[[int, int | None], None]  # told the lower and upper bound every so often; may raise to stop

DEFAULT_MEMORY_LIMIT = 2048
COST = "cost"  # as the unit of a bound


class Limit(Enum):
    """What stopped a search before its proof."""

    TIME = "time"
    MEMORY = "memory"


class Limits(NamedTuple):
    seconds: float | None = None
    mebibytes: float | None = DEFAULT_MEMORY_LIMIT

    @staticmethod
    @lru_cache(maxsize=8)  # on a tiny level, this call would be a tenth of a solve
    def checked(time_limit: float | None, memory_limit: float | None) -> "Limits":
        if time_limit is not None and not time_limit >= 0:
            raise ValueError(f"time_limit must be None or 0 or more seconds, not {time_limit!r}")
        if memory_limit is not None and not memory_limit > 0:
            raise ValueError(f"memory_limit must be None or more than 0 MiB, not {memory_limit!r}")
        return Limits(time_limit, memory_limit)

    def after(self, seconds: float) -> "Limits":
        """What is left once that much time has been spent."""
        return self if self.seconds is None else Limits(max(self.seconds - seconds, 0), self.mebibytes)

    def for_each_of(self, threads: int) -> "Limits":
        """Threads share the memory, and each has all the time."""
        return Limits(self.seconds, self.mebibytes and self.mebibytes / threads)

    def describe(self, limit: Limit) -> str:
        """Which limit was met."""
        if limit is Limit.TIME:
            return f"the time limit of {self.seconds:g} s was reached"
        if self.mebibytes is None:
            return "the machine's memory ran out"
        return f"the memory limit of {self.mebibytes:g} MiB was reached, or the machine's memory ran out"


class Result(NamedTuple):
    """The outcome of `keyturn.solve`. Read it by attribute: later releases may add fields."""

    status: Status
    moves: int | None  # in the optimal route; None unless that is proved
    route: str | None  # an optimal route or, at a limit, the best one known
    lower_bound: int | None  # on the cost
    upper_bound: int | None  # the cost of `route`
    reason: str | None  # why there is no route, or which limit was met
    cost: int | None = None  # the proved optimum, and never a bound. Each move of the built-in rules costs 1.


def describe_bounds(lower: int | None, upper: int | None, unit: str = "move") -> str:
    if unit == COST:
        rest = ", and no route found yet" if upper is None else f" and at most {upper:,}"
        return f"a cost of at least {lower or 0:,}{rest}"
    if upper is None:
        return f"at least {counted(lower or 0, unit)}, and no route found yet"
    return f"at least {lower or 0:,} and at most {counted(upper, unit)}"
