"""What the mechanics compile their tiles into: guards and effects for each kind of cell."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from keyturn.mechanics import function_named, goal_named
from keyturn.mechanics.tile import Tile
from keyturn.model.expressions import Assignments, Expression, Operation
from keyturn.model.grid import BY_WORD, DIRECTIONS, Direction
from keyturn.model.level import Level
from keyturn.support.deadline import check_deadline, within
from keyturn.task.terms import FALSE, OPS, TRUE, Scope, Term, Variable, apply, term, weight_on


class Guard(NamedTuple):
    test: Term
    words: str  # what the page says if it fails


Guards = tuple[Guard, ...]


class Effect(NamedTuple):
    """A value outside the variable's range makes the move illegal."""

    variable: Variable
    value: Term

    @property
    def can_fail(self) -> bool:
        return self.value.low < 0 or self.value.high > self.variable.most


class TileCode:
    """One kind of cell. A mechanic's `compile` calls the methods; the kernel and the page run the attributes."""

    def __init__(self, task: TaskBuilder, char: str, tile: Tile) -> None:
        self.task = task
        self.char = char
        # Tuples, since most stay empty: with many tiles, lists would make the garbage collector's pauses long.
        self.leave: list[Guards] = [()] * 4  # for each direction of a step
        self.enter: list[Guards] = [()] * 4
        self.safe: Guards = ()
        self.rest: Guards = ()
        self.on_enter: list[Effect] = []
        self.actions: dict[str, list[Effect]] = {}  # T and P, where they are legal
        self.is_slippery = tile.is_slippery(task.level)
        self.onward: list[Direction | None] = [each if self.is_slippery else None for each in DIRECTIONS]
        self.teleports = False  # to the tile's `far_end`
        self.wins = FALSE
        self.closed = tuple(BY_WORD[side] for side in tile.closed)
        self.takes_block = FALSE
        self.swallows: Variable | None = None  # while this is 0, a block that enters vanishes and sets it
        self.wants_block: bool | str = False  # under all-targets: any block, or one of this name
        self.changed = FALSE  # whether the page draws the tile's second form
        self._compile(tile)

    def enter_if(self, test: Term | bool, words: str, directions: Iterable[Direction] = DIRECTIONS) -> None:
        _add_guard(self.enter, _guard(test, words), directions)

    def leave_if(self, test: Term | bool, words: str, directions: Iterable[Direction]) -> None:
        _add_guard(self.leave, _guard(test, words), directions)

    def safe_if(self, test: Term | bool, words: str) -> None:
        self.safe += _guard(test, words)

    def win_if(self, test: Term | bool) -> None:
        self.wins = term(test)

    def take_block_if(self, test: Term | bool) -> None:
        self.takes_block = term(test)

    def swallow_once(self, flag: Variable) -> None:
        self.swallows = flag

    def assign_on_entry(self, variable: Variable, value: Term | int) -> None:
        self.on_enter.append(Effect(variable, term(value)))

    def allow(self, letter: str, effects: Iterable[tuple[Variable, Term | int]]) -> None:
        self.actions.setdefault(letter, []).extend(Effect(variable, term(value)) for variable, value in effects)

    def allow_only_if(self, letter: str, test: Term) -> None:
        """An action has no guard, so it begins with an assignment that is out of range unless the test is 1."""
        self.actions[letter].insert(0, Effect(self.task.variable("guard"), test - 1))

    def own_flag(self, name: str) -> Variable:
        """A flag for each cell of this kind."""
        return self.task.cell_flags((name, self.char), [self.char])

    def _compile(self, tile: Tile) -> None:
        """Compile the tile's own rule, and the fields that any tile can have."""
        task, visited = self.task, self.own_flag("visited") if tile.reads_visited else None
        if self.closed:
            self.leave_if(False, "there is a thin wall", self.closed)
            self.enter_if(False, "there is a thin wall", [side.opposite for side in self.closed])
        tile.compile(self)
        if tile.enter_if is not None:
            self.enter_if(task.value_of(tile.enter_if, visited), f"that cell is open only if {tile.enter_if.text}")
        if tile.safe_if is not None:
            self.safe_if(task.value_of(tile.safe_if, visited), f"that cell kills, unless {tile.safe_if.text}")
        if tile.rest_if is not None:
            self.rest += _guard(task.value_of(tile.rest_if), f"a move can end there only if {tile.rest_if.text}")
        self.on_enter += task.effects_of(tile.on_enter, visited)
        if visited is not None:
            self.assign_on_entry(visited, 1)
        if tile.on_press is not None:
            self.allow("P", task.effects_of(tile.on_press))
        if tile.is_avoided:
            tile.forbid_use(self)

    def effect_lists(self) -> list[list[Effect]]:
        return [self.on_enter, *self.actions.values()]

    def step_tests(self) -> Iterator[Term]:
        """What decides whether a step out of the cell, or into it, is open. Each comes once."""
        return iter({guard.test: None for guards in (*self.leave, *self.enter) for guard in guards})


