"""SVG elements. Each carries its light colours, for any viewer, and classes by which a dark theme restyles it."""

from html import escape

from keyturn.render.shapes import Figure, Outline, Writing
from keyturn.render.theme import DARK, LIGHT

DARK_STYLE = (
    "<style>@media (prefers-color-scheme:dark){"
    + "".join(f".kt-{way}-{part}{{{way}:{colour}}}" for part, colour in DARK.items() for way in ("fill", "stroke"))
    + "}</style>"
)


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def paint(fill: str = "", stroke: str = "") -> str:
    """The attributes that colour an element."""
    parts = {way: part for way, part in (("fill", fill), ("stroke", stroke)) if part}
    colours = "".join(f' {way}="{LIGHT[part]}"' for way, part in parts.items())
    return f'class="{" ".join(f"kt-{way}-{part}" for way, part in parts.items())}"{colours}'


def outline(shape: Outline) -> str:
    width = f' stroke-width="{number(shape.width)}"' if shape.stroke else ""
    return f'<path d="{shape.path}" {paint(shape.fill, shape.stroke)}{width}/>' if shape.path else ""


def text(words: str, x: float, y: float, size: float, fill: str, more: str = "") -> str:
    """One line, whose middle is at the height y."""
    place = f'x="{number(x)}" y="{number(y + size * 0.35)}" font-size="{number(size)}"'
    return f"<text {place} {paint(fill)}{more}>{escape(words)}</text>"


def writing(shape: Writing) -> str:
    return text(shape.text, shape.x, shape.y, shape.size, shape.fill, ' font-weight="700" text-anchor="middle"')


def figure(shapes: Figure) -> str:
    return "".join(outline(shape) if isinstance(shape, Outline) else writing(shape) for shape in shapes)


def placed(content: str, x: float, y: float, scale: float = 1) -> str:
    scaled = "" if scale == 1 else f" scale({scale:.4g})"
    return f'<g transform="translate({number(x)} {number(y)}){scaled}">{content}</g>'
