"""One HTML file: the assets, and the scene as JSON. Its policy lets it run its own script and load nothing."""

import json
from array import array
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

from keyturn.level import Level, Position
from keyturn.render import shapes
from keyturn.render.labels import Labels, shown
from keyturn.render.lanes import lanes_of
from keyturn.render.scene import Scene
from keyturn.render.shapes import Figure
from keyturn.render.theme import DARK, LIGHT
from keyturn.tiles import Tile

_SCRIPTS = ("rules.js", "paint.js", "view.js", "board.js", "panel.js", "app.js")
_MOST_ENTRIES = 600  # of the legend


def page_of(scene: Scene) -> str:
    style = f":root{{{_variables(LIGHT)}}}:root.dark{{{_variables(DARK)}}}\n{_asset('page.css')}"
    script = "\n".join(map(_asset, _SCRIPTS))
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return Template(_asset("page.html")).substitute(
        policy=policy,
        style=style,
        script=script,
        title=escape(scene.title or "keyturn"),
        headline=escape(scene.headline),
        tone=scene.tone,
        remarks=escape(" ".join(scene.remarks)),
        scene=json.dumps(_scene_data(scene), separators=(",", ":")).replace("<", "\\u003c"),
    )


def level_data(level: Level) -> dict[str, object]:
    """What rules.js needs. A cell is known by its place in reading order, and holds a number in `tiles`."""
    numbers = level.cells.translate({ord(char): number for number, char in enumerate(level.legend)})
    size, codec = (1, "latin-1") if len(level.legend) <= 256 else (2, "utf-16-le")
    if len(level.legend) > 0xD800:  # from here on UTF-16 has pairs
        size, codec = 4, "utf-32-le"
    return {
        "height": level.height,
        "width": level.width,
        "goal": level.goal,
        "starts": [_index(level, start) for start in level.starts],
        "tiles": [_tile_data(tile) for tile in level.legend.values()],
        "cellSize": size,
        "cells": b64encode(numbers.encode(codec, "surrogatepass")).decode(),
    }


def _tile_data(tile: Tile) -> dict[str, object]:
    """Fields that are empty or false are left out, but for the two that may be named ''."""
    return {field: value for field, value in tile._asdict().items() if value or field in ("name", "group")}


def _scene_data(scene: Scene) -> dict[str, object]:
    level, labels, lanes = scene.level, scene.labels, lanes_of(scene.steps)
    shifts = array("b", (round(part * 100) for step in lanes.shifts for shift in step for part in shift))
    marks = {"exit": shapes.EXIT, "fault": shapes.FAULT, "blocker": shapes.BLOCKER, "unreached": shapes.UNREACHED}
    legend = shapes.legend_of(scene)[:_MOST_ENTRIES]
    return {
        "level": level_data(level),
        "looks": [_look(tile, labels) for tile in level.legend.values()],
        "starts": [_figure(shapes.start_figure(walker, len(level.starts))) for walker in range(len(level.starts))],
        "marks": {name: _figure(figure) for name, figure in marks.items()},
        "legend": [[ground, _figure(figure), words] for ground, figure, words in legend],
        "keys": [[name, shown(name), label, labels.hues[label]] for name, label in labels.keys.items()],
        "channels": [[name, shown(name), label, labels.hues[label]] for name, label in labels.channels.items()],
        "colours": list(LIGHT),
        "route": scene.route,
        "legs": scene.legs,
        "shifts": b64encode(shifts.tobytes()).decode(),
        "stroke": lanes.stroke,
        "fault": scene.fault and _index(level, scene.fault),
        "reached": scene.reached and b64encode(scene.reached).decode(),
        "blockers": [_index(level, blocker) for blocker in scene.blockers],
        "result": scene.result and scene.result._replace(route=None, reason=None)._asdict(),
    }


def _look(tile: Tile, labels: Labels) -> dict[str, object]:
    figures = [_figure(shapes.figure_of(tile, labels, changed)) for changed in (False, True)]
    return {"ground": shapes.ground_of(tile), "hue": labels.hue(tile), "figures": figures}


def _figure(figure: Figure) -> list[dict[str, object]]:
    return [shape._asdict() for shape in figure]


def _index(level: Level, position: Position) -> int:
    return position[0] * level.width + position[1]


def _variables(theme: dict[str, str]) -> str:
    return "".join(f"--{part}:{colour};" for part, colour in theme.items())


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets").joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
