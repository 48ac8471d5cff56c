"""The one description of what is drawn: a level, what the rules made of a route, and what to say about it."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from keyturn.checker.report import Bypass
from keyturn.checker.wording import describe_bypass, losing_move
from keyturn.model.figures import Look
from keyturn.model.grid import DIRECTIONS, Position, describe
from keyturn.model.level import Level
from keyturn.model.result import Result
from keyturn.render.looks import BLOCKER, FAULT, TURN, UNREACHED, LevelLooks, shown, start_look
from keyturn.render.state_board import MOST_CELLS
from keyturn.render.state_trace import StateTrace
from keyturn.render.trace import Trace
from keyturn.rules.protocol import IllegalMoveError
from keyturn.rules.python import PythonLevel
from keyturn.rules.replay import Replay, describe_length
from keyturn.support.deadline import within
from keyturn.support.errors import counted, printable

_MOST_BLOCKERS = 6  # that are named in words
_LONGEST_REMARK = 600
_NO_NAME = re.compile(r"-|<\w+>")  # standard input, or a level made from text or rows


@dataclass(frozen=True, kw_only=True)
class Scene:
    level: Level
    replay: Replay[Any]  # as the last legal move left it
    steps: list[str]  # the name of each legal move
    has_costs: bool = False  # one of them costs other than 1
    headline: str = ""
    tone: str = "ink"  # the headline's colour
    remarks: tuple[str, ...] = ()
    fault_words: str = ""  # names the illegal or the losing move, if one is marked
    result: Result | None = None  # what is known of the optimum

    @property
    def title(self) -> str:
        """The level's name without its folders; nothing for one that has none."""
        path, mark, part = self.level.name.rpartition("#") if "#" in self.level.name else (self.level.name, "", "")
        name = re.split(r"[/\\]", path)[-1]
        return shown(part if _NO_NAME.fullmatch(name) else name + mark + part, 80)

    @property
    def length(self) -> str:
        """Of the legal moves."""
        return describe_length(len(self.steps), self.replay.cost if self.has_costs else len(self.steps))

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def remark(self, words: str) -> Self:
        sentence = shown(words[:1].upper() + words[1:], _LONGEST_REMARK) + "."
        return self.but(remarks=(*self.remarks, sentence))


@dataclass(frozen=True, kw_only=True)
class TileScene(Scene):
    looks: LevelLooks
    trace: Trace
    fault: Position | None = None  # where the illegal or the losing move is marked
    reached: bytes | None = None  # of an unsolvable level: 1 for each cell that can be entered
    blockers: tuple[Position, ...] = ()  # the barriers at the edge of that, or another cell that is framed as they are
    blocker_words: str = BLOCKER.title

    def legend(self, *, is_still: bool) -> list[Look]:
        """Only a still marks turns, and where blocks end."""
        entries = [start_look(0, len(self.level.starts))]
        entries += [FAULT._replace(title=self.fault_words)] * (self.fault is not None)
        entries += [UNREACHED] * (self.reached is not None)
        entries += [BLOCKER._replace(title=self.blocker_words)] * bool(self.blockers) + self.looks.legend()
        if is_still:
            entries += map(self.looks.block_end, sorted(set(self.trace.block_ends.values())))
            entries += [TURN] * bool(self.trace.turns)
        return entries


@dataclass(frozen=True, kw_only=True)
class StateScene(Scene):
    """Of a game with its own rules."""

    trace: StateTrace

    @property
    def fault(self) -> Position | None:
        """The illegal or the losing move is marked where the walker ends."""
        return self.trace.track[-1] if self.fault_words else None

    def legend(self) -> list[Look]:
        """Of the pictures that have been made so far."""
        return [FAULT._replace(title=self.fault_words)] * (self.fault is not None) + self.trace.board.palette.legend()


def scene_of(level: Level, route: str | None = None) -> Scene:
    """The level alone, or with any route, up to its first illegal move."""
    if level.refusal is not None:
        scene = scene_of(level.noting(refusal=None), route)
        headline = "No answer" if route is None else f"No answer. On a guess: {scene.headline.lower()}"
        words = "the marked things have no meaning yet, so the game may differ from what is drawn"
        return scene.but(level=level, headline=headline, tone="amber").remark(words)
    scene, error = _played(level, route or "")
    if route is None:
        return scene.but(headline=scene.replay.rules.instruction)
    moves, replay = scene.length, scene.replay
    if error is not None:
        scene = scene.but(headline=f"The route stops after {moves}", tone="bad", fault_words="the illegal move")
        if isinstance(scene, TileScene):
            scene = scene.but(fault=replay.rules.aim(replay.game, replay.names[replay.moves]))
        return scene.remark(error)
    if not replay.is_won:
        return scene.but(headline="The route does not win", tone="bad").remark(replay.describe_end())
    return scene.but(headline=f"The route wins in {moves}", tone="good")


