"""The page of a game with its own rules: the first picture, and what each move changes in it."""

from array import array
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256

from keyturn.model.figures import Look
from keyturn.render.document import Host, asset, figure_data, filled_page, json_text, legend_data
from keyturn.render.looks import FAULT, shown
from keyturn.render.scene import StateScene
from keyturn.render.state_board import Picture
from keyturn.render.state_graph import StateGraph, TooManyStatesError
from keyturn.render.state_trace import StateTrace
from keyturn.rules.rules_file import RulesFault
from keyturn.support.deadline import Deadline, OverdueError, within

MOST_STEPS = 200_000
MOST_CHANGES = 1_000_000  # of cells and values, in all steps
MOST_PIECES = 5_000_000  # in the layers that change, in all steps
MOST_DRAWN_CELLS = 100_000_000  # that `draw` returns, in all steps
_GRAPH_SHARE = 0.5  # of the time that is left


def page_of(scene: StateScene, host: Host | None = None) -> str:
    """Without a host, the page is played from the level's graph of states, if that is small enough."""
    steps = list(_steps(scene.trace))
    if len(steps) <= len(scene.steps):  # `steps` begins with the first state
        scene = scene.remark(f"the route is too long for a page, which goes from move {len(steps) - 2:,} to the last")
    if host is None:
        scene, host = _with_graph(scene)
    return filled_page(scene, _scene_data(scene, steps), host, ("state_map.js", "state_app.js"))


def _with_graph(scene: StateScene) -> tuple[StateScene, Host]:
    script = asset("saved_states.js")
    try:
        with Deadline.for_share(_GRAPH_SHARE):
            graph = StateGraph(scene.trace)
    except TooManyStatesError as error:
        cause = f"{error}; keyturn watch plays any level"
    except OverdueError:
        cause = "the time limit left too little for its states"
    except RulesFault as fault:
        cause = f"{fault.cause} in one of its states"
    else:
        optimum = graph.nodes[0].get("left")
        data = {
            "graph": {"nodes": graph.nodes, "refusals": list(graph.refusals)},
            "digest": sha256(json_text([node.get("edges") for node in graph.nodes]).encode()).hexdigest(),
            "result": {"status": "unsolvable" if optimum is None else "optimal", "cost": optimum},
        }
        return scene, Host(script, data=data)
    return scene.remark(f"the level cannot be played here, as {cause}"), Host(script, data={"canPlay": False})


def _scene_data(scene: StateScene, steps: list[list[object]]) -> dict[str, object]:
    trace, board, rules = scene.trace, scene.trace.board, scene.trace.level.rules
    cells = array("H")
    for row in board.ground_looks(board.first) if board.has_map else ():
        cells.extend(row)
    return {
        "height": board.height * board.has_map,
        "width": board.width * board.has_map,
        "cells": b64encode(cells).decode(),
        "looks": [look_data(look) for look in within(board.palette.looks)],
        "order": _order(trace),
        "names": [shown(name) for name in trace.listed],
        "moves": rules.moves,
        "separator": rules.separator,
        "steps": steps,
        "canPlay": True,
        "isWon": scene.replay.is_won,
        "hasFault": bool(scene.fault_words),
        "fault": figure_data(FAULT.figure),
        "legend": legend_data(scene.legend()),
        "notes": [],
    }


def look_data(look: Look) -> list[object]:
    return [look.ground, look.overview, figure_data(look.figure)]


def _steps(trace: StateTrace) -> Iterator[list[object]]:
    """The first sets the pieces and the values. Past a limit, one more leads to the last picture."""
    board, earlier, changes, pieces = trace.board, trace.board.first, 0, 0
    yield _step(trace, 0, None, earlier)[0]
    for moves, picture in trace.pictures():
        step, size = _step(trace, moves, earlier, picture)
        changes += size
        pieces += sum(len(layer.pieces) for name, layer in picture.layers.items() if layer is not earlier.layers[name])
        drawn = moves * board.height * board.width * board.is_custom
        if moves > MOST_STEPS or changes > MOST_CHANGES or pieces > MOST_PIECES or drawn > MOST_DRAWN_CELLS:
            yield _step(trace, len(trace.names), earlier, trace.last)[0]
            return
        yield step
        earlier = picture


def _step(trace: StateTrace, moves: int, old: Picture | None, new: Picture) -> tuple[list[object], int]:
    """A step as state_app.js reads it, and how much it changes."""
    cells, values = trace.changes(old, new)
    name = shown(trace.names[moves - 1]) if moves else ""
    return [moves, name, f"{trace.costs[moves]:,}", trace.track[moves], cells, values], len(cells) + len(values)


def _order(trace: StateTrace) -> list[int]:
    """The attributes' numbers, from the lowest layer up."""
    pairs = zip(trace.board.first.layers.values(), trace.last.layers.values(), strict=True)
    sorts = [max(first.sort or 0, last.sort or 0) for first, last in pairs]
    return [number + 1 for number in sorted(range(len(sorts)), key=sorts.__getitem__)]
