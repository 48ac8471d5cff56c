"""`ExpertInfo`'s infos, as Minari stores them."""

import json
import pickle
from math import inf, nan

import gymnasium
import minari
import numpy as np
import pytest
from minari.data_collector import EpisodeBuffer
from minigrid import wrappers
from minigrid_reference import Custom

from keyturn.minigrid import ExpertInfo, recording, solve

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:minari.utils")  # about missing author details
EMPTY, LEFT, FORWARD = "MiniGrid-Empty-5x5-v0", 0, 2
# An id, its arguments, the wrapper's options, the seed, the actions, and `steps_left` before and after each.
EPISODES = {
    "won": (EMPTY, {}, {}, 0, [2, 2, 1, 2, 2], [5, 4, 3, 2, 1, 0]),
    "a detour": (EMPTY, {}, {}, 0, [0, 1, 2, 2, 1, 2, 2], [5, 6, 5, 4, 3, 2, 1, 0]),
    "out of steps": (EMPTY, {"max_steps": 5}, {}, 0, [LEFT] * 5, [5, *[inf] * 5]),
    "unsolvable": (EMPTY, {"max_steps": 2}, {}, 0, [FORWARD] * 2, [inf] * 3),
    "not proved": ("BabyAI-BossLevel-v0", {}, {"memory_limit": 0.001}, 557, [LEFT] * 2, [nan] * 3),
}


@pytest.fixture(autouse=True)
def data_sets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))


def columns(rows):
    return {key: [row[key] for row in rows] for key in rows[0]}


def assert_stored(infos, steps_left):
    [episode] = minari.load_dataset("infos-v0")
    np.testing.assert_equal(episode.infos["steps_left"], steps_left)
    np.testing.assert_equal(episode.infos["regret"], [info["regret"] for info in infos])
    plans = episode.infos["optimal_actions"]
    assert plans.shape == (len(infos), 256)
    assert list((plans >= 0).sum(1)) == [count if np.isfinite(count) else 0 for count in steps_left]
    for plan, info in zip(plans, infos, strict=True):
        assert list(plan[plan >= 0]) == [action for action in info["optimal_actions"] if action >= 0]


@pytest.mark.parametrize("case", EPISODES)
def test_infos_are_stored_and_read_back(case):
    name, arguments, options, seed, actions, steps_left = EPISODES[case]
    env = ExpertInfo(gymnasium.make(name, **arguments), **options)
    first, info = env.reset(seed=seed)
    later, rewards, terminations, truncations, infos = map(list, zip(*map(env.step, actions), strict=True))
    observations, infos = columns([first, *later]), [info, *infos]
    buffer = EpisodeBuffer(None, seed, None, observations, actions, rewards, terminations, truncations, columns(infos))
    minari.create_dataset_from_buffers("infos-v0", [buffer], env=env)
    assert_stored(infos, steps_left)


@pytest.mark.parametrize("storage", ["hdf5", "arrow"])
@pytest.mark.parametrize("case", EPISODES)
def test_the_data_collector(case, storage):
    pytest.importorskip("jax", reason="Minari's DataCollector needs JAX")
    if storage == "arrow":
        pytest.importorskip("pyarrow")
    name, arguments, options, seed, actions, steps_left = EPISODES[case]
    expert = ExpertInfo(gymnasium.make(name, **arguments), **options, as_array=storage == "arrow")
    env = minari.DataCollector(expert, record_infos=True, data_format=storage)
    infos = [env.reset(seed=seed)[1], *(env.step(action)[4] for action in actions)]
    recovered = env.create_dataset("infos-v0").recover_environment()
    env.close()
    assert_stored(infos, steps_left)
    np.testing.assert_equal(recovered.reset(seed=seed)[1], infos[0])


def test_the_plan_is_a_tuple():
    env = ExpertInfo(gymnasium.make(EMPTY))
    plan = env.reset(seed=0)[1]["optimal_actions"]
    assert isinstance(plan, tuple) and plan == solve(env).actions == pickle.loads(pickle.dumps(plan))
    assert json.dumps(plan) == "[2, 2, 1, 2, 2]"
    assert [env.step(action)[4]["optimal_actions"] for action in plan][-2:] == [(2,), ()]


def test_an_array_holds_the_start_of_a_long_plan():
    wall, hall = "#" * 150, "." * 147
    env = ExpertInfo(Custom(wall, f"#>{hall}#", f"{wall[2:]}.#", f"#G{hall}#", wall, max_steps=400), as_array=True)
    info = env.reset()[1]
    assert (info["steps_left"], info["optimal_actions"].tolist()) == (298, list(solve(env).actions[:256]))


@pytest.mark.parametrize("wrapper", [wrappers.ImgObsWrapper, wrappers.DictObservationSpaceWrapper])
def test_a_space_without_a_mission_in_words_is_kept(wrapper):
    env = wrapper(gymnasium.make(EMPTY))
    assert ExpertInfo(env).observation_space is env.observation_space


def test_a_data_set_of_observations_that_are_no_dictionary():
    def make():
        return wrappers.ImgObsWrapper(gymnasium.make(EMPTY))

    recording.write_dataset("images-v0", make, [(0, [2, 2, 1, 2, 2])])
    [episode] = minari.load_dataset("images-v0")
    assert episode.observations.shape == (6, 7, 7, 3)
    np.testing.assert_equal(episode.observations[0], make().reset(seed=0)[0])
