"""Draw a level and a shortest route: in the terminal, as an SVG picture, or as a page to step through and play."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from math import inf
from time import monotonic
from typing import TYPE_CHECKING, cast

from keyturn.checker.examination import Examination
from keyturn.cli import files, shared
from keyturn.cli.progress import Progress
from keyturn.cli.spelling import own_spelling, problem_spelling, usual_spelling
from keyturn.model.level import Level
from keyturn.model.result import COST, Limit, Result, describe_bounds
from keyturn.render import page_of, svg_of
from keyturn.render.looks import shown
from keyturn.render.scene import Scene, StateScene, TileScene, scene_of, solution_scene, trap_scene, unsolvable_scene
from keyturn.support.deadline import GRACE, Deadline, OverdueError, check_deadline

if TYPE_CHECKING:
    from keyturn.render.screen import Screen

_EXAMPLES = """\
examples:
  keyturn show level.in
  keyturn show level.in --animate
  keyturn show level.in -o level.svg
  keyturn show level.in -o level.html
  keyturn show level.in --route RRDDTR
  keyturn show dungeon.toml --soft-lock
  keyturn show level.txt --rules game.py -o level.html

exit status: 0 drawn, 2 bad input or usage, 3 drawn, but a limit came before the proof or the route
"""
_Writer = Callable[[Scene], str]
_WRITERS: dict[str, _Writer] = {".svg": svg_of, ".html": page_of, ".htm": page_of}
_PIPE_SIZE = (120, 24)
_LATE_SECONDS = 0.05  # for drawing the level alone, once the deadline has passed
_FEW_KINDS = 50  # of tile: with no more, and few cells, that always takes less
_MOST_LATE_CELLS = 5000  # of a map that is printed once the time is up


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("path", nargs="?", default="-", metavar="LEVEL", help="standard input if it is - or left out")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-o", "--output", metavar="FILE", help="write FILE.svg or FILE.html")
    where.add_argument("--animate", action="store_true", help="replay the route in the terminal")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--route", help="draw this route, up to its first illegal move; standard input if it is -")
    what.add_argument("--soft-lock", action="store_true", help="draw a shortest way to get stuck")
    shared.add_reading_options(parser)
    shared.add_limit_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.route == options.path == "-":
        raise shared.UsageError("keyturn show: the level and the route cannot both come from standard input")
    writer = None if options.output is None else _writer_for(options)
    if writer is None:
        import_module("keyturn.render.terminal")  # Rich is slow to load, and would use up the grace after a search
    level = shared.read_one(options.path, options, options.time_limit)
    route = shared.read_standard_input() if options.route == "-" else options.route
    limits = shared.limits_of(options)
    result = unproved = None
    if level.refusal is not None:
        shared.complain(level.refusal.error(level.name))
    started = monotonic() - level.reading_time
    try:
        with Deadline(limits.seconds and limits.seconds - level.reading_time):
            check_deadline()
            # With a route, only the page's play mode needs the optimum. A game with its own rules has no such mode.
            if level.refusal is not None or (route is not None and (writer is not page_of or level.has_own_rules)):
                scene = scene_of(level, route)
            else:
                with Progress() as progress:
                    examination = Examination(level, limits, progress.watch)
                    examination.solve(0.5 if options.soft_lock else 1)
                    result = examination.result
                    check_deadline()
                    scene, unproved = _solved_scene(examination, route, options.soft_lock)
                if route is None and not options.soft_lock:
                    scene = _with_answer(scene, result, options.format)
            with Deadline.for_building(limits.after(monotonic() - started).seconds):
                output = _drawn(scene, writer, options)
    except OverdueError:
        doubt = "not proved, and " if result and result.status == "limit" else ""
        shared.complain(f"{level.name}: {doubt}{_draw_late(level, result, writer, options)}")
        return shared.LIMIT
    output()
    if unproved is None:
        return shared.DONE
    shared.complain(f"{level.name}: not proved, as {unproved}")
    return shared.LIMIT


def _writer_for(options: argparse.Namespace) -> _Writer:
    """Whatever is wrong with the file's name is said before any long search."""
    path = options.output
    writer = _WRITERS.get(os.path.splitext(path)[1].lower())
    if writer is None:
        raise shared.UsageError(f"{path}: the name must end in .svg or .html, which chooses what is written")
    files.refuse_existing(path, options.force)
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise shared.UsageError(f"{path}: cannot be written: there is no such folder")
    return writer


