"""How each tile looks, as outlines and writing on a square of 40. The SVG and the page's canvas both draw these."""

from typing import NamedTuple

from keyturn.render.labels import Labels
from keyturn.render.scene import Scene
from keyturn.tiles import Tile

CELL = 40


class Outline(NamedTuple):
    path: str  # in SVG's notation
    fill: str = ""
    stroke: str = ""
    width: float = 2


class Writing(NamedTuple):
    text: str  # bold, and centred on x and y
    fill: str
    size: float
    x: float = 20
    y: float = 20


Figure = list[Outline | Writing]


def circle(x: float, y: float, radius: float) -> str:
    return f"M{x - radius:g} {y:g}" + "".join(f"a{radius} {radius} 0 1 0 {way * 2 * radius} 0" for way in (1, -1)) + "z"


def _square(inset: float, radius: float) -> str:
    side, arc = CELL - 2 * (inset + radius), f"a{radius} {radius} 0 0 1 "
    return (
        f"M{inset + radius} {inset}h{side}{arc}{radius} {radius}v{side}{arc}-{radius} {radius}"
        f"h-{side}{arc}-{radius} -{radius}v-{side}{arc}{radius} -{radius}z"
    )


def _label(text: str, fill: str, size: float, x: float = 20, y: float = 20) -> Writing:
    return Writing(text, fill, round(size * min(1, 1.75 / max(len(text), 1)), 1), x, y)


EXIT: Figure = [
    Outline(_square(7, 6), "good"),
    Outline("M15 29V11.5h12l-3.5 4.5l3.5 4.5h-12", "paper", "paper", 2),
]
FAULT: Figure = [
    Outline(_square(0, 7), stroke="bad", width=3.5),
    Outline(circle(3, 3, 8), "bad", "paper", 1.5),
    Outline("M0 0l6 6m0 -6l-6 6", stroke="paper", width=2.2),
]
BLOCKER: Figure = [Outline(_square(0, 7), stroke="bad", width=3.5)]
UNREACHED: Figure = [Outline("M0 20L20 0M0 40L40 0M20 40L40 20", stroke="room", width=1.5)]
TURN: Figure = [
    Outline(circle(20, 20, 9.5), "route", "floor", 1.5),
    Outline("M25.5 20a5.5 5.5 0 1 1 -2.5 -4.6", stroke="paper"),
    Outline("M26.5 12v5.5h-5.5z", "paper"),
]
_CHEVRONS = {
    "up": "M11 19l9 -8l9 8M11 29l9 -8l9 8",
    "down": "M11 11l9 8l9 -8M11 21l9 8l9 -8",
    "left": "M19 11l-8 9l8 9M29 11l-8 9l8 9",
    "right": "M11 11l8 9l-8 9M21 11l8 9l-8 9",
}
_DOORWAYS = {"vertical": ["M13 0h14v40h-14z"], "horizontal": ["M0 13h40v14h-40z"], "none": []}
_DOORWAYS["both"] = _DOORWAYS["vertical"] + _DOORWAYS["horizontal"]


def start_figure(walker: int, walkers: int) -> Figure:
    middle = Writing(str(walker + 1), "ink", 13) if walkers > 1 else Outline(circle(20, 20, 4.5), "ink")
    return [Outline(circle(20, 20, 10), "floor", "ink", 2.5), middle]


def ground_of(tile: Tile) -> str:
    """The colour that fills the tile's cell."""
    return tile.type if tile.type in ("wall", "room") else "floor"


def figure_of(tile: Tile, labels: Labels, changed: bool = False) -> Figure:
    """`changed` is a key that was taken, a door that was opened, or a switch or gate whose channel is on."""
    label, hue = labels.label(tile), labels.hue(tile)
    match tile.type:
        case "key":
            return _key(label, hue, changed)
        case "door":
            return _door(tile, label, hue, changed)
        case "switch":
            return _switch(tile, label, hue, changed)
        case "gate":
            return _gate(label, hue, tile.starts_open != changed)
        case "portal":
            rings = [Outline(circle(20, 20, 16), "floor", hue), Outline(circle(20, 20, 11.5), hue)]
            return [*rings, _label(label, "paper", 15)]
        case "landing":
            return [Outline("M20 4l16 16l-16 16l-16 -16z", "floor", hue), _label(label, hue, 15)]
        case "one-way":
            return [Outline(_CHEVRONS[tile.direction], stroke="faint", width=3.5)]
        case "room":
            return [Outline(path, "floor") for path in [_square(9, 6), *_DOORWAYS[tile.opening]]]
    return []


def legend_of(scene: Scene) -> list[tuple[str, Figure, str]]:
    """The ground, the figure and the words of each entry."""
    level = scene.level
    entries = [("floor", start_figure(0, len(level.starts)), "start")]
    if level.goal == "exit":
        entries.append(("floor", EXIT, "exit"))
    if scene.fault is not None:
        entries.append(("floor", FAULT, scene.fault_words))
    if scene.reached is not None:
        entries.append(("floor", UNREACHED, "out of reach"))
    if scene.blockers:
        entries.append(("floor", BLOCKER, "blocks the way"))
    tiles = scene.labels.legend(level)
    return entries + [(ground_of(tile), figure_of(tile, scene.labels), words) for tile, words in tiles]


def _key(label: str, hue: str, taken: bool) -> Figure:
    if taken:
        return [Outline(circle(20, 20, 8), "floor", hue, 1), _label(label, hue, 11, y=19.5)]
    blade = "M22 20H36v6M30.5 20v4.5"
    return [
        Outline(blade, stroke="floor", width=7),
        Outline(circle(14.5, 20, 12), hue, "floor", 1.5),
        Outline(blade, stroke=hue, width=4),
        _label(label, "paper", 16, 14.5, 19),
    ]


def _door(door: Tile, label: str, hue: str, opened: bool) -> Figure:
    arch = Outline("M6 36V18a14 14 0 0 1 28 0V36z", "floor" if opened else hue, hue)
    ink = hue if opened else "paper"
    price = f"\N{MINUS SIGN}{door.needs}" if door.spends else f"\N{MULTIPLICATION SIGN}{door.needs}"
    if door.spends or door.needs > 1:
        return [arch, _label(label, ink, 16, y=17), _label(price, ink, 12, y=30.5)]
    return [arch, _label(label, ink, 18, y=22)]


def _switch(switch: Tile, label: str, hue: str, is_on: bool) -> Figure:
    fill, ink = (hue, "paper") if is_on else ("floor", hue)
    if switch.on_enter:
        rim = Outline(_square(4.5, 4), "floor", hue, 1.5)
        return [rim, Outline(_square(8.5, 2), fill, hue), _label(label, ink, 15)]
    tip = 30 if is_on else 10
    lever = [Outline(f"M20 19L{tip} 8", stroke=hue, width=3), Outline(circle(tip, 8, 4), hue)]
    return [*lever, Outline("M6 36V23q0 -5 5 -5h18q5 0 5 5V36z", fill, hue), _label(label, ink, 15, y=27.5)]


def _gate(label: str, hue: str, is_open: bool) -> Figure:
    if is_open:
        posts = Outline("M4 11V4h7M29 4h7v7M36 29v7h-7M11 36H4v-7", stroke=hue, width=3)
        return [posts, Outline(circle(20, 20, 8), "floor"), _label(label, hue, 14)]
    bars = [Outline(_square(4, 1), "floor", hue, 3), Outline("M12 4v32M20 4v32M28 4v32", stroke=hue, width=3)]
    return [*bars, Outline(circle(20, 20, 9.5), hue), _label(label, "paper", 14)]
