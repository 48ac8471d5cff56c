from typing import final

from keyturn.solver.budget import Budget

@final
class Board:
    def __init__(self, budget: Budget, codes: bytes, width: int, start_row: int, start_column: int) -> None: ...
