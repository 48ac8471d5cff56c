"""Translates the mission in each of MiniGrid's own `step` methods into clauses."""

from collections.abc import Callable
from typing import Any

import minigrid
from minigrid import envs
from minigrid.core.world_object import WorldObj
from minigrid.envs.babyai.core.roomgrid_level import RoomGridLevel
from minigrid.envs.obstructedmaze import ObstructedMazeEnv
from minigrid.minigrid_env import MiniGridEnv

from keyturn.minigrid import task as t
from keyturn.minigrid.babyai import read_instruction
from keyturn.minigrid.layout import Layout
from keyturn.minigrid.task import Clause, Task, UnsupportedError

Reader = Callable[[Any, Layout], None]

# Up to 3.3, GoToObject and PutNear go by the cell on which their target was at reset, whatever has become of it.
_SEES_TARGETS = not minigrid.__version__.startswith("3.3.")


def _described(layout: Layout, type: str, colour: str) -> list[WorldObj]:
    if type not in ("key", "ball", "box"):
        raise UnsupportedError(f"its mission names a {type}, where only a key, ball or box may be")
    return [each for each in layout.objects if (each.type, each.color) == (type, colour)]


def _end(task: Task, *, won: bool, lost: bool = False) -> None:
    task.is_over, task.is_won = won or lost, won and not lost


def _reach_goal(env: Any, layout: Layout) -> None:
    terrain, goals, cell = layout.task.terrain, [], 0
    while (cell := terrain.find(t.GOAL, cell + 1)) >= 0:
        goals.append(cell)
    if not goals:
        raise UnsupportedError("it has no goal")
    layout.task.clauses.append(Clause(t.ENTER, False, False, goals))


def _unlock(env: Any, layout: Layout) -> None:
    layout.give_role([env.door], 1)
    layout.task.clauses.append(Clause(t.OPEN_DOOR, False, False, []))
    _end(layout.task, won=env.door.is_open)


def _pick_up(env: Any, layout: Layout) -> None:
    layout.give_role([env.obj], 1)
    layout.task.clauses.append(Clause(t.PICK_UP, False, False, []))
    _end(layout.task, won=env.carrying is env.obj)


def _fetch(env: Any, layout: Layout) -> None:
    targets = _described(layout, env.targetType, env.targetColor)
    layout.give_role(targets, 1)
    layout.task.clauses.append(Clause(t.PICK_UP, False, True, []))
    _end(layout.task, won=env.carrying in targets, lost=env.carrying not in [None, *targets])


def _declare(env: Any, layout: Layout) -> None:
    cells = [cell for cell in layout.beside(layout.cell_at(env.target_pos)) if layout.task.terrain[cell] < t.WALL]
    layout.task.clauses.append(Clause(t.DECLARE, False, True, cells))


def _declare_by_object(env: Any, layout: Layout) -> None:
    things, width = env.grid.grid, layout.width
    border = things[:width] + things[-width:] + things[::width] + things[width - 1 :: width]
    if not all(thing is not None and thing.type == "wall" for thing in border):
        raise UnsupportedError("its border has a gap, from which `done` may look outside the grid")
    layout.give_role(_described(layout, env.targetType, env.target_color), 1)
    layout.task.clauses.append(Clause(t.DECLARE, False, True, []))


def _put_near(env: Any, layout: Layout) -> None:
    layout.give_role(_described(layout, env.move_type, env.moveColor), 1)
    centre = layout.cell_at(env.target_pos)
    square = [centre + row * layout.stride + column for row in (-1, 0, 1) for column in (-1, 0, 1)]
    layout.task.variant = t.PUT_NEAR
    if _SEES_TARGETS:
        layout.give_role(_described(layout, env.target_type, env.target_color), 1 << t.MOST_CLAUSES)
        layout.task.anchor_cell = centre
    layout.task.clauses.append(Clause(t.PUT, False, True, layout.with_terrain(t.EMPTY, square)))


def _red_then_blue(env: Any, layout: Layout) -> None:
    task = layout.task
    layout.give_role([env.red_door], 1)
    layout.give_role([env.blue_door], 2)
    task.variant, task.done = t.RED_BLUE, int(env.red_door.is_open)
    task.clauses += [Clause(t.OPEN_DOOR, False, False, []), Clause(t.OPEN_DOOR, True, False, [])]
    _end(task, won=env.blue_door.is_open, lost=env.blue_door.is_open and not env.red_door.is_open)


def _memory(env: Any, layout: Layout) -> None:
    task, success = layout.task, layout.cell_at(env.success_pos)
    task.variant, task.losing_cell = t.MEMORY, layout.cell_at(env.failure_pos)
    task.clauses.append(Clause(t.ENTER, False, False, [success]))
    _end(task, won=task.cell == success, lost=task.cell == task.losing_cell)


READERS: dict[type, Reader] = {  # by the class that defines `step`
    MiniGridEnv: _reach_goal,
    envs.UnlockEnv: _unlock,
    envs.UnlockPickupEnv: _pick_up,
    envs.BlockedUnlockPickupEnv: _pick_up,
    envs.KeyCorridorEnv: _pick_up,
    ObstructedMazeEnv: _pick_up,
    envs.FetchEnv: _fetch,
    envs.GoToDoorEnv: _declare,
    envs.GoToObjectEnv: _declare_by_object if _SEES_TARGETS else _declare,
    envs.PutNearEnv: _put_near,
    envs.RedBlueDoorEnv: _red_then_blue,
    envs.MemoryEnv: _memory,
    RoomGridLevel: read_instruction,
}
