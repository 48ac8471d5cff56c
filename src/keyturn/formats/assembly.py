"""A grid of any tiles -> a validated level, or an error with its place in the file."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from keyturn.formats.text import check_size
from keyturn.mechanics import function_named, tile_types
from keyturn.mechanics.keys import Key
from keyturn.mechanics.tile import LevelFaultError, Tile
from keyturn.mechanics.unsupported import Unsupported
from keyturn.model.assumptions import MAX_MARKED_CELLS, MissingMechanic
from keyturn.model.code_fields import expressions_in
from keyturn.model.expressions import Assignments, Bounds, Expression, ExpressionError, Operation
from keyturn.model.grid import Position, describe
from keyturn.model.level import MAX_PLAIN_NAMES, MAX_WALKERS, Level, unchecked
from keyturn.model.settings import Settings
from keyturn.support.errors import Place, suggestion
from keyturn.support.fields import FieldError, Fields
from keyturn.support.scan import census
from keyturn.task import BITS_OF_A_BLOCK, MAX_STATE_BITS, search_task, state_bits

Locator = Callable[[Position | None, str | None], Place]  # of a cell, of a field of its tile, or of a level's field
Stated = tuple[Position, Place]  # a position given as [row, column], and its place in the file


def assemble(
    width: int,
    cells: str,
    legend: Mapping[str, Tile],
    settings: Settings,
    *,
    name: str,
    locate: Locator,
    start: Stated | None = None,
    exits: Iterable[Stated] = (),
) -> Level:
    """`legend` has a tile for each character of `cells`, as a file states it. `locate(None, None)` finds the map."""
    drawn = unchecked(width, cells, {char: legend[char] for char in census(cells)}, (), settings, name)
    found = (drawn.positions(char) for char, tile in drawn.legend.items() if tile.type == "start")
    starts = {at for positions in found for at in islice(positions, MAX_WALKERS + 1)}
    level = _renumbered(drawn)
    if start is not None:
        starts.add(_checked_start(level, *start))
    level = unchecked(width, level.cells, level.legend, tuple(sorted(starts)), settings, name)
    if stated := {at: _exit_at(level, at, place) for at, place in exits}:
        level = level.with_tiles(stated)
    return _checked(level, locate).noting(declared_keys=_key_names(legend))


def from_parts(
    width: int, cells: str, legend: dict[str, Tile], starts: Iterable[Position], goal: str, name: str, par: int | None
) -> Level:
    """Validates the arguments of `Level(...)`, and builds the level."""
    place = Place(name)
    if not (isinstance(cells, str) and isinstance(width, int) and width > 0 and cells and len(cells) % width == 0):
        raise place.error(f"the cells must be a string that fills rows of the width {width!r}")
    check_size(len(cells) // width, width, place)
    for char in census(cells):
        if not isinstance(tile := legend.get(char), Tile) or type(tile) is not tile_types().get(tile.type):
            raise place.error(f"the character {char!r} has no tile of a known type in the legend")
    fields = Fields({"goal": goal} | ({} if par is None else {"par": par}), "a level")
    try:
        settings = Settings(**Settings.stated_in(fields))
        positions = tuple(fields.position("starts", at) for at in starts)
    except FieldError as error:
        raise place.error(str(error)) from None
    level = unchecked(
        width, cells, {char: legend[char].in_level() for char in census(cells)}, positions, settings, name
    )
    for at in positions:
        _checked_start(level, at, place)
    return _checked(level, lambda _at, _field: place).noting(declared_keys=_key_names(legend))


def _key_names(legend: Mapping[str, Tile]) -> frozenset[str]:
    return frozenset(tile.name for tile in legend.values() if isinstance(tile, Key))


def _renumbered(level: Level) -> Level:
    """Number the tiles from 0, so that up to 256 of them take one byte a cell."""
    chars: dict[Tile, str] = {}
    table = {ord(char): chars.setdefault(tile.in_level(), chr(len(chars))) for char, tile in level.legend.items()}
    legend = {char: tile for tile, char in chars.items()}
    return unchecked(level.width, level.cells.translate(table), legend, (), level.settings, level.name)


def _tile_at(level: Level, what: str, at: Position, place: Place) -> Tile:
    if not (0 <= at[0] < level.height and 0 <= at[1] < level.width):
        size = f"rows 0 to {level.height - 1} and columns 0 to {level.width - 1}"
        raise place.error(f"the {what} at {describe(at)} is off the map, which has {size}")
    return level.tile(at)


def _checked_start(level: Level, at: Position, place: Place) -> Position:
    tile = _tile_at(level, "start", at, place)
    if tile.block:
        raise place.error(f"the start at {describe(at)} is under a block")
    if not tile.holds_start:
        allowed = "on floor, ice, a target or an exit, or in a room"
        raise place.error(f"the start at {describe(at)} is on {tile.noun()}; it must be {allowed}")
    return at


def _exit_at(level: Level, at: Position, place: Place) -> Tile:
    tile = _tile_at(level, "exit", at, place)
    if (exit := tile.as_exit()) is None:
        where = "under a block" if tile.block else f"on {tile.noun()}"
        raise place.error(f"the exit at {describe(at)} is {where}; it must be on floor or in a room")
    return exit


def _checked(level: Level, locate: Locator) -> Level:
    try:
        _check_ends(level)
        for tile_type in dict.fromkeys(type(tile) for tile in level.legend.values()):
            tile_type.check_level(level)
        _check_expressions(level)
        _check_state_size(level)
    except LevelFaultError as fault:
        raise locate(fault.at, fault.field).error(str(fault)) from None
    missing = [
        MissingMechanic(tile.describe_lack(), tuple(islice(level.positions(char), MAX_MARKED_CELLS)))
        for char, tile in level.legend.items()
        if isinstance(tile, Unsupported)
    ]
    return level.noting(assumptions=tuple(missing)) if missing else level


def _check_ends(level: Level) -> None:
    starts = level.starts
    if not starts:
        raise LevelFaultError("there is no start: give a start tile, or `start = [row, column]`")
    if len(starts) > MAX_WALKERS:
        raise LevelFaultError(f"this start is over the limit of {MAX_WALKERS} walkers", starts[MAX_WALKERS])
    if len(starts) > 1 and not (level.goal == "all-keys" and level.is_plain()):
        raise LevelFaultError(
            f"there is a second start at {describe(starts[1])}, after the one at {describe(starts[0])};"
            ' several need goal = "all-keys" and only walls, floor, plain doors'
            f" and keys of up to {MAX_PLAIN_NAMES} names",
            starts[1],
        )
    if len(starts) > 1 and (at := next((at for at in starts if level.tile(at).required), None)):
        raise LevelFaultError(f"the start at {describe(at)} cannot be required, as there are several walkers", at)
    if level.goal == "exit" and not any(tile.is_exit for tile in level.legend.values()):
        raise LevelFaultError("there is no exit: give an exit tile, or `exits = [[row, column]]`")


def _check_expressions(level: Level) -> None:
    """Their syntax was checked as they were read. Their names and bounds depend on the level."""
    for char, tile in level.legend.items():
        for field, code in tile.code():
            try:
                _check_code(level, code)
            except ExpressionError as error:
                raise LevelFaultError.of_tile(level, char, f"has a wrong {field!r}: {error}", field) from None
    try:
        if level.settings.each_move is not None:
            _check_code(level, level.settings.each_move)
    except ExpressionError as error:
        raise LevelFaultError(f"the 'each_move' of the level is wrong: {error}", field="each_move") from None


def _check_code(level: Level, code: Expression | Assignments) -> None:
    maxima = level.derived(_maxima)

    def largest_of(variable: str) -> int:
        if variable not in maxima:
            advice = suggestion(variable, maxima) if maxima else "declare it in `variables`"
            raise ExpressionError(f"there is no variable {variable[:60]!r}; {advice}")
        return maxima[variable]

    def bounds(leaf: Operation) -> Bounds:
        if leaf.symbol == "number":
            return leaf.number, leaf.number
        if leaf.symbol in ("variable", "visited"):
            return 0, 1 if leaf.symbol == "visited" else largest_of(leaf.name)
        function = function_named(leaf.symbol)
        if (largest := function.largest(level, leaf.name)) is None:
            raise ExpressionError(f"in {function.name}({leaf.name[:60]!r}), {function.missing}")
        return 0, largest

    for step in code.steps if isinstance(code, Assignments) else ():
        largest_of(step.variable)
    for expression in expressions_in(code):
        expression.check_overflow(bounds)


def _maxima(level: Level) -> dict[str, int]:
    return {variable.name: variable.max for variable in level.settings.variables}


def _check_state_size(level: Level) -> None:
    """The specialised kernels have no such limit."""
    if level.is_plain() or level.is_rooms():
        return
    if (bits := state_bits(level.unmarked().derived(search_task))) <= MAX_STATE_BITS:
        return
    raise LevelFaultError(
        f"a state of this level takes {bits:,} bits, over the limit of {MAX_STATE_BITS:,}: one for each key, spending"
        f" door, channel, turnable line or other cell that changes, {BITS_OF_A_BLOCK} for each block, and the variables"
    )
