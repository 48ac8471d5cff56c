"""A still picture of a level of tiles: the headline, the map, the legs and the legend."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from keyturn.model.figures import CELL, Figure, Outline, Writing, circle
from keyturn.model.grid import OFFSETS, Direction, Position
from keyturn.render.bitmap import overview_image, route_image
from keyturn.render.card import TEXT, Card, drawing, outline, placed, svg_file
from keyturn.render.lanes import Lane, lanes_of
from keyturn.render.looks import ASSUMED, BLOCKER, FAULT, TURN, UNREACHED, start_look
from keyturn.render.scene import TileScene
from keyturn.render.svg_map import MOST_ENLARGED_THINGS, SvgMap, arrowhead, dotted, over_the_edge, point
from keyturn.support.deadline import within

_MOST_LEGS = 60
_MOST_STROKED_STEPS = 50_000  # in an overview; a longer route is an image
_CORNERS = [(35, 5), (35, 35), (5, 35), (5, 5)]  # for the numbers of the legs that end in one cell


def svg_of(scene: TileScene) -> str:
    legs, drawn = scene.trace.legs, _TileMap(scene)
    card = Card(scene, drawn.width * drawn.cell)
    card.pictures([("", drawn.draw())], drawn.width * drawn.cell, drawn.height * drawn.cell, drawn.cell / CELL)
    listed = enumerate(legs[:_MOST_LEGS], 1)
    card.table([(drawing(_leg_number(number, leg.colour, 10, 10)), leg.words) for number, leg in listed], "ink")
    if len(legs) > _MOST_LEGS:
        card.paragraph(f"and {len(legs) - _MOST_LEGS:,} more legs", TEXT, "faint")
    _add_legend(card, scene, drawn.is_detailed)
    return card.finish()


def thumbnail_of(scene: TileScene) -> str:
    return svg_file(scene.title, scene.level.width * CELL, scene.level.height * CELL, [_TileMap(scene).draw()])


def _add_legend(card: Card, scene: TileScene, is_detailed: bool) -> None:
    entries = scene.legend(is_still=is_detailed)
    if not is_detailed:
        card.paragraph("This level is too large to draw every tile. The HTML page can zoom in.", TEXT, "faint")
        entries = [look for look in entries if not look.turns]
    card.legend(entries)
    card.paragraph(" ".join(scene.looks.notes()), TEXT, "faint")


def _leg_number(number: int, colour: str, x: float, y: float) -> Figure:
    ring = Outline(circle(x, y, 7.5), "paper", colour, 1.5)
    return ring, Writing(str(number), "ink", 10 if number < 10 else 8.5, x, y)


class _TileMap(SvgMap):
    """The ground, the route, and the things on top."""

    def __init__(self, scene: TileScene) -> None:
        super().__init__(scene.level.height, scene.level.width)
        self.scene = scene
        self.level = scene.level
        self.looks = scene.looks
        self.trace = scene.trace
        self.game = scene.looks.start

    def draw(self) -> str:
        ground = self._ground() if self.is_detailed else [self._image(overview_image(self.scene), 0.4)]
        layers = [*ground, *self._route(), *self._things(), *self._blocks(), *self._marks(), *self._numbers()]
        return "\n".join(filter(None, layers))

    def _ground(self) -> Iterator[str]:
        level, reached = self.level, self.scene.reached
        cells = [divmod(index, level.width) for index in range(len(level.cells))]
        forms = [self.looks.now(self.game, at) for at in within(cells)]
        covering = {form.own.ground for form in forms if form.own.is_solid or form.own.turns}
        yield from self._floor(
            [form.own.ground for form in forms], covering, "glint" if level.settings.slide else "edge"
        )
        yield from self._layer((at, form.under + form.sides) for at, form in zip(cells, forms, strict=True))
        if reached is not None:
            triples = zip(cells, forms, reached, strict=True)
            yield self._stamps(
                UNREACHED.figure, [at for at, form, is_in in triples if not (is_in or form.own.is_solid)]
            )

    def _things(self) -> Iterator[str]:
        """In an overview, exits are still drawn if only the other things are too many."""
        level, forms = self.level, self.looks.forms
        for exits in (False, True):
            chars = [char for char, tile in level.legend.items() if tile.is_exit == exits]
            chars = [char for char in within(chars) if any(form.over for form in forms[char])]
            if self._is_few(sum(level.counts[char] for char in chars)):
                cells = level.find({level.legend[char] for char in chars}.__contains__)
                yield from self._layer((at, self.looks.now(self.game, at).over) for at in cells)

    def _blocks(self) -> Iterator[str]:
        looks, blocks = self.looks, self.game.blocks
        if not self._is_few(len(blocks)):
            return
        if self.is_detailed:
            for name, pushes in groupby(sorted(set(self.trace.pushes)), lambda push: push.name):
                path = "".join(self._straight(push.origin, push.end, push.direction) for push in pushes)
                yield dotted(path, looks.block(name).overview, 3)
            yield from self._layer((at, looks.block_end(name).figure) for at, name in self.trace.block_ends.items())
        yield from self._layer((at, looks.block(name, looks.is_home(name, at)).figure) for at, name in blocks.items())

    def _marks(self) -> Iterator[str]:
        scene, starts, turns = self.scene, self.level.starts, self.trace.turns
        for walker, start in enumerate(starts):
            figure = start_look(walker, len(starts)).figure
            if self.is_detailed and self.looks.now(self.game, start).own.title and not self.looks.own(start).is_terrain:
                yield placed(drawing(figure), start[1] * CELL - 4, start[0] * CELL - 4, 0.6)  # clear of the tile
            else:
                yield self._stamps(figure, [start])
        if self.is_detailed:
            yield self._stamps(TURN.figure, sorted(turns.difference(starts)))
            for row, column in sorted(turns.intersection(starts)):  # in a corner, clear of the start
                yield placed(drawing(TURN.figure), column * CELL - 6, row * CELL + 18, 0.7)
        if self._is_few(len(self.looks.assumed)):
            yield self._stamps(ASSUMED.figure, sorted(self.looks.assumed))
        yield self._stamps(BLOCKER.figure, list(scene.blockers[: None if self.is_detailed else MOST_ENLARGED_THINGS]))
        yield self._stamps(FAULT.figure, [scene.fault] if scene.fault else [])

    def _route(self) -> Iterator[str]:
        if not self.is_detailed and self.trace.step_count > _MOST_STROKED_STEPS:
            yield self._image(route_image(self.scene), 1)
            return
        segments = self.trace.segments
        lanes, stroke = lanes_of(self.trace) if self.is_detailed else ([], 0)
        lanes = lanes or [Lane()] * len(segments)
        width = stroke * CELL if self.is_detailed else 3 * self.zoom
        for leg, group in groupby(within(range(len(segments))), lambda index: segments[index].leg):
            indices, colour = list(group), self.trace.legs[leg].colour
            yield outline(Outline(self._line(segments, indices, lanes), stroke=colour, width=width))
            if self.is_detailed:
                heads = (arrowhead(segments[index], lanes[index], stroke * 1.25) for index in within(indices))
                yield outline(Outline("z".join(heads), colour))
        for origin, far_end in within(sorted(self.trace.jumps)):
            hue = self.looks.badge(self.level.tile(origin)).hue
            yield dotted(f"M{point(origin)}L{point(far_end)}", hue, width * 0.6)

    def _straight(self, origin: Position, end: Position, direction: Direction) -> str:
        """A block's way, which may lead over the edge of the map."""
        down, right = OFFSETS[direction]
        if (end[0] - origin[0]) * down + (end[1] - origin[1]) * right > 0:
            return f"M{point(origin)}L{point(end)}"
        height, width = self.level.height - 1, self.level.width - 1
        last = (height * (down > 0), origin[1]) if down else (origin[0], width * (right > 0))
        first = (height - last[0], last[1]) if down else (last[0], width - last[1])
        return f"M{point(origin)}{over_the_edge(last, first, direction)}L{point(end)}"

    def _numbers(self) -> Iterator[str]:
        legs, ended = self.trace.legs, Counter[Position]()
        for number, leg in enumerate(legs if len(legs) <= _MOST_LEGS else (), 1):
            if leg.stop in self.trace.on_the_spot and not self._jumps_from(leg.end):
                continue  # the turn, press or wait that follows marks this cell
            if ended[leg.end] < len(_CORNERS):
                yield self._stamps(_leg_number(number, leg.colour, *_CORNERS[ended[leg.end]]), [leg.end])
            ended[leg.end] += 1

    def _jumps_from(self, at: Position) -> bool:
        return any(origin == at for origin, _ in self.trace.jumps)
