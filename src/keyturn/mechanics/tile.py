"""The base classes of a mechanic: tiles, goals and functions. The rest of keyturn uses only these methods."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from keyturn.model.code_fields import assignments, expressions_in, test
from keyturn.model.grid import WORDS, Direction, Position, describe
from keyturn.support.fields import FLAG, NAME, Fields, FieldType, Record, field, flag_or_text

if TYPE_CHECKING:
    from keyturn.model.expressions import Assignments, Expression
    from keyturn.model.figures import Badge, Look
    from keyturn.model.level import Level
    from keyturn.model.moves import Event, Happening
    from keyturn.rules.game import Game
    from keyturn.task.builder import TaskBuilder, TileCode
    from keyturn.task.terms import Term

TILE_TYPES: dict[str, type[Tile]] = {}
GOALS: dict[str, Goal] = {}
FUNCTIONS: dict[str, Function] = {}


class LevelFaultError(Exception):
    """The tiles and settings make no valid level. A reader finds the place in its file by `at` and `field`."""

    def __init__(self, cause: str, at: Position | None = None, field: str | None = None) -> None:
        super().__init__(cause)
        self.at = at
        self.field = field

    @classmethod
    def of_tile(cls, level: Level, char: str, cause: str, field: str | None = None) -> LevelFaultError:
        at = next(level.positions(char))
        return cls(f"the {level.legend[char].type} at {describe(at)} {cause}", at, field)


def _read_sides(fields: Fields, field: str) -> tuple[str, ...]:
    sides = fields.get(field)
    if not isinstance(sides, list):
        raise fields.wrong(field, 'a list of sides, such as ["up", "left"]', sides)
    stated = {Fields({field: side}, fields.owner).choice(field, WORDS) for side in sides}
    return tuple(side for side in WORDS if side in stated)


def _read_block(fields: Fields, field: str) -> bool | str:
    value = fields.get(field)
    return value if isinstance(value, bool) else fields.name(field)


SIDES = FieldType(_read_sides, [], lambda text: text.lower().replace(",", " ").split(), list)
BLOCK = FieldType(_read_block, True, flag_or_text)  # the tiles on which a block can start declare a field of this type


class Tile(Record):
    """One kind of cell. The fields here are those that any tile takes, and the move loops apply them.

    The defaults of the methods are those of a cell that is always open, and does nothing.
    """

    type: ClassVar[str]
    holds_start: ClassVar[bool] = False  # `start = [row, column]` may lie on it
    is_point: ClassVar[bool] = False  # in an editor it takes only the cell that holds its centre
    is_ground: ClassVar[bool] = False  # it covers areas, so which of its cells a route crosses is not worth telling

    slide: bool | None = field(FLAG, default=None)  # None means the level's own `slide`
    closed: tuple[str, ...] = field(SIDES, default=())
    block: bool | str = field(None, default=False)
    enter_if: Expression | None = field(test(visited=True), default=None)
    safe_if: Expression | None = field(test(visited=True), default=None)
    rest_if: Expression | None = field(test(), default=None)
    on_enter: Assignments | None = field(assignments(visited=True), default=None)
    on_press: Assignments | None = field(assignments(), default=None)
    required: bool = field(FLAG, default=False)  # `check` fails a level that can be won without using it
    required_group: str | None = field(NAME, default=None)  # using one tile of the group is enough
    is_avoided: bool = field(None, default=False)  # only in the search for a bypass: no move may use it

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        TILE_TYPES[cls.type] = cls

    @classmethod
    def noun(cls) -> str:
        """'a door', 'an exit'."""
        return f"{'an' if cls.type[0] in 'aeiu' else 'a'} {cls.type}"

    def common_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Tile.TYPES}

    def code(self) -> Iterator[tuple[str, Expression | Assignments]]:
        """The designer's expressions and assignments, by field."""
        for name in ("enter_if", "safe_if", "rest_if", "on_enter", "on_press"):
            if (code := getattr(self, name)) is not None:
                yield name, code

    @cached_property
    def reads_visited(self) -> bool:
        return any(each.reads_visited for _, code in self.code() for each in expressions_in(code))

    @cached_property
    def basic_type(self) -> str:
        """The type, if the tile follows the simplest form of its rule; or else ''. Specialised kernels go by this."""
        return self.type if self.is_basic() else ""

    def is_basic(self) -> bool:
        return not (self.slide or self.closed or self.block or self.is_avoided or any(self.code()))

    @property
    def is_exit(self) -> bool:
        return False

    # Reading

    def check_fields(self, fields: Fields) -> None:
        """Raise `FieldError` if fields contradict each other."""

    @classmethod
    def check_level(cls, level: Level) -> None:
        """Raise `LevelFaultError` if a level's tiles of this type do not fit the rest of it."""

    def in_level(self) -> Tile:
        """The tile that a level holds where a file has this one."""
        return self

    def as_exit(self) -> Tile | None:
        """The tile that `exits = [...]` makes of this one, or None if no exit can lie here."""
        return None

    def suggested_characters(self) -> str:
        """Legend characters for `dumps`, the best first."""
        return ""

    # The plain rule. `bars_*` and `kills` return the reason why a step is illegal, or None.

    def bars_leaving(self, game: Game, at: Position, direction: Direction) -> str | None:
        return None

    def bars_entering(self, game: Game, at: Position, direction: Direction) -> str | None:
        return None

    def kills(self, game: Game, at: Position) -> str | None:
        return None

    def enter(self, game: Game, at: Position) -> Happening | None:
        return None

    def is_slippery(self, level: Level) -> bool:
        return level.settings.slide if self.slide is None else self.slide

    def onward(self, level: Level, direction: Direction) -> Direction | None:
        """The direction in which a walker who has entered the cell is sent on."""
        return direction if self.is_slippery(level) else None

    def far_end(self, level: Level, at: Position) -> Position | None:
        """Where a walker who comes to rest here is put."""
        return None

    def act(self, game: Game, at: Position, letter: str) -> bool:
        """Do what T or P does here, and return whether it is legal."""
        return False

    def wins(self, game: Game, at: Position) -> bool:
        """Whether a move that ends here meets the goal `exit`."""
        return False

    def takes_block(self, game: Game, at: Position) -> bool:
        return False

    def swallow(self, game: Game, at: Position) -> bool:
        """A block has entered. Return whether it vanishes."""
        return False

    # Being used

    @property
    def usage_group(self) -> tuple[str, str] | None:
        """What it shares with the other tiles that count as one thing with it, if there can be any."""
        return None if self.required_group is None else ("required", self.required_group)

    def is_used_by(self, game: Game, what: Happening | None) -> bool:
        """Whether an event of the last move on this cell uses the tile. None stands for the walker's entry.

        The first entry is also what picks up a key, and what moves the block that starts here.
        """
        return what is None

    def forbid_use(self, code: TileCode) -> None:
        """The compiled form of that: make each move that uses the tile illegal, and change no other."""
        code.safe_if(False, "the tile would be used")

    def use_in_words(self) -> tuple[str, str]:
        """What using it is, and what is used: ('picking up', 'key')."""
        return ("moving", "block") if self.block else ("entering", self.type)

    # The compiled form

    def compile(self, code: TileCode) -> None:
        """State the plain rule again, as guards and effects."""
        raise NotImplementedError

    # The look

    @property
    def names(self) -> tuple[tuple[str, str], ...]:
        """Each name that ties the tile to others, with its kind: ("key", "small"). Pictures label and colour these."""
        return ()

    def is_changed(self, game: Game, at: Position) -> bool:
        """Whether it is drawn as changed, such as an open door. `TileCode.changed` says the same for the page."""
        return False

    def look(self, badge: Badge, changed: bool) -> Look:
        raise NotImplementedError

    # The wording

    def describe_mistake(self, level: Level) -> str | None:
        """A likely mistake in the tile's fields, such as an unknown key. It follows 'the exit at ...'."""
        return None

    def describe_loss(self, game: Game, event: Event) -> str | None:
        """Describes an event on this tile in a move into a dead end. `game` is the state after the move."""
        return None

    def describe_no_return(self, at: Position) -> str | None:
        """Why stepping here may lead to a dead end, although it changes nothing."""
        return None

    def describe_obstacle(self, level: Level, reached: Callable[[Position], bool]) -> str | None:
        """Why the walker never gets past, to follow 'the exit is behind the door at ..., which'."""
        return None


