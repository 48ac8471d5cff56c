"""Words for why a level cannot be won."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from keyturn.mechanics import goal_named
from keyturn.model.grid import DIRECTIONS, Position, describe
from keyturn.model.level import Level
from keyturn.support.deadline import within

_MOST_SUSPECTS = 8  # blocks, each of which takes a search

Enters = Callable[[Level, Position], bool]  # whether a search finds, in time, a legal route that enters the cell


def describe_obstacle(level: Level, reached: bytes, enters: Enters) -> str:
    """`reached` has a byte for each cell: 1 if some legal route enters it."""

    def is_reached(position: Position) -> bool:
        return reached[level.index(position)] == 1

    missed = goal_named(level.goal).out_of_reach(level, is_reached)
    if isinstance(missed, str):
        return missed
    subject, goals = missed
    for at in within(_outwards(level, goals)):
        if any(map(is_reached, _neighbours(level, at))):
            tile = level.tile(at)
            if not is_reached(at) and (blocks := _blocks_in_the_way(level, at, enters)):
                return _describe_blocks(subject, at, blocks, is_goal=at in goals)
            if (cause := tile.describe_obstacle(level, is_reached)) is not None:
                return f"{subject} is behind the {tile.type} at {describe(at)}, which {cause}"
            if tile.enter_if is not None or tile.safe_if is not None:
                field = "enter_if" if tile.enter_if is not None else "safe_if"
                return f"{subject} is behind {describe(at)}, whose {field} is false whenever the walker gets there"
            if at in goals:
                return f"the walker comes next to {subject}, but no legal move enters it"
            return f"{subject} lies beyond {describe(at)}, and no legal move enters that cell"
    return f"walls cut {subject} off from the start"


def _blocks_in_the_way(level: Level, at: Position, enters: Enters) -> list[Position]:
    """One block without which the walker enters the cell; or else all, nearest first, if it does without them all."""

    def enters_without(gone: list[Position]) -> bool:
        return enters(level.with_tiles({each: level.tile(each).replace(block=False) for each in gone}), at)

    blocks = sorted(level.find(lambda tile: tile.block), key=lambda each: abs(each[0] - at[0]) + abs(each[1] - at[1]))
    if not (blocks and enters_without(blocks)):
        return []
    return next(([each] for each in blocks[:_MOST_SUSPECTS] if enters_without([each])), blocks)


def _describe_blocks(subject: str, at: Position, blocks: list[Position], is_goal: bool) -> str:
    if at == blocks[0]:
        return f"{subject} is behind the block at {describe(at)}, which cannot be pushed out of the way"
    first = f"that starts at {describe(blocks[0])}"
    keeps = f"blocks, such as the one {first}, keep" if blocks[1:] else f"the block {first} keeps"
    if is_goal:
        return f"{keeps} the walker from {subject}"
    return f"{subject} lies beyond {describe(at)}, and {keeps} the walker out of that cell"


def _neighbours(level: Level, at: Position) -> Iterator[Position]:
    for direction in DIRECTIONS:
        beside = level.beside(at, direction)
        if beside is None or (tile := level.tile(beside)).type == "wall":
            continue
        if direction.word not in level.tile(at).closed and direction.opposite.word not in tile.closed:
            yield beside


def _outwards(level: Level, goals: list[Position]) -> Iterator[Position]:
    """The cells from which the goals could be reached if only walls stood in the way, nearest first."""
    portals_to = defaultdict(list)
    for at in level.find(lambda tile: tile.is_point):
        portals_to[level.tile(at).far_end(level, at)].append(at)
    queue, seen = deque(goals), set(goals)
    while queue:
        yield (at := queue.popleft())
        for before in (*_neighbours(level, at), *portals_to.get(at, ())):
            if before not in seen:
                seen.add(before)
                queue.append(before)
