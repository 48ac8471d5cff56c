"""The jobs that draw a level, advise a player, and make the moves of rules in Python."""

import pickle
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

from keyturn.checker.report import Report
from keyturn.model.result import Limits, Result
from keyturn.render import page_of, thumbnail_of
from keyturn.render.document import Host
from keyturn.render.scene import Scene, StateScene, bypass_scene, scene_of, solution_scene, trap_scene, unsolvable_scene
from keyturn.render.state_page import look_data
from keyturn.render.state_trace import StateTrace
from keyturn.rules.protocol import IllegalMoveError
from keyturn.rules.python import PythonRules
from keyturn.rules.replay import confirm, rules_of
from keyturn.rules.rules_file import RulesFault
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.jobs import solve_batch
from keyturn.support.deadline import poll_deadline, within
from keyturn.support.errors import LevelError, printable
from keyturn.watch.checking import Parcel, unpacked

BEST, SOFT_LOCK = "best", "soft-lock"  # the routes that a page can show; a bypass goes by its number
_REACH_SECONDS = 0.1  # for hatching what is out of reach


class Subject(NamedTuple):
    """What a page shows."""

    parcel: Parcel
    report: Report
    route: str = BEST


def page(subject: Subject, host: Host) -> str:
    return page_of(_scene(subject), host)


def thumbnail(subject: Subject) -> str:
    return thumbnail_of(_scene(subject))


def _scene(subject: Subject) -> Scene:
    level, report = unpacked(subject.parcel), subject.report
    result = Result._make(getattr(report, field) for field in Result._fields)
    bypasses = {str(number): bypass for number, bypass in enumerate(report.bypasses, 1)}
    if level.refusal is not None:
        return scene_of(level)
    if result.status == "unsolvable":
        puzzle = puzzle_of(level)
        reached, limit = puzzle.reach(puzzle.budget(Limits(_REACH_SECONDS)))
        return unsolvable_scene(level, result, reached if limit is None else None)
    if subject.route == SOFT_LOCK and report.soft_lock.route is not None:
        return trap_scene(level, report.soft_lock.route).but(result=result)
    if (bypass := bypasses.get(subject.route)) is not None:
        return bypass_scene(level, bypass).but(result=result)
    return solution_scene(level, result)


def outlook(subject: Subject, names: Sequence[str], safe: int, limits: Limits) -> dict[str, object]:
    """Whether the game after those moves can be won, as standing.js reads it. After the first `safe`, it could."""
    level = unpacked(subject.parcel)
    rules = rules_of(level)
    if isinstance(rules, PythonRules) and (known := _on_best_route(rules, subject.report, names)):
        return known

    @cache
    def solved(moves: int) -> Result:
        (outcome,) = solve_batch([level], limits, poll_deadline, after=rules.join(names[:moves]), explains=False)
        return outcome.accepted().result

    result = solved(len(names))
    if result.route is not None:
        confirm(level, result.route, result.upper_bound, rules.join(names))
        way, is_best = list(rules.split(result.route)), result.status == "optimal"
        return {"status": "winnable", "way": way, "left": str(result.upper_bound), "isBest": is_best}
    if result.status == "limit":
        return {"status": "unknown", "cause": result.reason}
    # What follows a lost state is lost too, so bisection finds the move that lost.
    first_lost = bisect_left(range(len(names)), True, safe + 1, key=lambda moves: solved(moves).status == "unsolvable")
    back = min(first_lost, len(names)) - 1
    return {"status": "lost", "back": back, "isSafe": back <= safe or solved(back).route is not None}


def _on_best_route(rules: PythonRules, report: Report, names: Sequence[str]) -> dict[str, object] | None:
    """The outlook of a state that the optimal route passes. A page of tiles finds that by itself."""
    if report.route is None or report.cost is None:
        return None
    played, game, way, left = rules.first_state(), rules.first_state(), list(rules.split(report.route)), report.cost
    with suppress(IllegalMoveError):  # which the solver then reports
        for name in within(names):
            rules.step(played, name)
        wanted = rules.file.key(played.state)
        for made, name in enumerate(within(way)):
            if rules.file.key(game.state) == wanted:
                return {"status": "winnable", "way": way[made:], "left": str(left), "isBest": True}
            left -= rules.step(game, name).cost
    return None


def view(subject: Subject, names: Sequence[str]) -> dict[str, object]:
    """The state after as many of the moves as are legal, as changes to the first one, and why the next is not legal."""
    trace = _trace_of_page(pickle.dumps(subject))
    rules, track, cost, refusal = PythonRules(trace.level), [trace.track[0]], 0, None
    game = rules.first_state()
    try:
        for name in within(names):
            if rules.is_won(game):
                raise IllegalMoveError("the level is already won")
            cost += rules.step(game, name).cost
            track.append(trace.place_in(game.state))
    except IllegalMoveError as illegal:
        refusal = printable(str(illegal))
    try:
        cells, values = trace.changes(trace.board.first, trace.board.picture(game.state, trace.board.first))
    except RulesFault as fault:
        raise fault.error(trace.level.name, rules.join(game.names)) from None
    looks = {number: look_data(trace.board.palette.looks[number]) for *_, number in cells}
    progress = {"made": len(game.names), "refusal": refusal, "cost": str(cost), "won": rules.is_won(game)}
    return progress | {"track": track, "cells": cells, "values": values, "looks": looks}


@lru_cache(maxsize=2)
def _trace_of_page(subject: bytes) -> StateTrace:
    """Colours are given out as they are first needed, so the page is drawn again to get the same ones."""
    scene = _scene(pickle.loads(subject))
    if not isinstance(scene, StateScene):
        raise LevelError("the page itself makes the moves of a level of tiles", scene.level.name)
    page_of(scene, Host(""))
    return scene.trace
