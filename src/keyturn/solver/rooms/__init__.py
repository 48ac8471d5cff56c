"""Levels of turning rooms and walls."""

from keyturn.level import Level, describe
from keyturn.solver.budget import Budget, Search
from keyturn.solver.puzzle import LinearPuzzle, encode
from keyturn.solver.rooms.board import Board
from keyturn.solver.rooms.search import RoomSearch
from keyturn.solver.rooms.survey import Survey

_OPENINGS = {"horizontal": 1, "vertical": 2, "both": 3}  # as in board.pxd; a wall is as good as a shut room
_EXIT = 4


class RoomPuzzle(LinearPuzzle):
    def __init__(self, level: Level) -> None:
        super().__init__(level)
        codes = {char: _OPENINGS.get(tile.opening, 0) | _EXIT * tile.exit for char, tile in level.legend.items()}
        self.codes = encode(level, codes)

    def board(self, budget: Budget) -> Board:
        return Board(budget, self.codes, self.level.width, *self.level.starts[0])

    def search(self, budget: Budget) -> Search:
        return RoomSearch(self.board(budget))

    def any_route(self) -> str | None:
        return Survey(self.board(Budget())).route()

    def reachable(self, avoided: int = -1) -> bytes:
        return Survey(self.board(Budget()), to_the_end=True).reached()

    def why_unsolvable(self) -> str:
        start = self.level.starts[0]
        if self.level.tile(start).opening == "none":
            return f"the start, at {describe(start)}, is a room with no doors"
        if all(tile.opening == "none" for tile in self.level.legend.values() if tile.exit):
            return "the exit is a room with no doors"
        last = divmod(self.reachable().rfind(1), self.level.width)
        return (
            f"no turning leads to the exit: the last room that can be reached is at {describe(last)}"
            " (only a room that is open on four sides lets the walker go round a corner)"
        )
