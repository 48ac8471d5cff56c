"""What one move does. This module is the specification: every search must agree with it, and it knows of none."""

from collections.abc import Iterator
from typing import NamedTuple

from keyturn.errors import counted
from keyturn.level import Level, Position, describe
from keyturn.tiles import Tile

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
DIRECTIONS = {"U": "up", "D": "down", "L": "left", "R": "right"}
MOVES = "UDLRTP"
_TURNED = {"vertical": "horizontal", "horizontal": "vertical"}


class IllegalMoveError(Exception):
    """A move that the rules forbid; the message is the cause."""


class State(NamedTuple):
    """Everything that changes while a level is played."""

    walkers: tuple[Position, ...]
    taken: frozenset[Position] = frozenset()  # key cells that have been emptied
    held: tuple[str, ...] = ()  # the name of each key in hand, sorted
    found: frozenset[str] = frozenset()  # names that have ever been picked up
    opened: frozenset[str | Position] = frozenset()  # spending doors, by `lock_of`
    channels: frozenset[str] = frozenset()  # those that are on
    turned_rows: int = 0  # a bit for each row that was turned an odd number of times
    turned_columns: int = 0


def start(level: Level) -> State:
    return State(level.starts)


def won(level: Level, state: State) -> bool:
    if level.goal == "exit":
        return level.tile(state.walkers[0]).exit
    return all(tile.name in state.found for tile in level.legend.values() if tile.type == "key")


def move(level: Level, state: State, letter: str, walker: int = 0) -> State:
    """The state after one move, from a state that is not yet won."""
    here = state.walkers[walker]
    tile = level.tile(here)
    if letter in STEPS:
        return _step(level, state, letter, walker)
    if letter == "T":
        if tile.type != "room":
            raise IllegalMoveError(f"{describe(here)} is not a room, so nothing turns")
        rows, columns = state.turned_rows ^ 1 << here[0], state.turned_columns ^ 1 << here[1]
        return state._replace(turned_rows=rows, turned_columns=columns)
    if letter == "P":
        if tile.type != "switch" or tile.on_enter:
            raise IllegalMoveError(f"there is no switch to press at {describe(here)}")
        return _flip(state, tile)
    raise IllegalMoveError(f"{letter!r} is not a move; the moves are U, D, L, R, T and P")


def successors(level: Level, state: State) -> Iterator[tuple[int, str, State]]:
    """Each legal move as (walker, letter, next state). Winning ends the level, so a won state has none."""
    if won(level, state):
        return
    for walker in range(len(state.walkers)):
        for letter in MOVES:
            try:
                yield walker, letter, move(level, state, letter, walker)
            except IllegalMoveError:
                continue


def lock_of(door: Tile, position: Position) -> str | Position:
    """What a spending door is known by: its group, or else its cell."""
    return position if door.group is None else door.group


def gate_is_open(state: State, gate: Tile) -> bool:
    return gate.starts_open != (gate.name in state.channels)


def opening_of(state: State, room: Tile, position: Position) -> str:
    """A room's opening now. It is turned when exactly one of its row and its column is."""
    turned = (state.turned_rows >> position[0] ^ state.turned_columns >> position[1]) & 1
    return _TURNED.get(room.opening, room.opening) if turned else room.opening


def far_end(level: Level, portal: Position) -> Position:
    name = level.tile(portal).name
    ends = level.find(lambda tile: tile.type in ("portal", "landing") and tile.name == name)
    return next(end for end in ends if end != portal)


def _step(level: Level, state: State, letter: str, walker: int) -> State:
    here = state.walkers[walker]
    there = (here[0] + STEPS[letter][0], here[1] + STEPS[letter][1])
    if not (0 <= there[0] < level.height and 0 <= there[1] < level.width):
        raise IllegalMoveError(f"it leaves the map from {describe(here)}")
    tile = level.tile(there)
    _check_direction(state, level.tile(here), here, letter)
    _check_direction(state, tile, there, letter)
    state = _enter(state, tile, there)
    if tile.type == "portal":
        there = far_end(level, there)
    return State((*state.walkers[:walker], there, *state.walkers[walker + 1 :]), *state[1:])


def _check_direction(state: State, tile: Tile, position: Position, letter: str) -> None:
    """One-ways and rooms limit the direction of a step, both in and out."""
    if tile.type == "one-way" and tile.direction != DIRECTIONS[letter]:
        raise IllegalMoveError(f"the one-way at {describe(position)} only goes {tile.direction}")
    if tile.type == "room":
        axis, sides = ("vertical", "up and down") if letter in "UD" else ("horizontal", "left and right")
        if opening_of(state, tile, position) not in ("both", axis):
            raise IllegalMoveError(f"the room at {describe(position)} is not open {sides}")


def _enter(state: State, tile: Tile, position: Position) -> State:
    if tile.type == "wall":
        raise IllegalMoveError(f"there is a wall at {describe(position)}")
    if tile.type == "gate" and not gate_is_open(state, tile):
        raise IllegalMoveError(f"the gate at {describe(position)} is shut")
    if tile.type == "key" and position not in state.taken:
        held = tuple(sorted((*state.held, tile.name)))
        return state._replace(taken=state.taken | {position}, held=held, found=state.found | {tile.name})
    if tile.type == "door" and lock_of(tile, position) not in state.opened:
        return _unlock(state, tile, position)
    if tile.type == "switch" and tile.on_enter:
        return _flip(state, tile)
    return state


def _unlock(state: State, door: Tile, position: Position) -> State:
    in_hand = state.held.count(door.name)
    if in_hand < door.needs:
        wanted = f"{counted(door.needs, 'key')} named {door.name!r}"
        raise IllegalMoveError(f"the door at {describe(position)} needs {wanted}, and the walker holds {in_hand}")
    if not door.spends:
        return state
    first = state.held.index(door.name)
    held = state.held[:first] + state.held[first + door.needs :]
    return state._replace(held=held, opened=state.opened | {lock_of(door, position)})


def _flip(state: State, switch: Tile) -> State:
    channels = frozenset(switch.channels)
    return state._replace(channels=state.channels | channels if switch.once else state.channels ^ channels)
