from typing import final

from keyturn.solver.budget import Search
from keyturn.solver.rooms.board import Board

@final
class RoomSearch(Search):
    def __init__(self, board: Board, *, patience: int | None = None, room: int = ...) -> None: ...
