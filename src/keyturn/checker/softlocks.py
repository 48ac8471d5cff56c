"""Soft-locks: finding a shortest way into one, and saying which move loses."""

from collections import deque

from keyturn.checker.allowance import Allowance
from keyturn.checker.report import SoftLock
from keyturn.level import Level, describe
from keyturn.replay import Move, play
from keyturn.result import Result
from keyturn.rules import DIRECTIONS, STEPS, gate_is_open
from keyturn.solver.mixed import MixedPuzzle
from keyturn.solver.puzzle import Puzzle, run


def find_soft_lock(puzzle: Puzzle, result: Result, allowance: Allowance) -> SoftLock:
    # With kept keys alone, or rooms alone, a walker can always get back to where it was, and is no worse off there.
    if not isinstance(puzzle, MixedPuzzle) or result.status == "unsolvable" or result.moves == 0:
        return SoftLock("none", None)
    search = run(puzzle.trap_search(allowance.budget(puzzle, 0.6)))
    if search.stopped_by is not None:
        return SoftLock("limit", None)
    return SoftLock("none" if search.route is None else "found", search.route)


def losing_move(level: Level, route: str) -> str:
    """The last move of a route into a soft-lock, in words."""
    (move,) = deque(play(level, route), maxlen=1)
    here, there = move.before.walkers[0], move.after.walkers[0]
    if move.letter == "T":
        return f"turning row {here[0]} and column {here[1]} shuts the way for good"
    if move.letter == "P":
        return f"pressing the switch at {describe(here)} {_switched(level, move)}"
    entered = (here[0] + STEPS[move.letter][0], here[1] + STEPS[move.letter][1])
    tile = level.tile(entered)
    if move.after.opened != move.before.opened:
        left = move.after.held.count(tile.name)
        keys = f"{tile.name} key" if tile.needs == 1 else f"{tile.needs} {tile.name} keys"
        spends = (
            f"the last {keys}" if not left else f"{'one ' if tile.needs == 1 else ''}{keys}, and leaves only {left}"
        )
        return f"opening the door at {describe(entered)} spends {spends}"
    if tile.type == "switch" and tile.on_enter:
        return f"stepping on the switch at {describe(entered)} {_switched(level, move)}"
    if tile.type == "portal":
        return f"the portal at {describe(entered)} leads to {describe(there)}, with no way back"
    if tile.type == "one-way":
        return f"the one-way at {describe(entered)} goes {tile.direction}, with no way back"
    return f"stepping {DIRECTIONS[move.letter]} off the {level.tile(here).type} at {describe(here)} cannot be undone"


def _switched(level: Level, move: Move) -> str:
    flipped = move.before.channels ^ move.after.channels
    gates = level.find(lambda tile: tile.type == "gate" and tile.name in flipped)
    shut = [gate for gate in gates if not gate_is_open(move.after, level.tile(gate))]
    if not shut:
        return "cannot be undone"
    return f"shuts the gate at {describe(shut[0])}" + (f" and {len(shut) - 1} more" if len(shut) > 1 else "")
