"""A still picture of a game with its own rules: the first state with the route's line, the last, and the values."""

from collections.abc import Iterator

from keyturn.model.figures import CELL, Outline
from keyturn.render.bitmap import PALETTE, png, stride_for
from keyturn.render.card import GAP, TEXT, Card, outline, svg_file
from keyturn.render.lanes import MIDDLE_ONLY, Lane, lanes_along
from keyturn.render.looks import FAULT
from keyturn.render.scene import StateScene
from keyturn.render.state_board import Picture
from keyturn.render.strokes import Segment, merged
from keyturn.render.svg_map import SvgMap, arrowhead, dotted, point
from keyturn.support.deadline import within

_PAIRED_WIDTH, _WIDEST_PAIR = 440, 1400  # pixels: of each of two maps, and of two that stand side by side
_MOST_LANED_STEPS = 5000  # a longer line keeps to the middle, and is drawn once over the same ground
_MOST_VALUES = 60


def svg_of(scene: StateScene) -> str:
    trace, stills = scene.trace, scene.trace.stills()
    if stills:
        card = _with_maps(scene, stills)
    else:
        card = Card(scene, 0)
        card.y += 8
    values = trace.values()
    card.values([("route", trace.spelled_route(), None)] * bool(scene.steps) + values[:_MOST_VALUES])
    if len(values) > _MOST_VALUES:
        card.paragraph(f"and {len(values) - _MOST_VALUES:,} more values", TEXT, "faint")
    card.legend(scene.legend())
    return card.finish()


def thumbnail_of(scene: StateScene) -> str:
    board = scene.trace.board
    if not board.has_map:
        return svg_of(scene)
    drawn = _StateMap(scene, is_paired=False).draw(board.first, is_first=True, is_last=False)
    return svg_file(scene.title, board.width * CELL, board.height * CELL, [drawn])


def _with_maps(scene: StateScene, stills: list[tuple[str, Picture]]) -> Card:
    drawn = _StateMap(scene, is_paired=len(stills) > 1)
    maps = [
        (label, drawn.draw(picture, is_first=index == 0, is_last=index == len(stills) - 1))
        for index, (label, picture) in enumerate(stills)
    ]
    width, height = drawn.width * drawn.cell, drawn.height * drawn.cell
    rows = [maps] if 2 * width <= _WIDEST_PAIR else [[each] for each in maps]
    card = Card(scene, len(rows[0]) * (width + GAP) - GAP)
    for row in rows:
        card.pictures(row, width, height, drawn.cell / CELL)
    if not drawn.is_detailed:
        card.paragraph("This level is too large to draw every cell. The HTML page can zoom in.", TEXT, "faint")
    return card


class _StateMap(SvgMap):
    def __init__(self, scene: StateScene, *, is_paired: bool) -> None:
        self.scene, self.board = scene, scene.trace.board
        self.looks = self.board.palette.looks
        super().__init__(self.board.height, self.board.width, *[_PAIRED_WIDTH] * is_paired)

    def draw(self, picture: Picture, *, is_first: bool, is_last: bool) -> str:
        rows, route = self.board.ground_looks(picture), self._route() if is_first else ()
        if self.is_detailed:
            looks = [self.looks[number] for row in rows for number in row]
            layers = [*self._floor([look.ground for look in looks], {"wall"}), *route]
            layers += self._layer((divmod(index, self.width), look.figure) for index, look in enumerate(looks))
        else:
            layers = [self._overview(rows, picture), *route]
        for pieces in picture.piles():
            if self._is_few(len(pieces)):
                layers += self._layer((at, self.looks[number].figure) for at, number in sorted(pieces.items()))
        if is_last and self.scene.fault:
            layers.append(self._stamps(FAULT.figure, [self.scene.fault]))
        return "\n".join(filter(None, layers))

    def _overview(self, rows: list[list[int]], picture: Picture) -> str:
        for pieces in picture.piles():
            for (row, column), number in within(pieces.items()):
                rows[row][column] = number
        shades, stride = [PALETTE[look.overview] for look in self.looks], stride_for(self.height, self.width)
        pixels = [bytearray(map(shades.__getitem__, row[::stride])) for row in within(rows[::stride])]
        return self._image(png(pixels), 0.4)

    def _route(self) -> Iterator[str]:
        hops = list(self.scene.trace.hops())
        segments = merged(hop for hop in hops if isinstance(hop, Segment))
        is_laned = self.is_detailed and sum(segment.length for segment in segments) <= _MOST_LANED_STEPS
        lanes, stroke = lanes_along(segments, self.width) if is_laned else MIDDLE_ONLY
        if not is_laned:
            segments = list(dict.fromkeys(segments))
            lanes = [Lane()] * len(segments)
        width = stroke * CELL if self.is_detailed else 3 * self.zoom
        yield outline(Outline(self._line(segments, range(len(segments)), lanes), stroke="route", width=width))
        if is_laned:
            heads = (arrowhead(segment, lane, stroke * 1.25) for segment, lane in zip(segments, lanes, strict=True))
            yield outline(Outline("z".join(heads), "route"))
        if jumps := sorted({hop for hop in hops if not isinstance(hop, Segment)}):
            yield dotted("".join(f"M{point(origin)}L{point(end)}" for origin, end in within(jumps)), "route", width)