def solution_scene(level: Level, result: Result) -> Scene:
    """A shortest route or, at a limit, the best one known."""
    scene, _ = _played(level, result.route or "")
    best = "cheapest" if scene.has_costs else "shortest"
    if result.moves is not None:
        return scene.but(headline=f"{best.capitalize()} route: {scene.length}", tone="good", result=result)
    if result.route is None:
        headline = "Not proved: no route was found yet"
    else:
        headline = f"Not proved {best}: the best route found takes {scene.length}"
    least = result.lower_bound or 0
    takes = f"costs at least {least:,}" if level.has_own_rules else f"takes at least {counted(least, 'move')}"
    bound = f"{result.reason}; any route {takes}"
    return scene.but(headline=headline, tone="amber", result=result).remark(bound)


def trap_scene(level: Level, route: str) -> Scene:
    """A route into a soft-lock, whose last move gets a leg of its own."""
    scene, _ = _played(level, route, last_apart=True)
    if isinstance(scene, TileScene):
        legs = scene.trace.legs
        scene = scene.but(fault=legs[-1].end)
        legs[-1] = legs[-1]._replace(words=f"{legs[-1].words}: this move loses", colour="bad")
    headline = f"Soft-lock: after {counted(len(scene.steps), 'move')} the level cannot be won"
    if scene.has_costs:
        headline = f"Soft-lock: after {scene.length}, the level cannot be won"
    scene = scene.but(headline=headline, tone="bad", fault_words="the losing move")
    return scene.remark(f"move {len(scene.steps):,} loses: {losing_move(level, route)}")


def bypass_scene(level: Level, bypass: Bypass) -> Scene:
    scene = scene_of(level, bypass.route)
    scene = scene.but(headline=f"Bypass in {scene.length}", tone="bad").remark(describe_bypass(level, bypass)[0])
    return scene.but(blockers=(bypass.at,), blocker_words="required, and not used")


def unsolvable_scene(level: Level, result: Result, reached: bytes | None) -> Scene:
    """What can be reached, and what blocks the rest. `reached` is None if a limit came before that was known."""
    scene = scene_of(level, None).but(headline="Unsolvable", tone="bad", result=result)
    scene = scene.remark(f"{result.reason}")
    if not isinstance(scene, TileScene):
        return scene
    if reached is None:
        return scene.remark("a limit came before it was known which cells can be reached")
    scene = scene.but(reached=reached, blockers=_blockers(scene, reached))
    if not scene.blockers:
        return scene
    named = [f"{scene.looks.own(at).title} at {describe(at)}" for at in scene.blockers[:_MOST_BLOCKERS]]
    more = len(scene.blockers) - len(named)
    return scene.remark("blocked by " + "; ".join(named) + (f"; and {more:,} more" if more else ""))


def _played(level: Level, route: str, *, last_apart: bool = False) -> tuple[Scene, str | None]:
    trace = StateTrace(level, route) if isinstance(level, PythonLevel) else Trace(level.derived(LevelLooks), route)
    error = None
    try:
        trace.play() if isinstance(trace, StateTrace) else trace.play(last_apart=last_apart)
    except IllegalMoveError as illegal:
        error = printable(str(illegal))
    if isinstance(trace, Trace):
        looks = level.derived(LevelLooks)
        return TileScene(level=level, replay=trace.replay, steps=trace.names, looks=looks, trace=trace), error
    scene = StateScene(level=level, replay=trace.replay, steps=trace.names, has_costs=trace.has_costs, trace=trace)
    if trace.board.height * trace.board.width > MOST_CELLS:
        scene = scene.remark(f"the map is not drawn, as it has more than {MOST_CELLS:,} cells")
    return scene, error


def _blockers(scene: TileScene, reached: bytes) -> tuple[Position, ...]:
    level = scene.level

    def is_reached(at: Position | None) -> bool:
        return at is not None and reached[level.index(at)] == 1

    barriers = {level.legend[char] for char, (first, _) in scene.looks.forms.items() if first.own.is_barrier}
    return tuple(
        at
        for at in within(level.find(barriers.__contains__))
        if not is_reached(at) and any(is_reached(level.beside(at, direction)) for direction in DIRECTIONS)
    )
