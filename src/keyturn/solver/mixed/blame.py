"""Words for why a mixed level cannot be won."""

from collections import deque
from collections.abc import Iterator

from keyturn import rules
from keyturn.errors import counted
from keyturn.level import Level, Position, describe


def blame(level: Level, reached: bytes) -> str:
    """`reached` has a byte for each cell: 1 if some legal route enters it."""

    def is_reached(position: Position) -> bool:
        return reached[position[0] * level.width + position[1]] == 1

    keys = level.find(lambda tile: tile.type == "key")
    found = [level.tile(key).name for key in keys if is_reached(key)]
    if level.goal == "exit":
        subject, goals = "the exit", level.find(lambda tile: tile.exit)
    elif missing := sorted(level.key_names().difference(found)):
        subject, goals = f"key {missing[0]}", [key for key in keys if level.tile(key).name == missing[0]]
    else:
        return "every key can be reached, but no one route collects them all"
    for position in _outwards(level, goals):
        if any(map(is_reached, _neighbours(level, position))):
            return _obstacle(level, subject, position, found)
    return f"walls cut {subject} off from the start"


def _neighbours(level: Level, position: Position) -> Iterator[Position]:
    for down, right in rules.STEPS.values():
        row, column = position[0] + down, position[1] + right
        if 0 <= row < level.height and 0 <= column < level.width and level.tile((row, column)).type != "wall":
            yield row, column


def _outwards(level: Level, goals: list[Position]) -> Iterator[Position]:
    """The cells from which the goals could be reached if only walls stood in the way, nearest first."""
    leads_to = {rules.far_end(level, portal): portal for portal in level.find(lambda tile: tile.type == "portal")}
    queue, seen = deque(goals), set(goals)
    while queue:
        position = queue.popleft()
        yield position
        for before in (*_neighbours(level, position), leads_to.get(position, position)):
            if before not in seen:
                seen.add(before)
                queue.append(before)


def _obstacle(level: Level, subject: str, position: Position, found: list[str]) -> str:
    tile = level.tile(position)
    behind = f"{subject} is behind the {tile.type} at {describe(position)}"
    if tile.type == "door":
        needs, fetched = f"{behind}, which needs {counted(tile.needs, 'key')} named {tile.name}", found.count(tile.name)
        if tile.name not in level.key_names():
            return f"{needs}, and there is no such key"
        if fetched < tile.needs:
            return f"{needs}, and {f'only {fetched}' if fetched else 'none'} can be reached"
        return f"{needs}, and no route arrives there with enough in hand"
    if tile.type == "gate":
        return f"{behind}, which is shut whenever the walker gets there"
    if tile.type == "one-way":
        return f"{behind}, which only goes {tile.direction}"
    if tile.type == "room":
        return f"{behind}, which never opens towards the walker"
    return f"{subject} lies beyond {describe(position)}, and the cells that lead there cannot be left that way"
