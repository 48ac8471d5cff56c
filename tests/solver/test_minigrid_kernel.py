"""The answers, against the real environment."""

import csv
import math
from random import Random

import gymnasium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from minigrid.core.world_object import Ball, Box, Door, Goal, Key, Lava, Wall
from minigrid.envs.babyai.core.verifier import AndInstr, BeforeInstr, GoToInstr, ObjDesc, OpenInstr, PutNextInstr
from minigrid_reference import assert_wins, blind, fewest_steps, instructions, random_layout, started, wander

from benchmarks.harness import HERE
from keyturn.minigrid import action_costs, solve
from keyturn.minigrid.planning import find_plan
from keyturn.minigrid.reading import read
from keyturn.model.result import Limits
from keyturn.solver.minigrid.kernel import CompiledTask, PlanSearch
from keyturn.solver.search.budget import Budget, run_all

pytestmark = [pytest.mark.kernel, pytest.mark.filterwarnings("ignore:.*out of date")]
generators = st.integers(0, 2**32).map(Random)

with (HERE / "minigrid.tsv").open() as file:
    KNOWN = list(csv.DictReader(file, delimiter="\t"))


def length(plan):
    assert plan.status != "limit"
    return math.inf if plan.actions is None else len(plan.actions)


def assert_exact(env, plan, steps):
    assert length(plan) == steps
    if plan.actions:
        assert_wins(env, plan)


def test_known_optima():
    rows = KNOWN[::7] + [row for row in KNOWN if row["optimal"] == "-1"]
    for row in (row for row in rows if row["id"] in gymnasium.registry):  # minigrid 3.4 has retired four ids
        env = started(row["id"], int(row["seed"]))
        assert_exact(blind(env), solve(env), math.inf if row["optimal"] == "-1" else int(row["optimal"]))


def test_go_to_still_sees_the_cell_that_a_carried_target_left():
    env = started("BabyAI-BossLevel-v0", 2134)
    assert_exact(env, solve(env), 8)


@pytest.mark.parametrize(
    "name",
    [
        "MiniGrid-DoorKey-5x5-v0",
        "MiniGrid-LavaGapS5-v0",
        "MiniGrid-Fetch-5x5-N2-v0",
        "MiniGrid-GoToDoor-5x5-v0",
        "MiniGrid-GoToObject-6x6-N2-v0",
        "MiniGrid-KeyCorridorS3R1-v0",
        "MiniGrid-MemoryS7-v0",
        "MiniGrid-PutNear-6x6-N2-v0",
        "MiniGrid-RedBlueDoors-6x6-v0",
        "BabyAI-GoToLocalS5N2-v0",
        "BabyAI-OpenRedBlueDoorsDebug-v0",
        "BabyAI-PickupDistDebug-v0",
        "BabyAI-PutNextLocalS5N3-v0",
        "BabyAI-PutNextS5N2Carrying-v1",
    ],
)
def test_each_action_costs_what_it_does_in_the_middle_of_an_episode(name):
    for seed in range(2):
        env = blind(started(name, seed))
        wander(env, Random(seed), 15 * seed)
        env.max_steps = min(env.max_steps, env.step_count + 12)
        assert action_costs(env) == tuple(fewest_steps(env, action) for action in range(7))


@given(generators, st.booleans())
def test_random_layouts_against_the_environment(rng, babyai):
    env = random_layout(rng, size=(7, rng.choice([4, 5])), objects=3, steps=60, babyai=babyai)
    wander(env, rng, rng.choice([0, 10, 40]))
    env.max_steps = min(env.max_steps, env.step_count + 13)
    assert_exact(env, solve(env), fewest_steps(env))


@given(generators, st.sampled_from([True, True, False]))
def test_the_shortcuts_change_no_answer(rng, babyai):
    env = random_layout(rng, size=rng.choice([(7, 5), (8, 4), (9, 4)]), objects=3, steps=60, babyai=babyai)
    wander(env, rng, rng.choice([0, 0, 30]))
    steps = length(find_plan(env, Limits(), abstraction=False, heuristics=False))
    assert length(find_plan(env, Limits(), abstraction=False)) == steps
    assert length(find_plan(env, Limits(), patience=0)) == steps
    assert min(action_costs(env)) == steps
    assert_exact(env, solve(env), steps)


