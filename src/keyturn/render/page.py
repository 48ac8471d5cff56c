"""The page of a level of tiles: its compiled rules, its looks and its route, as the page's scripts read them."""

from array import array
from base64 import b64encode
from hashlib import sha256

from keyturn.model.level import Level
from keyturn.render.document import Host, asset, figure_data, filled_page, json_text, legend_data
from keyturn.render.lanes import Lane, lanes_of
from keyturn.render.looks import ASSUMED, BLOCKER, FAULT, UNREACHED, CellLook, LevelLooks, shown, start_look
from keyturn.render.scene import TileScene
from keyturn.render.trace import Trace
from keyturn.support.deadline import within
from keyturn.task.encoding import Encoder

_RULES, _SEARCH = ("rules.js", "way.js"), ("deadlocks.js", "search.js")  # which a saved page's worker runs too
_SCRIPTS = ("trail.js", "map.js", "panel.js", "adviser.js", "app.js")


def page_of(scene: TileScene, host: Host | None = None) -> str:
    if host is None:
        return filled_page(scene, _scene_data(scene), Host(asset("saved_tiles.js")), _SCRIPTS, _RULES + _SEARCH)
    return filled_page(scene, _scene_data(scene), host, _SCRIPTS, _RULES)


def task_data(encoder: Encoder) -> dict[str, object]:
    """What rules.js runs: the encoded task, and for each cell in reading order its number in `tiles`."""
    return encoder.encode() | _cells(encoder.level)


def _cells(level: Level) -> dict[str, object]:
    numbers = level.cells.translate({ord(char): number for number, char in enumerate(level.legend)})
    size, codec = (1, "latin-1") if len(level.legend) <= 256 else (2, "utf-16-le")
    if len(level.legend) > 0xD800:  # from here on UTF-16 has pairs
        size, codec = 4, "utf-32-le"
    return {"cell_size": size, "cells": b64encode(numbers.encode(codec, "surrogatepass")).decode()}


def _scene_data(scene: TileScene) -> dict[str, object]:
    level, looks, trace = scene.level, scene.looks, scene.trace
    encoder, lanes, walkers = Encoder(looks.task), lanes_of(trace), len(level.starts)
    task, best = task_data(encoder), scene.result and scene.result.route
    marks = {"assumed": ASSUMED, "fault": FAULT, "blocker": BLOCKER, "unreached": UNREACHED}
    return {
        "task": task,
        "digest": sha256(json_text(task).encode()).hexdigest(),
        "forms": [[_form(form) for form in dict.fromkeys(forms)] for forms in within(looks.forms.values())],
        "blocks": [_block(looks, name) for name in encoder.block_names],
        "starts": [figure_data(start_look(walker, walkers).figure) for walker in range(walkers)],
        "marks": {name: figure_data(look.figure) for name, look in marks.items()},
        "legend": legend_data(scene.legend(is_still=False)),
        "notes": list(looks.notes()),
        "chips": [_chip(looks, sort, name) for sort, name, _ in within(looks.task.readouts)],
        "grid": "glint" if level.settings.slide else "edge",
        "route": trace.route,
        "legs": [leg[:4] for leg in trace.legs],
        "shifts": b64encode(_shifts(trace, lanes.lanes)).decode(),
        "stroke": lanes.stroke,
        "fault": scene.fault and level.index(scene.fault),
        "reached": scene.reached and b64encode(scene.reached).decode(),
        "blockers": list(map(level.index, scene.blockers)),
        "assumed": sorted(map(level.index, looks.assumed)),
        "hasAnswer": level.refusal is None,
        "bestRoute": None if best == trace.route else best,
    }


def _form(form: CellLook) -> dict[str, object]:
    own = form.own
    figures = {"under": figure_data(form.under), "over": figure_data(form.over), "sides": figure_data(form.sides)}
    overview = own.ground if own.is_open else own.overview
    return {"ground": own.ground, "overview": overview, "isSolid": own.is_solid, "turns": own.turns, **figures}


def _block(looks: LevelLooks, name: str) -> dict[str, object]:
    figures = [figure_data(looks.block(name, is_home).figure) for is_home in (False, True)]
    return {"overview": looks.block(name).overview, "figures": figures}


def _chip(looks: LevelLooks, sort: str, name: str) -> tuple[str, str]:
    """The words and the hue of a readout."""
    badge = looks.badges.get((sort, name))
    if badge is None:
        return shown(name), "faint"
    return name if name == badge.label else f"{badge.label}: {shown(name)}", badge.hue


def _shifts(trace: Trace, lanes: list[Lane]) -> bytes:
    """For each step, in hundredths of a cell: its shift at the cell that it leaves, and at the one that it enters."""
    if set(lanes) <= {Lane()}:
        return b""
    shifts = array("b")
    for segment, lane in within(zip(trace.segments, lanes, strict=True)):
        first, along, last = ([round(part * 100) for part in shift] for shift in lane)
        shifts.extend(first + along * (2 * segment.length - 2) + last)
    return shifts.tobytes()
