"""An episode at one moment, as the plain data that the kernel takes. The numbers are those of task.hpp."""

from dataclasses import dataclass, field
from typing import NamedTuple

EMPTY, FLOOR, GOAL, LAVA, DOORWAY, WALL, OUTSIDE = range(7)  # terrain
KEY, BALL, BOX = range(3)  # shapes
OPEN, CLOSED, LOCKED = range(3)  # the states of a door
ENTER, DECLARE, GO_TO, OPEN_DOOR, PICK_UP, PUT = range(6)  # verbs
STANDARD, MEMORY, PUT_NEAR, RED_BLUE = range(4)  # variants of the rules

NONE = -1
NOWHERE, IN_BOX, STALE = 0, 1, 1 << 15  # in place of an object's cell; STALE + cell is where a verifier last saw it
MOST_CLAUSES = 4
LONGEST_SIDE = 179  # so that every cell's number, with a border, is below STALE

OBJECT_CELL, OBJECT_CONTENT = 2, 3  # indices in an object's record
ROLES = -1  # the index, in an object's or a door's record, of a bit for each clause that refers to it


class UnsupportedError(ValueError):
    """The environment is random, has no goal, or has rules that keyturn does not model."""


class Clause(NamedTuple):
    """One condition of a mission, such as "open the red door"."""

    verb: int
    is_second: bool  # whether it counts only once all the others are done
    is_strict: bool  # whether a wrong action of its kind loses
    cells: list[int]  # to enter, to stand on, to face or to drop on, besides those that objects give


@dataclass(slots=True)
class Task:
    stride: int
    terrain: bytes
    cell: int
    heading: int
    steps_left: int
    hand: int = NONE
    done: int = 0  # a bit for each clause
    variant: int = STANDARD
    losing_cell: int = NONE
    anchor_cell: int = NONE
    objects: list[list[int]] = field(default_factory=list)  # shape, colour, cell, content, roles
    doors: list[list[int]] = field(default_factory=list)  # colour, cell, state, roles
    clauses: list[Clause] = field(default_factory=list)
    is_over: bool = False  # whether the state shows that the episode has ended
    is_won: bool = False