def splittable(rng, sizes, objects):
    """A BabyAI episode with nothing that keeps it from being split into cases."""
    env = random_layout(rng, size=rng.choice(sizes), objects=objects, babyai=True)
    env.grid.grid = [None if isinstance(thing, Goal) else thing for thing in env.grid.grid]
    for thing in filter(None, env.grid.grid):
        thing.contains = None
    for instruction in instructions(env.instrs):
        instruction.strict = False
    env.max_steps = 100
    wander(env, rng, rng.choice([0, 0, 30]))
    return env


def searched(env, first=None, size=None, **tuning):
    search = PlanSearch(Budget(size=size), CompiledTask(read(env), **tuning), first)
    run_all([search])
    return search


@settings(max_examples=settings().max_examples // 4)
@given(generators)
def test_cases_and_zones_against_the_environment(rng):
    """With no patience every task is split at once, and no case ends before its zones are searched."""
    env = splittable(rng, [(7, 4), (7, 5)], objects=4)
    env.max_steps = env.step_count + 11
    assert_exact(env, find_plan(env, Limits(), patience=0), fewest_steps(env))


@given(generators)
def test_cases_and_zones_change_no_answer(rng):
    env = splittable(rng, [(7, 6), (10, 5), (11, 6)], objects=5)
    env.max_steps = env.step_count + 40
    assert_exact(env, find_plan(env, Limits(), patience=0), length(find_plan(env, Limits(), patience=2**31 - 1)))


@settings(max_examples=settings().max_examples // 2)
@given(generators, st.integers(0, 6), st.sampled_from([0, 20]), st.integers(16, 200))
def test_cases_have_true_bounds_after_any_action_and_at_any_limit(rng, first, patience, kibibytes):
    env = splittable(rng, [(7, 5), (9, 4)], objects=3)
    plain = searched(env, first, abstraction=False, heuristics=False, patience=0)
    assert searched(env, first, patience=patience).cost == plain.cost
    limited = searched(env, first, kibibytes << 10, patience=patience)
    if limited.stopped_by is None or plain.route is None:
        assert limited.cost == plain.cost
    else:
        assert limited.budget.lower <= plain.cost <= (math.inf if limited.route is None else limited.cost)


def test_a_case_may_be_won_by_a_step_onto_lava():
    env = random_layout(Random(0), size=(7, 5), babyai=True)
    rows = [
        [None, Box("blue"), Door("blue", is_locked=True), None, Key("red")],
        [None, Key("red"), Wall(), Ball("blue"), Key("blue")],
        [Box("blue"), Lava(), Door("blue"), None, None],
    ]
    for y, row in enumerate(rows, 1):
        for x, thing in enumerate(row, 1):
            env.put_obj(thing, x, y) if thing else env.grid.set(x, y, None)
    env.agent_pos, env.agent_dir, env.max_steps = (5, 3), 0, 60
    put = PutNextInstr(ObjDesc("key", "blue"), ObjDesc("key", "red"))
    env.instrs = BeforeInstr(OpenInstr(ObjDesc("door")), AndInstr(put, GoToInstr(ObjDesc("box"))))
    env.instrs.reset_verifier(env)
    assert_exact(env, find_plan(env, Limits(), patience=0), 14)


@settings(max_examples=settings().max_examples // 2)
@given(generators)
def test_a_case_with_no_plan_ends_however_many_steps_are_left(rng):
    env = splittable(rng, [(7, 4)], objects=3)
    env.max_steps = 10**9
    assert_exact(env, find_plan(env, Limits(seconds=10), patience=0), length(solve(env)))


@pytest.mark.parametrize(("seed", "steps"), [(103, 79), (720, 112), (1616, 118)])
def test_missions_that_carry_several_objects_are_proved_in_little_memory(seed, steps):
    env = started("BabyAI-BossLevel-v0", seed)
    assert_exact(env, find_plan(env, Limits(mebibytes=64)), steps)


def test_a_limit_leaves_true_bounds_and_a_plan():
    env = started("BabyAI-BossLevel-v0", 557)
    plan = find_plan(env, Limits(mebibytes=8), patience=100)
    assert (plan.status, plan.upper_bound) == ("limit", len(plan.actions))
    assert 0 < plan.lower_bound < plan.upper_bound
    assert "memory limit of 8 MiB" in plan.reason
    assert "time limit" in solve(env, time_limit=0).reason
    assert all(map(math.isnan, action_costs(env, time_limit=0)))
    assert_wins(env, plan)
