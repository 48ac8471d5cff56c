"""Breadth-first search over the real environment, and small random layouts on each of the stock rules."""

import math

import gymnasium
from minigrid import envs
from minigrid.core.grid import Grid
from minigrid.core.mission import MissionSpace
from minigrid.core.world_object import Ball, Box, Door, Floor, Goal, Key, Lava, Wall
from minigrid.envs.babyai.core import verifier
from minigrid.envs.babyai.core.roomgrid_level import RoomGridLevel
from minigrid.minigrid_env import MiniGridEnv

COLOURS = ["red", "blue"]


def started(name, seed=0, **options):
    """minigrid 3.4 has replaced some ids by their next versions."""
    name = name if name in gymnasium.registry else name.replace("-v0", "-v1")
    env = gymnasium.make(name, disable_env_checker=True, **options)
    env.reset(seed=seed)
    return env


def blind(env):
    """The unwrapped environment without observations, which take most of a step's time."""
    env.unwrapped.gen_obs = lambda: None
    return env.unwrapped


def instructions(instruction):
    yield instruction
    for name in "instr_a", "instr_b":
        if hasattr(instruction, name):
            yield from instructions(getattr(instruction, name))


class Snapshots:
    """Saves and restores every attribute that a step can change."""

    def __init__(self, env):
        self.env = env
        things = [thing for thing in [*env.grid.grid, env.carrying] if thing and not isinstance(thing, Wall)]
        for thing in things:
            things += [thing.contains] if thing.contains else []
        self.fields = [(env, name) for name in ("agent_pos", "agent_dir", "carrying")]
        self.fields += [(door, name) for door in things if isinstance(door, Door) for name in ("is_open", "is_locked")]
        for each in instructions(env.instrs) if hasattr(env, "instrs") else ():
            self.fields += [(each, name) for name in ("a_done", "b_done", "preCarrying") if hasattr(each, name)]
            descriptions = [getattr(each, name) for name in ("desc", "desc_fixed") if hasattr(each, name)]
            self.fields += [(description, "obj_poss") for description in descriptions]
        self.keyed = len(self.fields)
        self.fields += [(env, "step_count"), *((thing, "cur_pos") for thing in things if thing.can_pickup())]

    def save(self):
        return list(self.env.grid.grid), [getattr(owner, name) for owner, name in self.fields]

    def restore(self, saved):
        self.env.grid.grid = list(saved[0])
        for (owner, name), value in zip(self.fields, saved[1], strict=True):
            setattr(owner, name, value)

    def key(self, saved):
        values = saved[1][: self.keyed]
        return *saved[0], *(tuple(value) if hasattr(value, "__len__") else value or None for value in values)


def fewest_steps(env, first=None):
    """In the steps that remain, or inf. The environment is left as it was."""
    snapshots = Snapshots(env)
    start = snapshots.save()
    layer, seen = [start], set()
    try:
        for steps in range(1, env.max_steps - env.step_count + 1):
            following = []
            for saved in layer:
                for action in [first] if steps == 1 and first is not None else range(7):
                    snapshots.restore(saved)
                    _, reward, terminated, _, _ = env.step(action)
                    if reward > 0:
                        return steps
                    if not terminated and (key := snapshots.key(after := snapshots.save())) not in seen:
                        seen.add(key)
                        following.append(after)
            layer = following
        return math.inf
    finally:
        snapshots.restore(start)


def assert_wins(env, plan):
    """Plays the plan, which must end the episode on its last step with the reward that it names."""
    *before, last = [env.step(action)[1:4] for action in plan.actions]
    assert not any(terminated or truncated for _, terminated, truncated in before)
    assert last[:2] == (plan.reward, True)
    assert plan.reward > 0


def wander(env, rng, steps):
    """Random actions, of those that do not end the episode."""
    snapshots = Snapshots(env)
    for action in rng.choices(range(7), [2, 2, 4, 3, 2, 2, 1], k=steps):
        saved = snapshots.save()
        if any(env.step(action)[2:4]):
            snapshots.restore(saved)


class Custom(MiniGridEnv):
    """A user's own layout, from rows of letters."""

    def __init__(self, *rows, max_steps=100):
        self.rows = rows
        super().__init__(MissionSpace(lambda: ""), width=len(rows[0]), height=len(rows), max_steps=max_steps)

    def _gen_grid(self, width, height):
        kinds = {"#": Wall, "G": Goal, "L": Lava, "k": Key, "o": Ball, "D": lambda: Door("blue", is_locked=True)}
        self.grid = Grid(width, height)
        for y, row in enumerate(self.rows):
            for x, letter in enumerate(row):
                if letter == ">":
                    self.agent_pos, self.agent_dir = (x, y), 0
                elif letter != ".":
                    self.put_obj(kinds[letter](), x, y)


