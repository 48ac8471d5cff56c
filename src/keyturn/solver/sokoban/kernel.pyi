from typing import final

from keyturn.solver.search.budget import Budget, Search

@final
class SokobanBoard:
    def __init__(self, codes: bytes, width: int, start: int) -> None: ...
    @property
    def is_suitable(self) -> bool: ...
    @property
    def stranded_block(self) -> int: ...

@final
class PushSearch(Search):
    def __init__(
        self,
        budget: Budget,
        board: SokobanBoard,
        *,
        turn: int = ...,
        visits: int = ...,
        wants_thread: bool = ...,
        proves: bool = ...,
    ) -> None: ...
