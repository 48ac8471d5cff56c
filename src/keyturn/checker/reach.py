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
    reached, proved = bytes(len(level.cells)), True
    # Under all-keys the last new name ends the level, so a cell is only entered while some name is still missing.
    for avoided in range(len(puzzle.names)) if level.goal == "all-keys" else [-1]:
        if allowance.is_spent():
            return reached, False
        if isinstance(puzzle, LinearPuzzle):
            more = puzzle.reachable(avoided)
        else:
            assert isinstance(puzzle, MixedPuzzle)
            search = run(puzzle.reach_search(allowance.budget(puzzle, 0.3), wanted, avoided))
            more, proved = search.reached, proved and search.stopped_by is None
        reached = (int.from_bytes(reached) | int.from_bytes(more)).to_bytes(len(reached))
        if wanted is not None:
            wanted = [(row, column) for row, column in wanted if not reached[row * level.width + column]]
            if not wanted:
                break
    return reached, proved
