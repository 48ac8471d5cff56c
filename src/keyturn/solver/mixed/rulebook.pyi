from typing import final

from keyturn.solver.mixed.packing import Packing

@final
class Rulebook:
    def __init__(self, packing: Packing) -> None: ...