def _guard(test: Term | bool, words: str) -> Guards:
    return () if term(test).is_true else (Guard(term(test), words),)


def _add_guard(steps: list[Guards], guard: Guards, directions: Iterable[Direction]) -> None:
    for direction in directions:
        steps[direction] += guard


class Readout(NamedTuple):
    """A value that the page shows beside the map."""

    sort: str  # "key", "channel" or "variable"
    name: str
    value: Term


class TaskBuilder:
    """A level's compiled tiles, and the variables that they share.

    `is_for_play` gives every row and column a flag, since a player sees them all turn.
    """

    true = TRUE

    def __init__(self, level: Level, *, is_for_play: bool = False) -> None:
        self.level = level
        self.is_for_play = is_for_play
        self.variables: dict[Hashable, Variable] = {}
        self.goal: list[Term] = []  # all must hold
        self.needs_exit = False  # and the walker's cell must win
        self.needs_targets = False  # and every cell that wants a block must have one
        self.invariants: list[Term] = []
        self.readouts: list[Readout] = []
        self.block_count = sum(level.counts[char] for char, tile in level.legend.items() if tile.block)
        self._terms: dict[Hashable, Term] = {}
        for name, start, most in within(level.settings.variables):
            self.variables["variable", name] = Variable(Scope.LEVEL, {}, most=most, start=start)
            self.show("variable", name, self.variables["variable", name].read())
        for name, _ in within(level.settings.inventory):  # the page shows these even if no tile reads them
            function_named("keys").compile(self, name)
        self.tiles = [TileCode(self, char, tile) for char, tile in within(level.legend.items())]
        self.each_move = self.effects_of(level.settings.each_move)
        goal_named(level.goal).compile(self)

    def variable(self, key: Hashable) -> Variable:
        """A flag of the whole level, which starts as 0. Tiles that give the same key share it."""
        if key not in self.variables:
            self.variables[key] = Variable(Scope.LEVEL, {})
        return self.variables[key]

    def cell_flags(self, key: Hashable, chars: Collection[str]) -> Variable:
        """A flag for each cell that has one of the characters."""
        if key not in self.variables:
            *firsts, length = accumulate(map(self.level.counts.__getitem__, chars), initial=0)
            self.variables[key] = Variable(Scope.CELL, dict(zip(chars, firsts, strict=True)), length)
        return self.variables[key]

    def group_flags(self, key: Hashable, groups: Mapping[str, str]) -> Variable:
        """A flag for each group of cells. `groups` maps each character to its group's name."""
        if key not in self.variables:
            numbers = {name: number for number, name in enumerate(dict.fromkeys(groups.values()))}
            members: dict[Hashable, int] = {char: numbers[name] for char, name in groups.items()}
            self.variables[key] = Variable(Scope.GROUP, members, len(numbers))
        return self.variables[key]

    def line_flags(self, lines: Callable[[], tuple[list[int], list[int]]]) -> tuple[Variable, Variable]:
        """A flag for each of some rows, and for each of some columns. The others read as 0, whatever is assigned."""
        if Scope.ROW not in self.variables:
            rows, columns = (range(self.level.height), range(self.level.width)) if self.is_for_play else lines()
            for scope, chosen in (Scope.ROW, rows), (Scope.COLUMN, columns):
                self.variables[scope] = Variable(scope, {line: at for at, line in enumerate(chosen)}, len(chosen))
        return self.variables[Scope.ROW], self.variables[Scope.COLUMN]

    def weight_on(self, chars: list[str]) -> Term:
        """How many of the walker and the blocks are on cells that have one of the characters."""
        return weight_on(tuple(chars), 1 + self.block_count)

    def once(self, key: Hashable, build: Callable[[], Term]) -> Term:
        if key not in self._terms:
            self._terms[key] = build()
        return self._terms[key]

    def promise(self, invariant: Term) -> None:
        """State what holds in every state that can be reached. Heuristics rely on it."""
        if not invariant.is_true:
            self.invariants.append(invariant)

    def show(self, sort: str, name: str, value: Term) -> None:
        self.readouts.append(Readout(sort, name, value))

    def value_of(self, expression: Expression, visited: Variable | None = None) -> Term:
        def leaf(operation: Operation) -> Term:
            match operation.symbol:
                case "number":
                    return term(operation.number)
                case "variable":
                    return self.variables["variable", operation.name].read()
                case "visited":
                    assert visited is not None
                    return visited.read()
            return function_named(operation.symbol).compile(self, operation.name)

        return expression.fold(leaf, lambda symbol, *operands: apply(OPS[symbol], *operands))

    def effects_of(self, assignments: Assignments | None, visited: Variable | None = None) -> list[Effect]:
        steps = assignments.steps if assignments else ()
        return [Effect(self.variables["variable", name], self.value_of(value, visited)) for name, value in steps]

    def effect_lists(self) -> Iterator[list[Effect]]:
        yield self.each_move
        for tile in within(self.tiles):
            yield from tile.effect_lists()

    def tests(self) -> Iterator[Term]:
        """Every term that decides whether a move is legal, where it ends, or whether it wins."""
        yield from self.goal
        for tile in within(self.tiles):
            yield from tile.step_tests()
            yield from (guard.test for guard in (*tile.safe, *tile.rest))
            if self.needs_exit:
                yield tile.wins
            if self.block_count:
                yield from (tile.takes_block, tile.swallows.read() if tile.swallows else FALSE)

    def drop_irrelevant(self) -> None:
        """Relevance analysis: drop the variables on which no test depends, and the assignments to them."""
        effects = [effect for effects in self.effect_lists() for effect in effects]
        writers: dict[Variable, list[Term]] = {}
        for variable, value in within(effects):
            writers.setdefault(variable, []).append(value)
        waiting = [variable for test in self.tests() for variable in test.variables()]
        waiting += [effect.variable for effect in effects if effect.can_fail]
        relevant = set()
        while waiting:
            check_deadline()
            if (variable := waiting.pop()) not in relevant:
                relevant.add(variable)
                waiting += [read for value in writers.get(variable, ()) for read in value.variables()]
        self.variables = {key: variable for key, variable in self.variables.items() if variable in relevant}
        self.invariants = [each for each in within(self.invariants) if relevant.issuperset(each.variables())]
        self.readouts = []
        for kept in self.effect_lists():
            kept[:] = [effect for effect in kept if effect.variable in relevant]
        for tile in self.tiles:
            tile.changed = FALSE
            if not self.needs_exit:
                tile.wins = FALSE
            if not self.block_count:
                tile.takes_block, tile.swallows = FALSE, None
