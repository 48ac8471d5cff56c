"""What each kernel offers to `solve` and `check`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.result import Limit, Limits, Watcher
from keyturn.solver.search.budget import Budget, Search, run_all

if TYPE_CHECKING:
    from keyturn.rules.replay import Replay

AnySearch = TypeVar("AnySearch", bound=Search)


class Flood(NamedTuple):
    """What a flood fill finds in a solvable level: some route, and a lower bound."""

    route: str
    lower_bound: int


class Reach(NamedTuple):
    """Which cells some legal route enters. If a limit stopped the search, the others are undecided."""

    cells: bytes  # 1 for each that is entered
    stopped_by: Limit | None = None


class Puzzle(ABC):
    """A level, made ready for the kernel that suits its tiles."""

    level: Level
    least_cost = 1  # of any move, and so of a route from a start that is not won
    held_for_a_cell = 2  # bytes for each cell outside a kernel's arena: the level, and its codes

    def budget(self, limits: Limits, watcher: Watcher | None = None) -> Budget:
        seconds, mebibytes = limits
        if mebibytes is None:
            return Budget(seconds, None, watcher)
        return Budget(seconds, mebibytes * 2.0**20 - self.held_for_a_cell * len(self.level.cells), watcher)

    def count_moves(self, route: str, cost: int) -> int:
        """Of one of its routes. Each move of the built-in rules costs 1."""
        return cost

    @abstractmethod
    def search(self, budget: Budget) -> Search | None:
        """The search for a shortest route; or None if the level is won at its start."""

    @abstractmethod
    def why_unsolvable(self, search: Search | None, limits: Limits) -> str:
        """What stands in the way, given that there is no route. The search that proved it may know something."""

    @abstractmethod
    def after(self, replay: "Replay[Any]") -> "Puzzle":
        """The puzzle that is left once a legal route has been played to its end."""

    @abstractmethod
    def soft_lock_search(self, budget: Budget) -> Search | None:
        """The search for a shortest route into a soft-lock; or None if it takes no search to see that there is none."""

    @abstractmethod
    def reach(self, budget: Budget, wanted: Collection[Position] | None = None) -> Reach:
        """Only the cells in `wanted` are decided. Without it all are, and the level must be unsolvable."""

    @abstractmethod
    def without_key(self, at: Position) -> "Puzzle":
        """The same puzzle with floor in a key's place."""

    @abstractmethod
    def keys_that_matter(self, keys: Sequence[Position], picked: Sequence[Position]) -> list[Position]:
        """The keys without which the answer may differ, given those that a shortest route picks up, in order."""


class LinearPuzzle(Puzzle):
    """A level on which every move can be undone. It has no dead ends, and a flood fill finds whether it has a route."""

    @abstractmethod
    def flood(self) -> Flood | None:
        """None if there is no route."""

    def soft_lock_search(self, budget: Budget) -> None:
        return None


def run(search: AnySearch) -> AnySearch:
    run_all([search])
    return search
