"""Plays plans in the environment, and records them as a GIF or as a Minari data set."""

import io
import shutil
import string
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from minigrid.core.mission import MissionSpace

from keyturn import __version__
from keyturn.minigrid.seeds import Factory

_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 150, 1200
_LONGEST_MISSION = 1000
_MOST_PIXELS = 640  # on a side of a frame
_TILE_PIXELS = 32


def film(make: Factory, seed: int, actions: Sequence[int]) -> bytes:
    """A GIF with a frame for the start, and one for each action that changes the picture."""
    from PIL import Image

    with make() as env:
        env.reset(seed=seed)
        core: Any = env.unwrapped
        tile = max(4, min(_TILE_PIXELS, _MOST_PIXELS // max(core.width, core.height)))
        frames = [Image.fromarray(core.get_frame(tile_size=tile))]
        for action in actions:
            env.step(action)
            frames.append(Image.fromarray(core.get_frame(tile_size=tile)))
    durations = [_FRAME_MILLISECONDS] * len(actions) + [_LAST_FRAME_MILLISECONDS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def storable(space: gymnasium.Space[Any]) -> gymnasium.Space[Any]:
    """An observation space with `Text` in place of its `MissionSpace`, which Minari cannot store."""
    if not isinstance(space, gymnasium.spaces.Dict) or not isinstance(space.get("mission"), MissionSpace):
        return space
    text = gymnasium.spaces.Text(_LONGEST_MISSION, min_length=0, charset=string.printable)
    return gymnasium.spaces.Dict(list({**space, "mission": text}.items()))  # a list keeps the order


def dataset_fault(dataset_id: str) -> str | None:
    """Why a new data set cannot have this id, or None if it can."""
    from minari.dataset.minari_dataset import parse_dataset_id
    from minari.storage import get_dataset_path

    try:
        parse_dataset_id(dataset_id)
    except (TypeError, ValueError):  # the former if it has no version
        return "a Minari id has the form NAME-vNUMBER or NAMESPACE/NAME-vNUMBER, with a namespace of 2 or more letters"
    if (path := get_dataset_path(dataset_id)).exists():
        return f"already exists, in {path}; give another id, or remove it with `minari delete`"
    return None


def write_dataset(dataset_id: str, make: Factory, episodes: Iterable[tuple[int, Sequence[int]]]) -> str:
    """Write an episode for each seed and its plan, whole or not at all, and return the folder."""
    import minari
    from minari.storage import get_dataset_path

    path = get_dataset_path(dataset_id)
    path_is_new = not path.exists()
    with make() as env, warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=UserWarning, module="minari")  # about missing author details
        try:
            minari.create_dataset_from_buffers(
                dataset_id,
                (_episode(make, seed, actions) for seed, actions in episodes),
                env=env,
                observation_space=storable(env.observation_space),
                algorithm_name=f"keyturn {__version__}",
                description="Episodes of the fewest steps, planned with the whole map in view.",
                requirements=["minigrid"],
                data_format="hdf5",
                jpeg_encoding=False,
            )
        except BaseException:
            if path_is_new:
                shutil.rmtree(path, ignore_errors=True)
            raise
    return str(path)


def _episode(make: Factory, seed: int, actions: Sequence[int]) -> Any:
    from minari.data_collector import EpisodeBuffer

    with make() as env:
        first, _ = env.reset(seed=seed)
        later, rewards, terminations, truncations, _ = zip(*map(env.step, actions), strict=True)
    seen = [first, *later]
    return EpisodeBuffer(
        seed=seed,
        observations={name: [each[name] for each in seen] for name in first} if isinstance(first, dict) else seen,
        actions=np.array(actions, dtype=np.int64),
        rewards=list(map(float, rewards)),
        terminations=list(terminations),
        truncations=list(truncations),
    )
