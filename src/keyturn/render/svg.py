"""A still picture on a card of its own: the headline, the map, the legs and the legend."""

from html import escape
from textwrap import wrap
from unicodedata import east_asian_width

from keyturn.render import markup, shapes
from keyturn.render.board import Board, is_detailed, number_badge
from keyturn.render.scene import Scene
from keyturn.render.shapes import CELL, Outline

_MARGIN = 24
_NARROWEST, _USUAL_WIDTH, _LONGEST = 560, 800, 2400  # of the map, in pixels
_SMALLEST_CELL, _LARGEST_CELL = 14, 64
_TEXT, _LINE = 13, 24
_MOST_LEGS, _MOST_ENTRIES = 60, 90
_FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"


def svg_of(scene: Scene) -> str:
    level, cell = scene.level, _cell_size(scene)
    card = _Card(max(level.width * cell, _NARROWEST))
    card.paragraph(scene.title, 13, "faint")
    card.paragraph(scene.headline, 18, scene.tone, bold=True)
    for remark in scene.remarks:
        card.paragraph(remark, _TEXT, "ink")
    zoom = 1 if is_detailed(level) else 26 / cell
    numbered = len(scene.legs) if len(scene.legs) <= _MOST_LEGS else 0
    card.picture(Board(scene, zoom).draw(numbered), level.width * cell, level.height * cell, cell / CELL)
    legs = list(enumerate(scene.legs[:_MOST_LEGS], 1))
    card.table([(markup.figure(number_badge(number, leg.colour, 10, 10)), leg.words) for number, leg in legs], "ink")
    if len(scene.legs) > _MOST_LEGS:
        card.paragraph(f"and {len(scene.legs) - _MOST_LEGS:,} more legs", _TEXT, "faint")
    _add_legend(card, scene)
    return card.finish(" ".join(filter(None, [scene.title and f"{scene.title}:", scene.headline])))


def _cell_size(scene: Scene) -> float:
    side = max(scene.level.height, scene.level.width)
    if not is_detailed(scene.level):
        return 1200 / side
    return min(max(_USUAL_WIDTH // side, min(_SMALLEST_CELL, max(_LONGEST // side, 8))), _LARGEST_CELL)


def _add_legend(card: "_Card", scene: Scene) -> None:
    entries = shapes.legend_of(scene)
    if not is_detailed(scene.level):
        card.paragraph("This level is too large to draw every tile. The HTML page can zoom in.", _TEXT, "faint")
        entries = [entry for entry in entries if entry[0] != "room"]
    elif any(step.letter == "T" for step in scene.steps):
        entries.append(("floor", shapes.TURN, "turn here (rooms are drawn unturned)"))
    rows = [
        (markup.placed(markup.figure([Outline(f"M0 0h{CELL}v{CELL}H0z", ground), *figure]), 0, 0, 0.5), words)
        for ground, figure, words in entries[:_MOST_ENTRIES]
    ]
    card.rule()
    card.flow(rows)
    if len(entries) > _MOST_ENTRIES:
        card.paragraph(f"and {len(entries) - _MOST_ENTRIES:,} more kinds of tile", _TEXT, "faint")


def _length(words: str, size: float) -> float:
    """Generously, as the viewer's font is not known."""
    return size * sum(1 if char in "MWmw@" or east_asian_width(char) in "WF" else 0.56 for char in words)


class _Card:
    """Lays things out from the top down."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.y: float = _MARGIN - 6
        self.parts: list[str] = []

    def paragraph(self, words: str, size: float, colour: str, bold: bool = False) -> None:
        letter = _length(words, size * (1.1 if bold else 1)) / len(words) if words else 1
        for line in wrap(words, int(self.width / letter)):
            weight = ' font-weight="700"' if bold else ""
            self.parts.append(markup.text(line, _MARGIN, self.y + size * 0.75, size, colour, weight))
            self.y += size * 1.5

    def picture(self, content: str, width: float, height: float, scale: float) -> None:
        self.parts.append(markup.placed(content, _MARGIN + (self.width - width) // 2, round(self.y) + 12, scale))
        self.y += height + 28

    def table(self, rows: list[tuple[str, str]], colour: str) -> None:
        """Icons with their words, down as many columns as fit."""
        if not rows:
            return
        widest = max(_length(words, _TEXT) for _, words in rows) + 36
        self.width = max(self.width, widest)
        columns = int(self.width // widest)
        depth = -(-len(rows) // columns)
        for index, (icon, words) in enumerate(rows):
            column, row = divmod(index, depth)
            self._entry(icon, words, column * self.width / columns, self.y + row * _LINE, colour)
        self.y += depth * _LINE + 6

    def flow(self, rows: list[tuple[str, str]]) -> None:
        """Icons with their words, along lines."""
        x = 0.0
        for icon, words in rows:
            length = _length(words, _TEXT) + 26
            self.width = max(self.width, length)
            if x + length > self.width:
                x, self.y = 0, self.y + _LINE + 2
            self._entry(icon, words, x, self.y, "faint")
            x += length + 12
        self.y += _LINE

    def rule(self) -> None:
        line = f"M{_MARGIN} {round(self.y)}.5h{markup.number(self.width)}"
        self.parts.append(markup.outline(Outline(line, stroke="edge", width=1)))
        self.y += 12

    def _entry(self, icon: str, words: str, x: float, y: float, colour: str) -> None:
        self.parts += [markup.placed(icon, _MARGIN + x, y), markup.text(words, _MARGIN + x + 26, y + 10, _TEXT, colour)]

    def finish(self, title: str) -> str:
        width, height = round(self.width + 2 * _MARGIN), round(self.y + _MARGIN / 2)
        head = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{_FONT}" '
            'fill="none" stroke-linecap="round" stroke-linejoin="round">'
        )
        size = f'x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="12"'
        card = f"<rect {size} {markup.paint('paper', 'edge')}/>"
        return "\n".join([head, f"<title>{escape(title)}</title>", markup.DARK_STYLE, card, *self.parts, "</svg>\n"])
