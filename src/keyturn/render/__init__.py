"""Drawing a level and a route. The terminal, SVG and HTML all draw one `Scene`, which the rules produce.

Nothing here knows a tile type or a goal: it all comes from the tiles' looks, the moves' events and the compiled task.
The `state_` modules draw a game with its own rules, from its states alone.
"""

from typing import cast

from keyturn.model.level import Level
from keyturn.render import page, state_page, state_svg, svg
from keyturn.render.document import Host
from keyturn.render.scene import Scene, StateScene, TileScene, scene_of

__all__ = ["to_html", "to_svg"]


def to_svg(level: Level, route: str | None = None) -> str:
    """A picture of a level, as the text of an SVG file. Nothing is solved.

    Args:
        level: The level to draw.
        route: A route to draw on it, as far as it is legal. With None, the level is drawn alone.

    >>> import keyturn
    >>> "The route wins in 2 moves" in keyturn.to_svg(keyturn.loads("0.1"), "RR")
    True
    """
    return svg_of(scene_of(level, route))


def to_html(level: Level, route: str | None = None) -> str:
    """A self-contained page on which to play a level, as the text of an HTML file. Nothing is solved.

    Args:
        level: The level to play. Of a game with its own rules, only one with few states can be played.
        route: A route to step through on the page, as far as it is legal. With None, the page is only for playing.

    >>> import keyturn
    >>> keyturn.to_html(keyturn.loads("0.1"), "RR").splitlines()[0]
    '<!doctype html>'
    """
    return page_of(scene_of(level, route))


def svg_of(scene: Scene) -> str:
    return svg.svg_of(scene) if isinstance(scene, TileScene) else state_svg.svg_of(cast("StateScene", scene))


def thumbnail_of(scene: Scene) -> str:
    """The map and its route alone, as SVG."""
    if isinstance(scene, TileScene):
        return svg.thumbnail_of(scene)
    return state_svg.thumbnail_of(cast("StateScene", scene))


def page_of(scene: Scene, host: Host | None = None) -> str:
    """Without a host, the page stands alone."""
    if isinstance(scene, TileScene):
        return page.page_of(scene, host)
    return state_page.page_of(cast("StateScene", scene), host)