class Goal:
    """A value of a level's `goal`."""

    name: ClassVar[str]
    instruction: ClassVar[str]  # "Reach the exit"
    predicate: ClassVar[str]  # follows "no order of moves"

    def __init_subclass__(cls) -> None:
        GOALS[cls.name] = cls()

    def is_met(self, game: Game) -> bool:
        raise NotImplementedError

    def compile(self, task: TaskBuilder) -> None:
        raise NotImplementedError

    def absent_subject(self, level: Level) -> str | None:
        """What the goal is about, such as 'key', if the level has none and is therefore won at the start."""
        return None

    def describe_lack(self, game: Game) -> str:
        """What is missing, to follow 'the route ends at ..., '."""
        raise NotImplementedError

    def out_of_reach(self, level: Level, reached: Callable[[Position], bool]) -> tuple[str, list[Position]] | str:
        """For an unsolvable level: the name and cells of a needed thing that is never reached, or else a reason."""
        return f"no order of moves {self.predicate}"


class Function:
    """A function of the designer's expressions, which takes one name."""

    name: ClassVar[str]
    missing: ClassVar[str]  # what to say of a name that the level lacks

    def __init_subclass__(cls) -> None:
        FUNCTIONS[cls.name] = cls()

    def largest(self, level: Level, name: str) -> int | None:
        """The largest value that it can take, or None if the level lacks the name. The least is 0."""
        raise NotImplementedError

    def value(self, game: Game, name: str) -> int:
        raise NotImplementedError

    def compile(self, task: TaskBuilder, name: str) -> Term:
        raise NotImplementedError
