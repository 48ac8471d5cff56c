"""Any level, for one walker. The kernel runs the level's compiled task, and knows no tile type."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import copy
from functools import cache, partial
from time import monotonic

from keyturn.mechanics import goal_named
from keyturn.mechanics.keys import Key
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.result import Limits
from keyturn.rules.game import Game, endless_move
from keyturn.rules.replay import Replay
from keyturn.solver.general.kernel import CompiledTask, ReachSearch, RouteSearch, SoftLockSearch
from keyturn.solver.general.reasons import describe_obstacle
from keyturn.solver.puzzle import Puzzle, Reach, run
from keyturn.solver.search.budget import Budget, Search
from keyturn.support.deadline import Deadline, OverdueError, within
from keyturn.support.errors import LevelError
from keyturn.task import search_task
from keyturn.task.encoding import NONE, Encoder, Record
from keyturn.task.properties import Properties
from keyturn.task.terms import Variable

_REASON_SECONDS = 0.1  # the answer is known by then, so finding words for it must not take long
_REASON_CELLS = 40_000  # on a larger level, the search for the obstacle would seldom end in that time


class GeneralPuzzle(Puzzle):
    """The level is compiled once, and shared by the puzzles that `without_key` makes of this one.

    `tuning` overrides the fields of `Tuning` in model.hpp, by which tests turn shortcuts off, or on for small levels.
    """

    absent_bit = NONE  # of the key that is treated as floor
    prefix = ""  # the moves that are played first

    def __init__(self, level: Level, **tuning: int) -> None:
        self.level, self.tuning = level, tuning
        self.task = level.derived(search_task)
        self.encoder = Encoder(self.task)
        self.properties = Properties(self.task)
        self.record = self.encoder.encode()
        self.record["properties"] = self.properties.encode(self.encoder.offsets, self.encoder.bits)
        self.compiled = self._loaded(self.record)

    def _loaded(self, record: Record) -> CompiledTask:
        return CompiledTask(record, self.level.cells, "".join(self.level.legend), self.tuning, endless_move(self.level))

    def search(self, budget: Budget) -> Search | None:
        if self.absent_bit == NONE and not self.prefix and Game(self.level).is_won:
            return None
        return RouteSearch(budget, self.compiled, self.absent_bit, self.prefix)

    def why_unsolvable(self, search: Search | None, limits: Limits) -> str:
        goal = goal_named(self.level.goal)
        if self.absent_bit == NONE and not self.prefix and len(self.level.cells) <= _REASON_CELLS:
            seconds = _REASON_SECONDS if limits.seconds is None else min(limits.seconds, _REASON_SECONDS)
            brief = limits._replace(seconds=seconds)
            reach = self.reach(self.budget(brief))
            if reach.stopped_by is None:
                with suppress(OverdueError), Deadline(limits.seconds):
                    return describe_obstacle(self.level, reach.cells, partial(_enters, brief, monotonic()))
        return f"no order of moves {goal.predicate}"

    def after(self, replay: Replay[Game]) -> "GeneralPuzzle":
        puzzle = copy(self)
        puzzle.prefix = replay.rules.join(replay.names)
        puzzle.compiled = self._loaded(
            self.record | {"starts": [*self.record["starts"], self.level.index(replay.game.walkers[0])]}
        )
        return puzzle

    def soft_lock_search(self, budget: Budget) -> Search:
        return SoftLockSearch(budget, self.compiled)

    def reach(self, budget: Budget, wanted: Collection[Position] | None = None) -> Reach:
        cells = None if wanted is None else list(map(self.level.index, wanted))
        search = run(ReachSearch(budget, self.compiled, cells))
        return Reach(search.reached, search.stopped_by)

    def without_key(self, at: Position) -> "GeneralPuzzle":
        puzzle = copy(self)
        if (taken := self._taken_flags(at)) is not None:
            puzzle.absent_bit = self.encoder.bit_of(taken, at)
        return puzzle

    def keys_that_matter(self, keys: Sequence[Position], picked: Sequence[Position]) -> list[Position]:
        """If fewer keys never help, removing one that the best route does not pick up changes nothing."""
        on_route, helps = set(picked), cache(self.properties.only_helps_by_count)
        return [
            at
            for at in within(keys)
            if (taken := self._taken_flags(at)) is not None and (at in on_route or not helps(taken))
        ]

    def _taken_flags(self, at: Position) -> Variable | None:
        """None if nothing depends on that key."""
        key = self.level.tile(at)
        assert isinstance(key, Key)
        return self.task.variables.get(("taken", key.name))


def _enters(limits: Limits, started: float, level: Level, at: Position) -> bool:
    """Whether some legal route enters the cell, as far as what is left of the limits can show."""
    if (left := limits.after(monotonic() - started)).seconds == 0:
        return False
    puzzle = GeneralPuzzle(level)
    try:
        return puzzle.reach(puzzle.budget(left), [at]).cells.startswith(b"\1", level.index(at))
    except LevelError:  # an endless move, which the level that is being explained does not have
        return False
