"""An SVG on a card of its own: text, pictures and a legend, and the markup of figures.

Each element carries its light colours, for any viewer, and classes by which a dark theme restyles it.
"""

from html import escape
from textwrap import wrap
from unicodedata import east_asian_width

from keyturn.model.figures import CELL, Figure, Look, Outline, Writing
from keyturn.render.looks import caption
from keyturn.render.scene import Scene
from keyturn.render.theme import DARK, LIGHT
from keyturn.support.deadline import within

TEXT, _LINE = 13, 24
GAP = _MARGIN = 24
_NARROWEST = 560
_MOST_ENTRIES = 90
_FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
_DARK_STYLE = (
    "<style>@media (prefers-color-scheme:dark){"
    + "".join(f".kt-{way}-{part}{{{way}:{colour}}}" for part, colour in DARK.items() for way in ("fill", "stroke"))
    + "}</style>"
)


def _length(words: str, size: float) -> float:
    """Generously, as the viewer's font is not known."""
    return size * sum(1 if char in "MWmw@" or east_asian_width(char) in "WF" else 0.56 for char in words)


def _wrapped(words: str, size: float, width: float) -> list[str]:
    return wrap(words, int(width * len(words) / _length(words, size))) if words else []


class Card:
    """Lays things out from the top down, beginning with what the scene says."""

    def __init__(self, scene: Scene, width: float) -> None:
        self.scene = scene
        self.width = max(width, _NARROWEST)
        self.y: float = _MARGIN - 6
        self.parts: list[str] = []
        self.paragraph(scene.title, 13, "faint")
        self.paragraph(scene.headline, 18, scene.tone, bold=True)
        for remark in scene.remarks:
            self.paragraph(remark, TEXT, "ink")

    def paragraph(self, words: str, size: float, colour: str, bold: bool = False, indent: float = 0) -> None:
        for line in _wrapped(words, size * (1.1 if bold else 1), self.width - indent):
            weight = ' font-weight="700"' if bold else ""
            self.parts.append(_text(line, _MARGIN + indent, self.y + size * 0.75, size, colour, weight))
            self.y += size * 1.5

    def pictures(self, pictures: list[tuple[str, str]], width: float, height: float, scale: float) -> None:
        """Side by side, each under its label."""
        left = _MARGIN + (self.width - len(pictures) * (width + GAP) + GAP) // 2
        self.y += _LINE * any(label for label, _ in pictures)
        for index, (label, content) in enumerate(pictures):
            x = left + index * (width + GAP)
            self.parts += [_text(label, x, self.y - 2, TEXT, "faint")] * bool(label)
            self.parts.append(placed(content, x, round(self.y) + 12, scale))
        self.y += height + 28

    def legend(self, entries: list[Look]) -> None:
        rows = [
            (placed(drawing((Outline(f"M0 0h{CELL}v{CELL}H0z", look.ground), *look.figure)), 0, 0, 0.5), caption(look))
            for look in within(entries[:_MOST_ENTRIES])
        ]
        if not rows:
            return
        self.rule()
        self.flow(rows)
        if len(entries) > _MOST_ENTRIES:
            self.paragraph(f"and {len(entries) - _MOST_ENTRIES:,} more kinds of tile", TEXT, "faint")

    def table(self, rows: list[tuple[str, str]], colour: str) -> None:
        """Icons with their words, down as many columns as fit."""
        if not rows:
            return
        widest = max(_length(words, TEXT) for _, words in rows) + 36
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
            length = _length(words, TEXT) + 26
            if x and x + length > self.width:
                x, self.y = 0, self.y + _LINE + 2
            first, *more = _wrapped(words, TEXT, self.width - 26)
            self._entry(icon, first, x, self.y, "faint")
            for line in more:
                self.y += TEXT * 1.5
                self._entry("", line, x, self.y, "faint")
            x += length + 12
        self.y += _LINE

    def values(self, rows: list[tuple[str, str, str | None]]) -> None:
        """Names with their values, and what those become."""
        indent = min(max((_length(name, TEXT) for name, _, _ in rows), default=0) + 16, self.width / 2)
        for name, first, last in rows:
            self.parts.append(_text(name, _MARGIN, self.y + TEXT * 0.75, TEXT, "faint"))
            self.paragraph(first if last is None else f"{first} → {last}", TEXT, "ink", last is not None, indent)
        self.y += 8 * bool(rows)

    def rule(self) -> None:
        line = f"M{_MARGIN} {round(self.y)}.5h{rounded(self.width)}"
        self.parts.append(outline(Outline(line, stroke="edge", width=1)))
        self.y += 12

    def _entry(self, icon: str, words: str, x: float, y: float, colour: str) -> None:
        self.parts += [placed(icon, _MARGIN + x, y), _text(words, _MARGIN + x + 26, y + 10, TEXT, colour)]

    def finish(self) -> str:
        title = " ".join(filter(None, [self.scene.title and f"{self.scene.title}:", self.scene.headline]))
        width, height = round(self.width + 2 * _MARGIN), round(self.y + _MARGIN / 2)
        size = f'x="0.5" y="0.5" width="{width - 1}" height="{height - 1}" rx="12"'
        card = f"<rect {size} {_paint('paper', 'edge')}/>"
        return svg_file(title, width, height, [card, *self.parts])


def svg_file(title: str, width: int, height: int, parts: list[str]) -> str:
    head = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{_FONT}" '
        'fill="none" stroke-linecap="round" stroke-linejoin="round">'
    )
    return "\n".join([head, f"<title>{escape(title)}</title>", _DARK_STYLE, *parts, "</svg>\n"])


def rounded(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _paint(fill: str = "", stroke: str = "") -> str:
    """The attributes that colour an element."""
    parts = {way: part for way, part in (("fill", fill), ("stroke", stroke)) if part}
    colours = "".join(f' {way}="{LIGHT[part]}"' for way, part in parts.items())
    return f'class="{" ".join(f"kt-{way}-{part}" for way, part in parts.items())}"{colours}'


def outline(shape: Outline) -> str:
    width = f' stroke-width="{rounded(shape.width)}"' if shape.stroke else ""
    return f'<path d="{shape.path}" {_paint(shape.fill, shape.stroke)}{width}/>' if shape.path else ""


def _text(words: str, x: float, y: float, size: float, fill: str, more: str = "") -> str:
    """One line, whose middle is at the height y."""
    place = f'x="{rounded(x)}" y="{rounded(y + size * 0.35)}" font-size="{rounded(size)}"'
    return f"<text {place} {_paint(fill)}{more}>{escape(words)}</text>"


def _writing(shape: Writing) -> str:
    return _text(shape.text, shape.x, shape.y, shape.size, shape.fill, ' font-weight="700" text-anchor="middle"')


def drawing(shapes: Figure) -> str:
    return "".join(outline(shape) if isinstance(shape, Outline) else _writing(shape) for shape in shapes)


def placed(content: str, x: float, y: float, scale: float = 1) -> str:
    scaled = "" if scale == 1 else f" scale({scale:.4g})"
    return f'<g transform="translate({rounded(x)} {rounded(y)}){scaled}">{content}</g>'
