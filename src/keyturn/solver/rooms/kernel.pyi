from typing import final

from keyturn.mechanics.tile import Tile
from keyturn.model.grid import Position
from keyturn.solver.search.budget import Budget, Search

__all__ = ["CegarSearch", "RoomGrid", "RoomReachability", "encode_rooms", "search_of_letters"]

def encode_rooms(cells: str, legend: dict[str, Tile]) -> bytes: ...
def search_of_letters(budget: Budget, cells: str, width: int) -> Search: ...

@final
class RoomGrid:
    def __init__(self, budget: Budget, codes: bytes, width: int, start: Position) -> None: ...
    def starts_on_exit(self) -> bool: ...

@final
class RoomReachability:
    def __init__(self, grid: RoomGrid, *, exhaustive: bool = False) -> None: ...
    @property
    def depth(self) -> int: ...
    def route(self) -> str | None: ...
    def last_reached(self) -> Position: ...
    def reached(self) -> bytes: ...

@final
class CegarSearch(Search):
    def __init__(
        self,
        grid: RoomGrid,
        *,
        ida_star: int = ...,
        head_start: int | None = None,
        capacity: int = ...,
        interval: int = ...,
        word_ratio: int = ...,
    ) -> None: ...