def random_layout(rng, *, size=(7, 5), objects=3, steps=40, babyai=False):
    """An environment of a stock class, with a random grid and mission in place of its own."""
    kind = RoomGridLevel if babyai else rng.choice(list(_MISSIONS))
    env = object.__new__(kind)
    MiniGridEnv.__init__(env, MissionSpace(lambda: ""), width=size[0], height=size[1], max_steps=rng.randint(3, steps))
    env.gen_obs, env.room_from_pos, env.step_count = lambda: None, lambda x, y: None, 0
    env.grid.wall_rect(0, 0, *size)
    doors = [Door(rng.choice(COLOURS), is_locked=rng.random() < 0.4) for _ in range(2)]
    columns = rng.sample(range(2, size[0] - 2), 2) if size[0] > 7 else [size[0] // 2] * 2
    for x in columns:
        env.grid.vert_wall(x, 0)
    for door, x, y in zip(doors, columns, rng.sample(range(1, size[1] - 1), 2), strict=True):
        env.put_obj(door, x, y)
    free = [(x, y) for x in range(size[0]) for y in range(size[1]) if env.grid.get(x, y) is None]
    rng.shuffle(free)
    things = [_random_object(rng) for _ in range(rng.randint(1, objects))]
    extras = rng.choices([Wall, Lava, Floor, Goal], [3, 2, 2, 1], k=rng.randint(0, 2))
    if kind is envs.EmptyEnv:
        extras.append(Goal)
    for thing in [*things, *(extra() for extra in extras)]:
        env.put_obj(thing, *free.pop())
    env.agent_pos, env.agent_dir = free.pop(), rng.randrange(4)
    if babyai:
        env.instrs = _random_instruction(rng, things, doors)
        env.instrs.reset_verifier(env)
    else:
        target = rng.choice([*things, *(thing.contains for thing in things if thing.contains)])
        vars(env).update(_MISSIONS[kind](target, doors, free, rng.choice(things)))
    return env


_MISSIONS = {
    envs.EmptyEnv: lambda target, doors, free, other: {},
    envs.UnlockEnv: lambda target, doors, free, other: {"door": doors[0]},
    envs.KeyCorridorEnv: lambda target, doors, free, other: {"obj": target},
    envs.FetchEnv: lambda target, doors, free, other: {"targetType": target.type, "targetColor": target.color},
    envs.GoToDoorEnv: lambda target, doors, free, other: {"target_pos": doors[0].cur_pos},
    envs.GoToObjectEnv: lambda target, doors, free, other: {
        "target_pos": target.cur_pos or free[0],
        "targetType": target.type,
        "target_color": target.color,
    },
    envs.PutNearEnv: lambda target, doors, free, other: {
        "move_type": target.type,
        "moveColor": target.color,
        "target_pos": other.cur_pos,
        "target_type": (other.contains or other).type,
        "target_color": (other.contains or other).color,
    },
    envs.RedBlueDoorEnv: lambda target, doors, free, other: {"red_door": doors[0], "blue_door": doors[1]},
    envs.MemoryEnv: lambda target, doors, free, other: {"success_pos": free[0], "failure_pos": free[1]},
}


def _random_object(rng):
    kind, colour = rng.choice([Key, Key, Ball, Box]), rng.choice(COLOURS)
    return Box(colour, _random_object(rng)) if kind is Box and rng.random() < 0.5 else kind(colour)


def _random_instruction(rng, things, doors):
    def described(choices):
        thing = rng.choice(choices)
        if thing.type != "door" and rng.random() < 0.15:
            return verifier.ObjDesc(None, thing.color)
        return verifier.ObjDesc(thing.type, rng.choice([thing.color, None]))

    def clause():
        strict = rng.random() < 0.15
        return rng.choice(
            [
                verifier.GoToInstr(described(things * 2 + doors)),
                verifier.OpenInstr(described(doors), strict),
                verifier.PickupInstr(described(things), strict),
                verifier.PutNextInstr(described(things), described(things + doors), strict),
            ]
        )

    def half():
        return verifier.AndInstr(clause(), clause()) if rng.random() < 0.4 else clause()

    return rng.choice([half(), verifier.BeforeInstr(half(), half()), verifier.AfterInstr(half(), half())])
