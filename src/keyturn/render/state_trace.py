"""A route of a game with its own rules, as it is drawn: its first and last pictures, and the line between them."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from keyturn.model.grid import OFFSETS, Direction, Position
from keyturn.model.state import Grid, Illegal, State, is_position
from keyturn.render.looks import shown
from keyturn.render.state_board import GROUND, Board, Picture
from keyturn.render.strokes import Segment
from keyturn.rules.python import Play, PythonLevel, PythonRules
from keyturn.rules.replay import Replay
from keyturn.rules.rules_file import RulesFault
from keyturn.support.deadline import within

_DIRECTIONS = {OFFSETS[direction]: direction for direction in Direction}
_LONGEST_ROUTE = 600  # characters of it that are written out


class Changes(NamedTuple):
    """As the page reads them."""

    cells: list[tuple[int, int, int, int]]  # the layer, from 0 for the ground; the row; the column; and the look
    values: list[tuple[int, str]]  # the index in `StateTrace.listed`, and the words


class StateTrace:
    """No state is kept but the last. Whatever needs the others plays the route again."""

    def __init__(self, level: PythonLevel, route: str) -> None:
        self.level = level
        self.replay: Replay[Play] = Replay(PythonRules(level), route)
        self.names = self.replay.game.names  # of the legal moves
        self.costs = [0]  # so far, before the first move and after each
        self.listed = [name for name, value in vars(level.first).items() if not isinstance(value, Grid)]
        places = {name: _place(value) for name, value in vars(level.first).items()}
        self._tracks: dict[str, list[Position | None]] = {name: [at] for name, at in places.items() if at}

    def play(self) -> None:
        """An illegal move raises once all before it are traced."""
        for _ in self.replay:
            self.costs.append(self.replay.cost)
            for name, track in self._tracks.items():
                track.append(_place(getattr(self.replay.game.state, name)))

    @cached_property
    def has_costs(self) -> bool:
        """Whether any of its moves costs other than 1."""
        return self.costs != list(range(len(self.costs)))

    @cached_property
    def walker(self) -> str | None:
        """The attribute whose line is drawn: the first that moves, unless it goes negative as a direction does."""

        def rank(name: str) -> tuple[bool, bool]:
            places = set(self._tracks[name])
            return len(places) == 1, any(at and min(at) < 0 for at in places)

        return min(self._tracks, key=rank, default=None)

    @cached_property
    def board(self) -> Board:
        with self._blamed(0):
            return Board(self.level.rules, self.level.first, self.replay.game.state, self.walker)

    @cached_property
    def last(self) -> Picture:
        return self._picture(len(self.names), self.replay.game.state, self.board.first)

    def pictures(self, stride: int = 1) -> Iterator[tuple[int, Picture]]:
        """After every so many moves, and after the last."""
        picture, state = self.board.first, self.level.first
        for moves, name in enumerate(within(self.names), 1):
            with self._blamed(moves - 1):
                try:
                    _, state = self.level.rules.successor(state, name)
                except Illegal:
                    raise self.level.rules.inconsistency(f"gave two results for the move {name} in one state") from None
            if moves % stride == 0 or moves == len(self.names):
                picture = self._picture(moves, state, picture)
                yield moves, picture

    def _picture(self, moves: int, state: State, earlier: Picture) -> Picture:
        with self._blamed(moves):
            return self.board.picture(state, earlier)

    @contextmanager
    def _blamed(self, moves: int) -> Iterator[None]:
        try:
            yield
        except RulesFault as fault:
            raise fault.error(self.level.name, self.level.rules.join(self.names[:moves])) from fault.__cause__

    @cached_property
    def track(self) -> list[Position | None]:
        """The walker's cell before the first move and after each; None where it is not on the map."""
        if self.walker is None:
            return [None] * len(self.costs)
        return list(map(self._on_the_map, within(self._tracks[self.walker])))

    def place_in(self, state: State) -> Position | None:
        """The walker's cell in any state of the level."""
        return None if self.walker is None else self._on_the_map(_place(getattr(state, self.walker)))

    def _on_the_map(self, at: Position | None) -> Position | None:
        return at if at and self.board.shows_positions and self.board.has_map and self.board.holds(at) else None

    def changes(self, old: Picture | None, new: Picture) -> Changes:
        """What turns one picture into another; or, without the first, the bare ground."""
        numbers = {name: number for number, name in enumerate([GROUND, *new.layers])}
        if old is None:
            cells = [(name, at, look) for name, layer in new.layers.items() for at, look in layer.pieces.items()]
        else:
            cells = list(self.board.changes(old, new)) if self.board.has_map else []
        values = [
            (number, new.layers[name].words)
            for number, name in enumerate(self.listed)
            if old is None or new.layers[name] is not old.layers[name]
        ]
        return Changes([(numbers[name], *at, look) for name, at, look in cells], values)

    def hops(self, start: int = 0, stop: int | None = None) -> Iterator[Segment | tuple[Position, Position]]:
        """The walker's moves along a row or a column, and the two ends of any other."""
        for origin, end in within(pairwise(self.track[start : None if stop is None else stop + 1])):
            if origin and end and origin != end:
                down, right = end[0] - origin[0], end[1] - origin[1]
                length = abs(down + right)
                if down and right:
                    yield origin, end
                else:
                    yield Segment(0, 0, _DIRECTIONS[down // length, right // length], origin, end, length)

    def stills(self) -> list[tuple[str, Picture]]:
        """The first picture, and the last if its map differs by more than the line shows. Each has a label."""
        board, last = self.board, self.last
        if not board.has_map:
            return []
        ends, own = (self.track[0], self.track[-1]), GROUND if board.is_custom else self.walker
        if all(layer == own and at in ends for layer, at, _ in board.changes(board.first, last)):
            return [("", board.first)]
        return [("At the start", board.first), (f"After move {len(self.names):,}", last)]

    def values(self) -> list[tuple[str, str, str | None]]:
        """Each attribute that is not a grid: its name, its first value, and its last if the words differ."""
        first, last = self.board.first.layers, self.last.layers
        triples = ((shown(name), first[name].words, last[name].words) for name in self.listed)
        return [(name, old, None if new == old else new) for name, old, new in triples]

    def spelled_route(self) -> str:
        return shown(self.level.rules.join(self.names[: _LONGEST_ROUTE + 1]), _LONGEST_ROUTE)


def _place(value: Any) -> Position | None:
    """A position, or the first in a list of them."""
    if isinstance(value, list | tuple) and value and not is_position(value):
        value = value[0]
    return value if is_position(value) else None
