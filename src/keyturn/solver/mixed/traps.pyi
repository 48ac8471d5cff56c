from typing import final

from keyturn.solver.budget import Budget, Search
from keyturn.solver.mixed.rulebook import Rulebook

@final
class TrapSearch(Search):
    def __init__(self, budget: Budget, book: Rulebook, retraceable: bool) -> None: ...
