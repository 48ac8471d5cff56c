"""What each key is worth."""

from collections import Counter

from keyturn.checker.allowance import Allowance
from keyturn.checker.reach import reachable_cells
from keyturn.checker.report import KeyWorth, Report
from keyturn.errors import counted
from keyturn.level import Level, Position
from keyturn.replay import Move, play
from keyturn.result import Result, Status
from keyturn.solver.puzzle import LinearPuzzle, Puzzle
from keyturn.tiles import FLOOR


def weigh_keys(puzzle: Puzzle, result: Result, allowance: Allowance) -> list[KeyWorth]:
    level = puzzle.level
    keys = level.find(lambda tile: tile.type == "key")
    picked = _keys_on(level, result.route or "")
    reachable = _reachable(puzzle, result, [key for key in keys if key not in picked], allowance)
    doubtful = _doubtful(puzzle, keys, picked)
    worths, solves_left = [], len(doubtful)
    for key in keys:
        status: Status = result.status
        moves = result.moves
        if key in doubtful:
            status, moves = "limit", None
            if not allowance.is_spent():
                status, moves, *_ = allowance.solve(level.with_tile(key, FLOOR), min(4 / solves_left, 1))
            solves_left -= 1
        worths.append(KeyWorth(level.tile(key).name, key, reachable.get(key, True), status, moves))
    return worths


def _keys_on(level: Level, route: str) -> dict[Position, None]:
    """The keys that a legal route picks up, in order."""
    return {move.after.walkers[move.walker]: None for move in play(level, route) if _picks_up(move)}


def _picks_up(move: Move) -> bool:
    return len(move.after.taken) > len(move.before.taken)


def _reachable(
    puzzle: Puzzle, result: Result, keys: list[Position], allowance: Allowance
) -> dict[Position, bool | None]:
    if not keys or result.moves == 0:
        return dict.fromkeys(keys, False)
    reached, proved = reachable_cells(puzzle, allowance, keys)
    return {key: bool(reached[key[0] * puzzle.level.width + key[1]]) or (False if proved else None) for key in keys}


def _doubtful(puzzle: Puzzle, keys: list[Position], picked: dict[Position, None]) -> set[Position]:
    """The keys whose loss may change the answer.

    Holding fewer keys never helps, unless the goal shrinks with them. So the answer stands if its route does.
    """
    level = puzzle.level
    names = {key: level.tile(key).name for key in keys}
    used = set(picked)
    if isinstance(puzzle, LinearPuzzle):  # only the first of each name does anything
        used = set({names[key]: key for key in reversed(picked)}.values())
    if level.goal == "exit":
        doors = {tile.name for tile in level.legend.values() if tile.type == "door"}
        return {key for key in used if names[key] in doors}
    copies = Counter(names.values())
    return used | {key for key in keys if copies[names[key]] == 1}


def verdict_on(key: KeyWorth, report: Report, is_goal: bool) -> str:
    """A key's worth in a few words. `is_goal` says that it is the only one of a name that the goal asks for."""
    if key.reachable is False:
        return "out of reach"
    if report.status == "unsolvable":
        if key.status_without == "optimal":
            return "the level can be won without it"
        return "can be reached" if key.reachable else "not proved: a limit came first"
    if key.status_without == "unsolvable" and report.route is not None:
        return "required"
    if key.moves_without is None or report.moves is None or key.reachable is None:
        return "not proved: a limit came first"
    if key.moves_without > report.moves:
        return f"shortcut: saves {counted(key.moves_without - report.moves, 'move')}"
    if key.moves_without < report.moves:
        return f"part of the goal: adds {counted(report.moves - key.moves_without, 'move')}"
    return "part of the goal: adds nothing" if is_goal else "spare"
