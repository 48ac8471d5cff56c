"""A grid of any tiles -> a level that every later step can trust, or an error that says where it is wrong."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from keyturn.errors import LevelError, Place
from keyturn.formats.fields import START
from keyturn.formats.scan import alphabet_of
from keyturn.level import MAX_PLAIN_NAMES, MAX_THINGS, MAX_WALKERS, Goal, Level, Position, describe
from keyturn.tiles import FLOOR, Tile

Locator = Callable[[Position], Place]
Stated = tuple[Position, Place]  # a position that was given by its numbers, and where it was


def assemble(
    width: int,
    cells: str,
    legend: Mapping[str, Tile],
    *,
    name: str,
    place: Place,
    locate: Locator,
    start: Stated | None = None,
    exits: Iterable[Stated] = (),
    goal: Goal = "exit",
    par: int | None = None,
) -> Level:
    """`legend` has a tile for each character of `cells`, `fields.START` among them. `place` is the whole level's."""
    level = Level(width, cells, {char: legend[char] for char in alphabet_of(cells)}, (), goal, name, par)
    starts = set(_first(level, lambda tile: tile == START, MAX_WALKERS + 1))
    if start is not None:
        starts.add(_on_ground(level, "start", *start))
    level = _finished(level, tuple(sorted(starts)), [_on_ground(level, "exit", *stated) for stated in exits])
    _check_starts(level, place, locate)
    if goal == "exit" and not any(tile.exit for tile in level.legend.values()):
        raise place.error("there is no exit: give an exit tile, or `exits = [[row, column]]`")
    _check_portals(level, locate)
    _check_gates(level, locate)
    _check_groups(level, locate)
    _check_width(level, place)
    return level


def _first(level: Level, wanted: Callable[[Tile], bool], count: int) -> list[Position]:
    """The first few cells whose tiles are wanted, however many there are."""
    found = (islice(level.positions(char), count) for char, tile in level.legend.items() if wanted(tile))
    return sorted(position for some in found for position in some)[:count]


def _on_ground(level: Level, what: str, position: Position, place: Place) -> Position:
    if not (0 <= position[0] < level.height and 0 <= position[1] < level.width):
        size = f"rows 0 to {level.height - 1} and columns 0 to {level.width - 1}"
        raise place.error(f"the {what} at {describe(position)} is off the map, which has {size}")
    if (kind := level.tile(position).type) not in ("floor", "room"):
        raise place.error(f"the {what} at {describe(position)} is on a {kind}; it must be on floor or in a room")
    return position


def _finished(level: Level, starts: tuple[Position, ...], exits: list[Position]) -> Level:
    """Put in the stated exits, and number the tiles from 0, so that up to 256 of them take one byte a cell."""
    chars: dict[Tile, str] = {}

    def char_of(tile: Tile, exit: bool) -> str:
        tile = (FLOOR if tile == START else tile)._replace(exit=exit)
        return chars.setdefault(tile, chr(len(chars)))

    cells = level.cells.translate({ord(char): char_of(tile, tile.exit) for char, tile in level.legend.items()})
    parts, done = [], 0
    for row, column in sorted(set(exits)):
        index = row * level.width + column
        parts += [cells[done:index], char_of(level.tile((row, column)), True)]
        done = index + 1
    cells = "".join([*parts, cells[done:]])
    legend = {char: tile for tile, char in chars.items() if char in cells}
    return Level(level.width, cells, legend, starts, level.goal, level.name, level.par)


def _check_starts(level: Level, place: Place, locate: Locator) -> None:
    if not level.starts:
        raise place.error("there is no start: give a start tile, or `start = [row, column]`")
    if len(level.starts) > MAX_WALKERS:
        raise locate(level.starts[MAX_WALKERS]).error(f"this start is over the limit of {MAX_WALKERS} walkers")
    if len(level.starts) > 1 and not (level.goal == "all-keys" and level.is_plain()):
        raise locate(level.starts[1]).error(
            f"there is a second start at {describe(level.starts[1])}, after the one at {describe(level.starts[0])};"
            ' several need goal = "all-keys" and only walls, floor, plain doors'
            f" and keys of up to {MAX_PLAIN_NAMES} names"
        )


def _fault(level: Level, char: str, locate: Locator, cause: str) -> LevelError:
    position = next(level.positions(char))
    return locate(position).error(f"the {level.legend[char].type} at {describe(position)} {cause}")


def _check_portals(level: Level, locate: Locator) -> None:
    ends: defaultdict[str, int] = defaultdict(int)
    for char, tile in level.legend.items():
        if tile.type in ("portal", "landing"):
            ends[tile.name] += level.cells.count(char)
    for char, tile in level.legend.items():
        if tile.type == "portal" and ends[tile.name] != 2:
            others = ends[tile.name] - 1 or "none"
            cause = f"needs exactly one partner, a portal or a landing named {tile.name!r}, and has {others}"
            raise _fault(level, char, locate, cause)


def _check_gates(level: Level, locate: Locator) -> None:
    channels = {channel for tile in level.legend.values() for channel in tile.channels}
    for char, tile in level.legend.items():
        if tile.type == "gate" and tile.name not in channels:
            raise _fault(level, char, locate, f"answers to {tile.name!r}, but no switch on the map has that name")


def _check_groups(level: Level, locate: Locator) -> None:
    firsts: dict[str, str] = {}
    for char in sorted((char for char, tile in level.legend.items() if tile.group is not None), key=level.cells.index):
        door = level.legend[char]
        first = firsts.setdefault(door.group or "", char)
        if first != char:
            other = level.legend[first]
            field = "key" if door.name != other.name else "count" if door.needs != other.needs else "spends"
            where = describe(next(level.positions(first)))
            cause = f"disagrees on {field!r} with the one at {where}, though both are in group {door.group!r}"
            raise _fault(level, char, locate, cause)


def _check_width(level: Level, place: Place) -> None:
    """A mixed level's state has a bit for each of these things."""
    if level.is_plain() or level.is_rooms():
        return
    tiles = level.legend.items()
    counts = {
        "keys": sum(level.cells.count(char) for char, tile in tiles if tile.type == "key"),
        "spending doors": sum(1 if tile.group else level.cells.count(char) for char, tile in tiles if tile.spends),
        "channels": len({channel for _, tile in tiles for channel in tile.channels}),
        "turnable lines": sum(map(len, level.turnable_lines())),
    }
    for things, count in counts.items():
        if count > MAX_THINGS:
            raise place.error(
                f"there are {count:,} {things}, over the limit of {MAX_THINGS} for a level of mixed tiles"
            )
