"""A wrapper that reports, at every step, what an optimal agent would do."""

from math import inf, nan
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import DTypeLike, NDArray

from keyturn.minigrid.planning import find_plan, wins_at_once
from keyturn.minigrid.reading import Env
from keyturn.minigrid.recording import storable
from keyturn.model.result import DEFAULT_MEMORY_LIMIT, Limits

_ARRAY_LENGTH, _NO_ACTION = 256, -1


class _Actions(tuple[int, ...]):
    """A plan that a recorder can store, which takes the same shape at every step.

    Minari treats each item of a plain tuple as a field of its own, and a subclass as one value for NumPy to convert.
    """

    __slots__ = ()
    shape = (_ARRAY_LENGTH,)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        array = np.full(self.shape, _NO_ACTION, np.int8 if dtype is None else dtype)
        array[: len(self)] = self[:_ARRAY_LENGTH]
        return array


class ExpertInfo(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Adds three entries to the `info` of `reset` and `step`. A step along the plan needs no new search.

    - `optimal_actions`: a shortest plan from here, as a tuple. It is empty if there is none, or none is proved.
      To NumPy, and so in a Minari data set, it is an array of its first 256 actions, padded with -1.
    - `steps_left`: that plan's length. It is `inf` if the episode can no longer be won, and `nan` at a limit.
    - `regret`: the steps taken plus `steps_left`, less the fewest steps from the start. It is 0 throughout an episode
      that could never be won.

    The mission's space becomes `Text`, so that Minari's `DataCollector` can go around this wrapper.

    Args:
        env: As for `solve`. Its state must change only by `reset` and `step`.
        time_limit: In seconds for each search, or None.
        memory_limit: In MiB, or None.
        as_array: Give `optimal_actions` as that array, which Minari's Arrow format needs.

    >>> env = ExpertInfo(gymnasium.make("MiniGrid-Empty-5x5-v0"))
    >>> env.reset(seed=0)[1]["steps_left"]
    5.0
    >>> env.step(0)[4]["regret"]
    2.0
    """

    def __init__(
        self,
        env: Env,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = DEFAULT_MEMORY_LIMIT,
        as_array: bool = False,
    ) -> None:
        RecordConstructorArgs.__init__(self, time_limit=time_limit, memory_limit=memory_limit, as_array=as_array)
        gymnasium.Wrapper.__init__(self, env)
        self.observation_space = storable(env.observation_space)
        self._as_array = as_array
        self._limits = Limits.checked(time_limit, memory_limit)
        self._core: Any = env.unwrapped
        self._actions: tuple[int, ...] = ()
        self._steps_left = self._fewest = nan  # `_fewest` counts from the start of the episode
        self._step_count: int | None = None  # the environment's, when those were computed

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._search()
        self._fewest = self._core.step_count + self._steps_left
        return observation, self._added_to(info)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        is_on_plan = bool(self._actions) and action == self._actions[0]
        # The reward does not show a win, since an inner wrapper may change it.
        wins = not is_on_plan and not self._steps_left > 1 and wins_at_once(self.env, action)
        observation, reward, terminated, truncated, info = self.env.step(action)
        is_next_step = self._core.step_count - 1 == self._step_count
        if is_next_step and is_on_plan:
            self._actions, self._steps_left = self._actions[1:], self._steps_left - 1
        elif terminated or truncated:
            self._actions, self._steps_left = (), 0.0 if wins else inf
        elif not (is_next_step and self._steps_left == inf):
            self._search()
        if self._core.step_count == 0:  # a wrapper inside this one has begun a new episode
            self._fewest = self._steps_left
        return observation, reward, terminated, truncated, self._added_to(info)

    def _search(self) -> None:
        plan = find_plan(self.env, self._limits)
        if plan.status == "optimal" and plan.actions is not None:
            self._actions, self._steps_left = plan.actions, float(len(plan.actions))
        else:
            self._actions, self._steps_left = (), inf if plan.status == "unsolvable" else nan

    def _added_to(self, info: dict[str, Any]) -> dict[str, Any]:
        self._step_count = self._core.step_count
        regret = 0.0 if self._fewest == inf else self._core.step_count + self._steps_left - self._fewest
        actions = np.asarray(_Actions(self._actions)) if self._as_array else _Actions(self._actions)
        return {**info, "optimal_actions": actions, "steps_left": self._steps_left, "regret": regret}
