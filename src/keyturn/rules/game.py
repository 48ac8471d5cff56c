"""The move loop of the built-in rules. It is their specification, and knows no tile type and no search."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

from keyturn.mechanics import function_named, goal_named
from keyturn.mechanics.keys import Stock, in_hand
from keyturn.model.grid import BY_LETTER, Direction, Position, describe
from keyturn.model.level import Level
from keyturn.model.moves import TILE_MOVES, Event, Happening, Move
from keyturn.rules.protocol import IllegalMoveError
from keyturn.support.deadline import check_deadline
from keyturn.support.errors import LevelError

if TYPE_CHECKING:
    from keyturn.model.expressions import Assignments, Expression, Operation

SPARE_STEPS = 1_000_000  # that one move may take beyond the number of cells

_Passes = dict[int, set[Hashable] | None]  # for a cell and a direction, the states of a move's later passes


class State(NamedTuple):
    """Everything that changes while a level is played, as a value."""

    walkers: tuple[Position, ...]
    blocks: frozenset[tuple[Position, str]]
    memory: frozenset[tuple[Hashable, int]]


def endless_move(level: Level) -> LevelError:
    cause = f"one move takes over {len(level.cells) + SPARE_STEPS:,} steps, a million more than the map has cells"
    return LevelError(cause, level.name)


class Game:
    """A level in play. Moves change it in place, so that one costs the same however many keys have been taken.

    The mechanics keep their state in its memory, under keys of their own: `game["taken", at] = 1`. All are 0 at first.
    """

    def __init__(self, level: Level, state: State | None = None) -> None:
        self.level = level
        self.goal = goal_named(level.goal)
        self.walkers = list(level.starts if state is None else state.walkers)
        self.blocks = level.derived(first_blocks) if state is None else dict(state.blocks)  # never changed in place
        self._variables = {variable.name: variable for variable in level.settings.variables}
        starts = {("variable", name): start for name, start, _ in level.settings.variables if start}
        self._memory: dict[Hashable, int] = dict(starts.items() if state is None else state.memory)
        self._before: dict[Hashable, int] = {}  # the old values of what the last move wrote

    def __getitem__(self, key: Hashable) -> int:
        return self._memory.get(key, 0)

    def __setitem__(self, key: Hashable, value: int) -> None:
        self._before.setdefault(key, self._memory.pop(key, 0))
        if value:
            self._memory[key] = value

    @property
    def state(self) -> State:
        return State(tuple(self.walkers), frozenset(self.blocks.items()), frozenset(self._memory.items()))

    @property
    def is_won(self) -> bool:
        return self.goal.is_met(self)

    def is_changed(self, at: Position) -> bool:
        return self.level.tile(at).is_changed(self, at)

    def carried(self) -> dict[str, int]:
        return {name: in_hand(self, name) for name in sorted(self.level.derived(Stock).mentioned)}

    def variables(self) -> dict[str, int]:
        return {name: self["variable", name] for name in self._variables}

    def has_changed(self, key: Hashable) -> bool:
        """Whether the last move left another value under that key."""
        return self._before.get(key, self[key]) != self[key]

    def changed_variables(self) -> dict[str, int]:
        """The values of those that the last move changed."""
        return {name: value for name, value in self.variables().items() if self.has_changed(("variable", name))}

    def move(self, letter: str, walker: int = 0) -> Move:
        """Make a move in a game that is not yet won. An illegal one raises `IllegalMoveError`, and changes nothing."""
        if letter not in TILE_MOVES:
            *others, last = (each for each in TILE_MOVES if each != "W" or self.level.settings.wait)
            raise IllegalMoveError(f"{letter!r} is not a move; the moves are {', '.join(others)} and {last}")
        origin, blocks = self.walkers[walker], self.blocks
        move, self._before = Move(walker, letter, TILE_MOVES[letter].cost, [origin], [], []), {}
        try:
            if letter in BY_LETTER:
                self._travel(move, BY_LETTER[letter])
            else:
                self._act(move)
            at = self.walkers[walker]
            self._run(self.level.settings.each_move, at)
            if not self._holds(rest_if := self.level.tile(at).rest_if, at):
                raise IllegalMoveError(f"a move can end at {describe(at)} only if {_quoted(rest_if)}")
        except IllegalMoveError:
            self._undo_writes()
            self.walkers[walker], self.blocks = origin, blocks
            raise
        return move

    def let_time_pass(self, moves: int) -> bool:
        """Run `each_move` for so many moves that do nothing else. If one is illegal, return False and change nothing.

        Only the variables change meanwhile, so once their values recur, whole rounds can be left out.
        """
        if (each_move := self.level.settings.each_move) is None:
            return True
        self._before = {}
        seen: dict[tuple[int, ...], int] = {}  # the moves that were left at each
        try:
            while moves:
                check_deadline()
                if (earlier := seen.setdefault(tuple(self.variables().values()), moves)) != moves:
                    moves, seen = moves % (earlier - moves), {}
                    continue
                self._run(each_move, self.walkers[0])
                moves -= 1
        except IllegalMoveError:
            self._undo_writes()
            return False
        return True

    def _undo_writes(self) -> None:
        for key, value in self._before.items():
            self[key] = value

    def _act(self, move: Move) -> None:
        at, letter = move.path[0], move.name
        tile = self.level.tile(at)
        if letter == "T":
            if not tile.act(self, at, letter):
                raise IllegalMoveError(f"{describe(at)} is not a room, so nothing turns")
            move.events.append(Event(Happening.TURNED, at))
        elif letter == "P":
            if not tile.act(self, at, letter) and tile.on_press is None:
                raise IllegalMoveError(f"there is no switch to press at {describe(at)}")
            self._run(tile.on_press, at)
            move.events.append(Event(Happening.PRESSED, at))
        elif not self.level.settings.wait:
            raise IllegalMoveError("this level does not allow waiting")

    def _travel(self, move: Move, first: Direction) -> None:
        """One step, and more on ice or a conveyor; then a portal acts."""
        level, here = self.level, move.path[0]
        direction: Direction | None = first
        seen: _Passes = {}
        while direction is not None:
            there, is_first = level.beside(here, direction), not move.steps
            cause = (
                self._bars(here, there, direction, is_first) if there else f"it leaves the map from {describe(here)}"
            )
            if cause is not None or there is None:
                if is_first:
                    raise IllegalMoveError(cause)
                break
            if there in self.blocks:
                self._push(move, there, direction)
            self._enter(move, there, direction)
            here, direction = there, level.tile(there).onward(level, direction)
            if direction is not None:
                self._check_progress(move, seen, direction)
        if (far_end := level.tile(here).far_end(level, here)) is not None:
            self.walkers[move.walker] = far_end
            move.events.append(Event(Happening.TELEPORTED, here, far_end))

    def _bars(self, here: Position, there: Position, direction: Direction, may_push: bool) -> str | None:
        """Why a step is closed, if it is."""
        tile = self.level.tile(there)
        cause = (
            self.level.tile(here).bars_leaving(self, here, direction)
            or self._thin_wall(here, there, direction)
            or tile.bars_entering(self, there, direction)
        )
        if cause is None and not self._holds(tile.enter_if, there):
            return f"{describe(there)} can be entered only if {_quoted(tile.enter_if)}"
        if cause is None and there in self.blocks and not (may_push and self._next_for_block(there, direction)):
            return f"the block at {describe(there)} cannot be pushed {direction.word}"
        return cause

    def _thin_wall(self, here: Position, there: Position, direction: Direction) -> str | None:
        leaving, entering = self.level.tile(here).closed, self.level.tile(there).closed
        if (leaving or entering) and (direction.word in leaving or direction.opposite.word in entering):
            return f"there is a thin wall between {describe(here)} and {describe(there)}"
        return None

    def _next_for_block(self, at: Position, direction: Direction) -> Position | None:
        """The cell beyond a block, if that takes it."""
        beyond = self.level.beside(at, direction)
        if beyond is None or beyond in self.blocks or beyond in self.walkers or self._thin_wall(at, beyond, direction):
            return None
        return beyond if self.level.tile(beyond).takes_block(self, beyond) else None

    def _push(self, move: Move, origin: Position, direction: Direction) -> None:
        self.blocks, at, is_swallowed = dict(self.blocks), origin, False
        while (beyond := self._next_for_block(at, direction)) is not None:
            check_deadline()
            self.blocks[beyond], at = self.blocks.pop(at), beyond
            if is_swallowed := self.level.tile(at).swallow(self, at):
                del self.blocks[at]
            if is_swallowed or not self.level.tile(at).is_slippery(self.level):
                break
        move.events.append(Event(Happening.PUSHED, origin, at, direction))
        if is_swallowed:
            move.events.append(Event(Happening.SWALLOWED, at))

    def _enter(self, move: Move, at: Position, direction: Direction) -> None:
        tile = self.level.tile(at)
        if (cause := tile.kills(self, at)) is not None:
            raise IllegalMoveError(cause)
        if not self._holds(tile.safe_if, at):
            raise IllegalMoveError(f"entering {describe(at)} kills, unless {_quoted(tile.safe_if)}")
        self.walkers[move.walker] = at
        move.path.append(at)
        move.steps.append(direction)
        if (what := tile.enter(self, at)) is not None:
            move.events.append(Event(what, at))
        if self._run(tile.on_enter, at):
            move.events.append(Event(Happening.ASSIGNED, at))
        if tile.reads_visited:  # on other tiles the flag would only split equivalent states
            self["visited", at] = 1

    def _check_progress(self, move: Move, seen: _Passes, direction: Direction) -> None:
        """A move never rests if cell, direction and state recur. States are only compared once the first two have."""
        check_deadline()
        if len(move.steps) > len(self.level.cells) + SPARE_STEPS:
            raise endless_move(self.level)
        step = 4 * self.level.index(move.path[-1]) + direction
        if step not in seen:
            seen[step] = None
            return
        states = seen[step] = seen[step] or set()
        changes = frozenset((key, self[key]) for key, old in self._before.items() if self[key] != old)
        if changes in states:
            raise IllegalMoveError(f"the walker never comes to rest, and passes {describe(move.path[-1])} for ever")
        states.add(changes)

    def _holds(self, test: Expression | None, at: Position) -> bool:
        return test is None or self._value(test, at) != 0

    def _run(self, assignments: Assignments | None, at: Position) -> bool:
        """Return whether any of the assignments changed its variable."""
        changed = False
        for name, expression in assignments.steps if assignments else ():
            value, most = self._value(expression, at), self._variables[name].max
            if not 0 <= value <= most:
                raise IllegalMoveError(f"{name} would be {value:,}, outside its range of 0 to {most:,}")
            changed |= value != self["variable", name]
            self["variable", name] = value
        return changed

    def _value(self, expression: Expression, at: Position) -> int:
        def leaf(operation: Operation) -> int:
            match operation.symbol:
                case "number":
                    return operation.number
                case "variable":
                    return self["variable", operation.name]
                case "visited":
                    return self["visited", at]
            return function_named(operation.symbol).value(self, operation.name)

        return expression.value(leaf)


def first_blocks(level: Level) -> dict[Position, str]:
    """Where the blocks start, with the name of each; '' if it has none."""
    blocks = ((at, level.tile(at).block) for at in level.find(lambda tile: tile.block))
    return {at: block if isinstance(block, str) else "" for at, block in blocks}


def _quoted(test: Expression | None) -> str:
    return f"`{' '.join(test.text.split())[:200] if test else ''}`"
