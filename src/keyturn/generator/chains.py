"""Keys that must be fetched one after another: each lies in a dead end, behind the door of the key before it."""

from keyturn.generator.canvas import FLOOR, Canvas

_TRIES = 8  # dead ends to choose the furthest from
_ROOMY = 10_000  # cells, past which any dead end is far enough


class _Tree:
    """The shortest ways from the start to every floor cell."""

    def __init__(self, canvas: Canvas, start: int) -> None:
        self.canvas = canvas
        self.parents = {start: start}
        self.reached = [start]
        for cell in self.reached:
            for beyond in canvas.neighbours(cell):
                if canvas.cells[beyond] == FLOOR and beyond not in self.parents:
                    self.parents[beyond] = cell
                    self.reached.append(beyond)

    def dead_end(self) -> list[int]:
        """A way from the start, over floor alone, that cannot be made longer."""
        way = [self.canvas.chance.pick(self.reached)]
        while (parent := self.parents[way[-1]]) != way[-1]:
            if self.canvas.cells[way[-1]] != FLOOR:
                way.clear()
            way.append(parent)
        way.reverse()
        while onward := self._children(way[-1]):
            way.append(self.canvas.chance.pick(onward))
        return way

    def _children(self, cell: int) -> list[int]:
        around = self.canvas.neighbours(cell)
        return [child for child in around if self.parents.get(child) == cell and self.canvas.cells[child] == FLOOR]


def _apart(way: list[int], other: list[int]) -> int:
    shared = sum(map(int.__eq__, way, other))
    return len(way) + len(other) - 2 * shared


def lay_chain(canvas: Canvas) -> None:
    """Works back from the goal. It stops early if the floor runs out."""
    canvas.place_missing(canvas.judge.start)
    tree = _Tree(canvas, canvas.cells.index(ord(canvas.judge.start)))
    keys = canvas.chance.shuffled(canvas.keys)
    prizes = [canvas.judge.exit or keys[0].upper(), *keys]  # with no exit, the last key's door has nothing to guard
    way: list[int] = []
    for prize, opener in zip(prizes, [*prizes[1:], ""], strict=True):
        choices = [tree.dead_end() for _ in range(_TRIES if canvas.area <= _ROOMY else 1)]
        distances = [_apart(choice, way) for choice in choices]
        way = choices[distances.index(max(distances))]
        if len(way) < 2:
            return
        canvas.cells[way[-1]] = ord(prize)
        if opener and opener.upper() != prize and len(way) > 2:
            canvas.cells[way[-2]] = ord(opener.upper())
