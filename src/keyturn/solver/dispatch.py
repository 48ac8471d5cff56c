"""Which kernel takes a level: a specialised one if its tiles allow that, or else the one for its goal."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from keyturn.model.level import Level
from keyturn.solver.puzzle import Puzzle

_SPECIALISED = {"keys": "keys.puzzle.KeyPuzzle", "rooms": "rooms.puzzle.RoomPuzzle"}


def puzzle_of(level: Level) -> Puzzle:
    if level.has_own_rules:
        return _maker("python.PythonPuzzle")(level)
    if level.refusal is not None:
        level.require_meaning()
    if kind := level.known_puzzle or ("keys" if level.is_plain() else "rooms" if level.is_rooms() else None):
        return _maker(_SPECIALISED[kind])(level)
    # These two tell tiles apart by all their fields, so a `required` mark would change the search.
    return _maker("sokoban.puzzle_for" if level.goal == "all-targets" else "general.GeneralPuzzle")(level.unmarked())


@cache
def _maker(name: str) -> Callable[[Level], Puzzle]:
    """Loading a kernel takes longer than solving a small level, so it waits until it is needed."""
    module, _, attribute = name.rpartition(".")
    maker: Callable[[Level], Puzzle] = getattr(import_module(f"keyturn.solver.{module}"), attribute)
    return maker
