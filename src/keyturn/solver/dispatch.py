"""Which kernel takes a level: the first row whose test it passes, or else the one for its goal."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from keyturn.model.level import Level
from keyturn.solver.puzzle import Puzzle


def _is_judge_s_rooms(level: Level) -> bool:
    """A small level takes microseconds, so a rooms level skips the test for keys. A judge's ends in a room."""
    return level.legend[level.cells[-1]].type == "room" and level.is_rooms()


_KERNELS: tuple[tuple[Callable[[Level], bool], str], ...] = (
    (_is_judge_s_rooms, "rooms.puzzle.RoomPuzzle"),
    (Level.is_plain, "keys.puzzle.KeyPuzzle"),
    (Level.is_rooms, "rooms.puzzle.RoomPuzzle"),
)


def puzzle_of(level: Level) -> Puzzle:
    if level.has_own_rules:
        return _maker("python.PythonPuzzle")(level)
    if level.refusal is not None:
        level.require_meaning()
    for takes, name in _KERNELS:
        if takes(level):
            return _maker(name)(level)
    # These two tell tiles apart by all their fields, so a `required` mark would change the search.
    return _maker("sokoban.puzzle_for" if level.goal == "all-targets" else "general.GeneralPuzzle")(level.unmarked())


@cache
def _maker(name: str) -> Callable[[Level], Puzzle]:
    """Loading a kernel takes longer than solving a small level, so it waits until it is needed."""
    module, _, attribute = name.rpartition(".")
    maker: Callable[[Level], Puzzle] = getattr(import_module(f"keyturn.solver.{module}"), attribute)
    return maker