def _solved_scene(examination: Examination, route: str | None, soft_lock: bool) -> tuple[Scene, str | None]:
    """The scene, and what a limit left unproved."""
    level, result = examination.level, examination.result
    unproved = None
    if result.status == "limit":
        unproved = f"{result.reason}: {_bounds(level, result)}"
    if route is not None:
        return scene_of(level, route).but(result=result), unproved
    if result.status == "unsolvable":
        examination.find_reach()
        reached, limit = examination.reach
        unproved = None if limit is None else "a limit came first: which cells can be reached"
        return unsolvable_scene(level, result, reached if limit is None else None), unproved
    if soft_lock:
        return _soft_lock_scene(examination, unproved)
    return solution_scene(level, result), unproved


def _with_answer(scene: Scene, result: Result, format: str | None) -> Scene:
    """With the judge's answer in its headline, if that is not simply the optimum."""
    spell = own_spelling(scene.level) or problem_spelling(format)
    if spell is None or result.status == "limit" or (answer := spell(result.cost)) == usual_spelling(result.cost):
        return scene
    return scene.but(headline=f"{scene.headline}; the judge's answer is {shown(answer, 80)}")


def _bounds(level: Level, result: Result) -> str:
    return describe_bounds(result.lower_bound, result.upper_bound, COST if level.has_own_rules else "move")


def _draw_late(level: Level, result: Result | None, writer: _Writer | None, options: argparse.Namespace) -> str:
    """Draw the level alone, if that is quick. Returns what to say about it."""
    cause = shared.limits_of(options).describe(Limit.TIME)
    is_small = level.height * level.width <= _MOST_LATE_CELLS and len(level.legend) <= _FEW_KINDS
    try:
        with Deadline(None if is_small else _LATE_SECONDS - GRACE):
            if level.reading_time == inf:
                raise OverdueError
            scene = _late_scene(level, result).remark(f"not drawn in full, as {cause}")
            output = _drawn(scene, writer, options, is_late=True)
    except OverdueError:
        return f"not drawn, as {cause}"
    output()
    return f"not drawn in full, as {cause}"


def _late_scene(level: Level, result: Result | None) -> Scene:
    """The level alone. A route that may not have been replayed is not called the optimum."""
    scene = scene_of(level).but(headline="Only the level is drawn", tone="amber")
    if result is None:
        return scene
    if result.status == "unsolvable":
        return scene.but(headline="Unsolvable", tone="bad", result=result).remark(f"{result.reason}")
    if result.status == "limit":
        scene = scene.but(headline="Not proved, and only the level is drawn")
    return scene.remark(f"the search gave {_bounds(level, result)}")


def _soft_lock_scene(examination: Examination, unproved: str | None) -> tuple[Scene, str | None]:
    examination.find_soft_lock()
    level, result, found = examination.level, examination.result, examination.soft_lock
    if found.route is not None:
        scene = trap_scene(level, found.route).but(result=result)
        if found.shortest:
            return scene, unproved
        words = "a limit came first: whether there is a shorter way to get stuck"
    else:
        scene = solution_scene(level, result)
        if found.status == "none":
            return scene.remark("there is no soft-lock: the player can never get stuck"), unproved
        words = "a limit came first: whether the player can get stuck"
    return scene.remark("not proved, as " + words), words


def _drawn(
    scene: Scene, writer: _Writer | None, options: argparse.Namespace, *, is_late: bool = False
) -> Callable[[], None]:
    """Makes the whole drawing, and returns what puts it out. That has no deadline, since an animation takes time."""
    if writer is not None:
        return partial(files.write_file, options.output, writer(scene), options.force)
    from rich.console import Console

    from keyturn.render.screen import MOST_CELLS
    from keyturn.render.state_terminal import StateTerminal
    from keyturn.render.terminal import Terminal

    columns, lines = shutil.get_terminal_size(_PIPE_SIZE)
    console = Console(
        width=columns, height=lines, color_system=None if os.environ.get("NO_COLOR") else "auto", legacy_windows=False
    )
    most_cells = _MOST_LATE_CELLS if is_late else MOST_CELLS
    if isinstance(scene, TileScene):
        terminal: Screen = Terminal(scene, console, most_cells)
    else:
        terminal = StateTerminal(cast("StateScene", scene), console, most_cells)
    with console.capture() as still:  # so that a closed pipe is met as in every other command
        terminal.print_still()
    return partial(_print, terminal, still.get(), options.animate, is_late)


def _print(terminal: "Screen", still: str, animate: bool, is_late: bool) -> None:
    scene, console = terminal.scene, terminal.console
    if animate and not (sys.stdout.isatty() and console.is_interactive):
        shared.complain("--animate needs a terminal, so this is a still.")
    elif animate and terminal.fits and scene.steps:
        terminal.animate()
    sys.stdout.write(still)
    if not (terminal.fits or is_late):
        sys.stdout.flush()
        size = "{:,}x{:,}".format(*terminal.size)
        problem = f"too wide for {console.width} columns" if terminal.is_too_wide else "too large for a terminal"
        shared.complain(f"This {size} level is {problem}. Draw it with -o FILE.html or -o FILE.svg.")
