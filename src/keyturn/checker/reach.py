"""Which cells some legal route enters."""

from collections.abc import Collection

from keyturn.checker.allowance import Allowance
from keyturn.level import Position
from keyturn.solver.mixed import MixedPuzzle
from keyturn.solver.puzzle import LinearPuzzle, Puzzle, run


def reachable_cells(
    puzzle: Puzzle, allowance: Allowance, wanted: Collection[Position] | None = None
) -> tuple[bytes, bool]:
    """A byte for each cell, 1 if it can be entered; and whether a 0 is proved. With `wanted`, that holds only there."""
    level = puzzle.level
    if isinstance(puzzle, LinearPuzzle):
        return puzzle.reachable(), True
    assert isinstance(puzzle, MixedPuzzle)
    # Under all-keys the last new name ends the level, so a cell is only entered while some name is still missing.
    avoided_names = range(len(puzzle.names)) if level.goal == "all-keys" else [-1]
    reached, proved = bytes(len(level.cells)), True
    for avoided in avoided_names:
        if allowance.is_spent():
            return reached, False
        search = run(puzzle.reach_search(allowance.budget(level, 0.3), wanted, avoided))
        reached = (int.from_bytes(reached) | int.from_bytes(search.reached)).to_bytes(len(reached))
        proved &= search.stopped_by is None
        if wanted is not None:
            wanted = [(row, column) for row, column in wanted if not reached[row * level.width + column]]
            if not wanted:
                break
    return reached, proved
