"""The rooms kernel's side of `solve` and `check`."""

from collections.abc import Collection, Sequence
from itertools import chain, product
from typing import TYPE_CHECKING

from keyturn.mechanics.rooms import Room
from keyturn.model.grid import Position, describe
from keyturn.model.level import Level
from keyturn.model.result import Limits
from keyturn.solver.puzzle import Flood, LinearPuzzle, Reach
from keyturn.solver.rooms.kernel import CegarSearch, RoomGrid, RoomReachability, encode_rooms
from keyturn.solver.search.budget import Budget, Search
from keyturn.support.deadline import within

if TYPE_CHECKING:
    from keyturn.rules.game import Game
    from keyturn.rules.replay import Replay


class RoomPuzzle(LinearPuzzle):
    def __init__(self, level: Level) -> None:
        self.level = level
        self.codes = encode_rooms(level.cells, level.legend)

    def grid(self, budget: Budget) -> RoomGrid:
        return RoomGrid(budget, self.codes, self.level.width, self.level.starts[0])

    def search(self, budget: Budget) -> Search | None:
        level = self.level
        grid = RoomGrid(budget, self.codes, level.width, level.starts[0])  # one call fewer counts on a tiny level
        if level.settings.goal != "exit" or grid.starts_on_exit():  # under all-keys, none is missing
            return None
        return CegarSearch(grid)

    def flood(self) -> Flood | None:
        reachability = RoomReachability(self.grid(Budget()))
        return None if (route := reachability.route()) is None else Flood(route, reachability.depth)

    def after(self, replay: "Replay[Game]") -> "RoomPuzzle":
        level, game = self.level, replay.game
        rows, columns = range(level.height), range(level.width)
        on_turned_lines = chain(
            product([row for row in rows if game["row", row]], columns),
            product(rows, [column for column in columns if game["column", column]]),
        )
        rooms = ((at, level.tile(at)) for at in within(on_turned_lines))
        turned = {at: room.turned() for at, room in rooms if isinstance(room, Room) and room.is_changed(game, at)}
        return RoomPuzzle(level.with_tiles(turned, tuple(game.walkers)))

    def reach(self, budget: Budget, wanted: Collection[Position] | None = None) -> Reach:
        return Reach(RoomReachability(self.grid(Budget()), exhaustive=True).reached())

    def without_key(self, at: Position) -> "RoomPuzzle":
        raise ValueError("a level of rooms has no keys")

    def keys_that_matter(self, keys: Sequence[Position], picked: Sequence[Position]) -> list[Position]:
        return []

    def why_unsolvable(self, search: Search | None, limits: Limits) -> str:
        grid = self.grid(Budget())
        if grid.is_start_shut():
            return f"the start, at {describe(self.level.starts[0])}, is a room with no doors"
        if grid.are_exits_shut():
            return "the exit is a room with no doors"
        last = RoomReachability(grid).last_reached()
        return (
            f"no turning leads to the exit: the last room that can be reached is at {describe(last)}"
            " (only a room that is open on four sides lets the walker go round a corner)"
        )
