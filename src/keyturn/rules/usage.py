"""Which of a level's things a route uses, by the plain rules."""

from collections.abc import Callable, Hashable, Iterator

from keyturn.mechanics.tile import Tile
from keyturn.model.grid import Position
from keyturn.model.level import Level
from keyturn.model.moves import Happening, Move
from keyturn.rules.replay import Replay
from keyturn.rules.tiles import TileRules
from keyturn.support.deadline import within

Thing = tuple[Position, ...]  # its cells in reading order. It is used if any of them is.


def things_of(level: Level, wanted: Callable[[Tile], object]) -> list[Thing]:
    """The wanted tiles, in reading order. Each cell is a thing of its own, unless its tile belongs to a group."""
    things: dict[Hashable, list[Position]] = {}
    for at in within(level.find(wanted)):
        things.setdefault(level.tile(at).usage_group or at, []).append(at)
    return list(map(tuple, things.values()))


def used_cells(level: Level, route: str) -> set[Position]:
    """Of a legal route."""
    replay = Replay(TileRules(level), route)
    contacts = (contact for move in replay for contact in _contacts(level, move))
    return {at for at, what in contacts if level.tile(at).is_used_by(replay.game, what)}


def _contacts(level: Level, move: Move) -> Iterator[tuple[Position, Happening | None]]:
    """Each cell that the walker enters, with None; and each event, which for a push is on every cell of the block."""
    yield from ((at, None) for at in move.path[1:])
    for what, at, to, direction in move.events:
        yield at, what
        while what is Happening.PUSHED and to and direction is not None and at != to:
            at = level.beside(at, direction) or to
            yield at, what
