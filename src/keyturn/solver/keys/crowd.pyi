from typing import final

from keyturn.solver.budget import Search
from keyturn.solver.keys.grid import Grid

@final
class CrowdSearch(Search):
    def __init__(self, grid: Grid) -> None: ...
