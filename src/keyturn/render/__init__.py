"""Drawing a level and a route. The terminal, SVG and HTML all draw one `Scene`, which the rules produce."""

from keyturn.level import Level
from keyturn.render.page import page_of
from keyturn.render.scene import scene_of
from keyturn.render.svg import svg_of

__all__ = ["to_html", "to_svg"]


def to_svg(level: Level, route: str | None = None) -> str:
    """A picture of the level and, if one is given, of a route as far as it is legal. Nothing is solved."""
    return svg_of(scene_of(level, route))


def to_html(level: Level, route: str | None = None) -> str:
    """A self-contained page on which to step through the route and to play the level. Nothing is solved."""
    return page_of(scene_of(level, route))
