"""The map of an SVG picture: the ground, the route, and the things on top. A cell is `CELL` units wide."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby

from keyturn.level import Level, Position
from keyturn.render import markup, shapes
from keyturn.render.bitmap import ground_image
from keyturn.render.lanes import Lanes, Shift, lanes_of
from keyturn.render.legs import Leg
from keyturn.render.scene import Scene
from keyturn.render.shapes import CELL, Figure, Outline, Writing
from keyturn.rules import STEPS

_MOST_DETAILED_CELLS = 160 * 160
_MOST_ENLARGED_THINGS = 300
_CORNERS = [(35, 5), (35, 35), (5, 35), (5, 5)]  # for the numbers of the legs that end in one cell


def is_detailed(level: Level) -> bool:
    return len(level.cells) <= _MOST_DETAILED_CELLS


def number_badge(number: int, colour: str, x: float, y: float) -> Figure:
    ring = Outline(shapes.circle(x, y, 7.5), "paper", colour, 1.5)
    return [ring, Writing(str(number), "ink", 10 if number < 10 else 8.5, x, y)]


class Board:
    """`zoom` enlarges the things and the route of a level whose cells are too small to see."""

    def __init__(self, scene: Scene, zoom: float) -> None:
        self.scene = scene
        self.level = scene.level
        self.zoom = zoom

    def draw(self, numbered_legs: int) -> str:
        ground = self._ground() if is_detailed(self.level) else self._image()
        return "\n".join(filter(None, [*ground, *self._route(), *self._things(), *self._numbers(numbered_legs)]))

    def _image(self) -> Iterator[str]:
        size = f'width="{self.level.width * CELL}" height="{self.level.height * CELL}" preserveAspectRatio="none"'
        yield f'<image {size} opacity="0.4" xlink:href="{ground_image(self.scene)}"/>'

    def _ground(self) -> Iterator[str]:
        level, reached = self.level, self.scene.reached
        height, width = level.height * CELL, level.width * CELL
        yield markup.outline(Outline(f"M0 0h{width}v{height}H0z", "floor", "edge", 1))
        lines = [f"M0 {y}h{width}" for y in range(CELL, height, CELL)]
        lines += [f"M{x} 0v{height}" for x in range(CELL, width, CELL)]
        yield markup.outline(Outline("".join(lines), stroke="edge", width=0.5))
        for part in ("room", "wall"):
            yield markup.outline(Outline(self._blocks(part), part, part, 0.6))
        for char, tile in level.legend.items():
            if tile.type == "room":
                yield self._stamps(shapes.figure_of(tile, self.scene.labels), list(level.positions(char)))
        if reached is not None:
            cells = level.find(lambda tile: tile.type != "wall")
            yield self._stamps(shapes.UNREACHED, [at for at in cells if not reached[at[0] * level.width + at[1]]])

    def _blocks(self, tile_type: str) -> str:
        """One path over all the cells of a type."""
        level = self.level
        marks = {ord(char): "#" if tile.type == tile_type else " " for char, tile in level.legend.items()}
        cells = level.cells.translate(marks)
        return "".join(
            f"M{run.start() * CELL} {row * CELL}h{len(run[0]) * CELL}v{CELL}h-{len(run[0]) * CELL}z"
            for row in range(level.height)
            for run in re.finditer("#+", cells[row * level.width : (row + 1) * level.width])
        )

    def _things(self) -> Iterator[str]:
        scene, level = self.scene, self.level
        things = {char: tile for char, tile in level.legend.items() if tile.type not in ("wall", "floor", "room")}
        if is_detailed(level) or self._count(things) <= _MOST_ENLARGED_THINGS:
            for char, tile in things.items():
                yield self._stamps(shapes.figure_of(tile, scene.labels), list(level.positions(char)))
        exits = [char for char, tile in level.legend.items() if tile.exit and level.goal == "exit"]
        if is_detailed(level) or self._count(exits) <= _MOST_ENLARGED_THINGS:
            yield self._stamps(shapes.EXIT, [at for char in exits for at in level.positions(char)])
        for walker, start in enumerate(level.starts):
            yield self._stamps(shapes.start_figure(walker, len(level.starts)), [start])
        if is_detailed(level):
            yield from self._turns()
        blockers = scene.blockers if is_detailed(level) else scene.blockers[:_MOST_ENLARGED_THINGS]
        yield self._stamps(shapes.BLOCKER, list(blockers))
        yield self._stamps(shapes.FAULT, [scene.fault] if scene.fault else [])

    def _count(self, chars: Iterable[str]) -> int:
        return len(self.level.cells) - len(self.level.cells.translate(dict.fromkeys(map(ord, chars))))

    def _turns(self) -> Iterator[str]:
        """On a start, the mark moves into a corner."""
        cells = {step.origin for step in self.scene.steps if step.letter == "T"}
        yield self._stamps(shapes.TURN, sorted(cells.difference(self.level.starts)))
        for row, column in sorted(cells.intersection(self.level.starts)):
            yield markup.placed(markup.figure(shapes.TURN), column * CELL - 6, row * CELL + 18, 0.7)

    def _stamps(self, figure: Figure, cells: list[Position]) -> str:
        """A figure in each cell. Its id follows from its content, so pictures in one notebook cannot clash."""
        if not cells:
            return ""
        content = markup.figure(figure)
        if self.zoom != 1:
            content = markup.placed(content, CELL * (1 - self.zoom) / 2, CELL * (1 - self.zoom) / 2, self.zoom)
        if len(cells) == 1:
            return markup.placed(content, cells[0][1] * CELL, cells[0][0] * CELL)
        name = "kt" + sha256(content.encode()).hexdigest()[:8]
        uses = (f'<use xlink:href="#{name}" x="{column * CELL}" y="{row * CELL}"/>' for row, column in cells)
        return f'<defs><g id="{name}">{content}</g></defs>{"".join(uses)}'

    def _route(self) -> Iterator[str]:
        lanes = lanes_of(self.scene.steps)
        width = lanes.stroke * CELL if self.zoom == 1 else 3 * self.zoom
        for leg in self.scene.legs:
            yield markup.outline(Outline(self._line(leg, lanes), stroke=leg.colour, width=width))
            if self.zoom == 1:
                yield markup.outline(Outline(self._arrows(leg, lanes), leg.colour))
        jumps = {(step.entered, step.end) for step in self.scene.steps if step.end != step.entered}
        for portal, far_end in sorted(jumps):
            path = f"M{_point(portal, (0, 0))}L{_point(far_end, (0, 0))}"
            line = markup.outline(Outline(path, "", self.scene.labels.hue(self.level.tile(portal)), width * 0.6))
            yield f'<g stroke-dasharray="0.1 {markup.number(width * 1.6)}">{line}</g>'

    def _line(self, leg: Leg, lanes: Lanes) -> str:
        """It starts where the leg before it ended, so that a turn on the spot leaves no gap."""
        steps, parts = self.scene.steps, []
        before = steps[leg.start - 1] if leg.start else None
        if before and before.letter in STEPS and before.entered == steps[leg.start].origin:
            parts.append(_point(before.entered, lanes.shifts[leg.start - 1][1]))
        for run in self._runs(leg):
            parts.append(_point(steps[run[0]].origin, lanes.shifts[run[0]][0]))
            parts.append(_point(steps[run[-1]].entered, lanes.shifts[run[-1]][1]))
        points = [point for point, _ in groupby(parts)]
        return "M" + "L".join(points) if len(points) > 1 else ""

    def _arrows(self, leg: Leg, lanes: Lanes) -> str:
        """An arrowhead on the middle step of each straight run."""
        size, heads = lanes.stroke * 1.25, []
        for run in self._runs(leg):
            step, (leaving, entering) = self.scene.steps[run[len(run) // 2]], lanes.shifts[run[len(run) // 2]]
            down, right = STEPS[step.letter]
            x, y = (leaving[0] + entering[0] + right) / 2, (leaving[1] + entering[1] + down) / 2
            corners = [(right, down), (-right - down, -down + right), (-right + down, -down - right)]
            heads.append("M" + "L".join(_point(step.origin, (x + dx * size, y + dy * size)) for dx, dy in corners))
        return "z".join(heads)

    def _runs(self, leg: Leg) -> list[list[int]]:
        runs = groupby(range(leg.start, leg.stop), lambda index: self.scene.steps[index].letter)
        return [list(run) for letter, run in runs if letter in STEPS]

    def _numbers(self, legs: int) -> Iterator[str]:
        ended: Counter[Position] = Counter()
        for number, leg in enumerate(self.scene.legs[:legs], 1):
            cell = self.scene.steps[leg.stop - 1].entered
            if leg.stop < len(self.scene.steps) and self.scene.steps[leg.stop].letter not in STEPS:
                continue  # the turn or the press that follows marks this cell
            if ended[cell] < len(_CORNERS):
                yield self._stamps(number_badge(number, leg.colour, *_CORNERS[ended[cell]]), [cell])
            ended[cell] += 1


def _point(cell: Position, shift: Shift) -> str:
    return f"{markup.number((cell[1] + 0.5 + shift[0]) * CELL)} {markup.number((cell[0] + 0.5 + shift[1]) * CELL)}"
