"""The MiniGrid and BabyAI expert: its answers, its speed against `reset`, and BabyAIBot beside it."""

import csv
import io
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from functools import partial
from random import Random
from statistics import mean, median
from typing import Any

from benchmarks.harness import HERE, Row, best_of, duration, require

OTHER_SEEDS = range(1000, 1040)
BOSS_SEEDS = range(1000)
BOT_SEEDS = range(100)
BOT_LEVELS = ["GoToLocal-v0", "PutNextLocal-v0", "GoTo-v0", "Unlock-v1", "GoToSeq-v0", "SynthSeq-v0", "BossLevel-v0"]
SECONDS = 2


def _known() -> dict[str, dict[int, int]]:
    """The fewest steps, or -1, by id and seed. minigrid 3.4 has retired four of the ids."""
    import gymnasium
    import minigrid  # noqa: F401

    known: dict[str, dict[int, int]] = defaultdict(dict)
    with (HERE / "minigrid.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["id"] in gymnasium.registry:
                known[row["id"]][int(row["seed"])] = int(row["optimal"])
    return known


def _started(name: str, seed: int) -> tuple[Any, float]:
    """An unwrapped environment, and the time of its reset."""
    import gymnasium

    with warnings.catch_warnings(), redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        env = gymnasium.make(f"minigrid:{name}", disable_env_checker=True).unwrapped
        return env, best_of(1, partial(env.reset, seed=seed))[1]


def _solved(env: Any) -> tuple[Any, float]:
    """Times `solve`, and then replays the plan in a copy."""
    from keyturn.minigrid import solve

    plan, seconds = best_of(1, partial(solve, env, time_limit=SECONDS))
    if plan.actions is not None:
        copy = deepcopy(env)
        copy.gen_obs = lambda: None
        *before, last = [copy.step(action)[1:3] for action in plan.actions]
        require(last == (plan.reward, True) and not any(ended for _, ended in before), f"a plan fails: {env.mission}")
    return plan, seconds


def _unproved(what: str, plans: Sequence[Any], most: int) -> Row:
    count = sum(plan.status == "limit" for plan in plans)
    measured = f"{count} of {len(plans):,}"
    return Row(f"{what}: unproved in {SECONDS} s", measured, f"{most} in 1,000", count * 1000 <= most * len(plans))


def levels() -> Iterator[Row]:
    plans, ratios, compared = [], defaultdict(list), 0
    for name, known in _known().items():
        for seed in [*known, *OTHER_SEEDS]:
            env, reset = _started(name, seed)
            plan, seconds = _solved(env)
            if seed in known and plan.status != "limit":
                require((plan.upper_bound or -1) == known[seed], f"the answer for {name}, seed {seed}, is wrong")
                compared += 1
            plans.append(plan)
            ratios[name].append(seconds / reset)
    yield Row("MiniGrid: known optima", f"{compared:,} agree, and every plan wins its replay", "none wrong", True)
    yield _unproved(f"MiniGrid, {len(ratios)} ids", plans, 1)
    overall = median(ratio for each in ratios.values() for ratio in each)
    yield Row("MiniGrid: the median solve against its level's `reset`", f"{overall:.2f} times", "1", overall <= 1)
    medians = {name: median(each) for name, each in ratios.items()}
    quick, slowest = sum(ratio <= 1 for ratio in medians.values()), max(medians, key=medians.__getitem__)
    measured = f"{quick} of {len(medians)}; the slowest is {slowest}, at {medians[slowest]:.1f} times"
    yield Row("MiniGrid: ids whose median solve is within `reset`", measured, "all", quick == len(medians))


def boss_level() -> Iterator[Row]:
    yield _unproved("BossLevel alone", [_solved(_started("BabyAI-BossLevel-v0", seed)[0])[0] for seed in BOSS_SEEDS], 3)


def mid_episode() -> Iterator[Row]:
    """After random actions, a plan must win, and no step along it or off it may reveal a shorter one."""
    rng, checked = Random(0), 0
    for name in _known():
        for seed in OTHER_SEEDS[:3]:
            env, _ = _started(name, seed)
            before, _ = _solved(env)
            for action in rng.choices(range(7), [2, 2, 4, 2, 2, 2, 1], k=10):
                if before.status != "optimal" or any(env.step(action)[2:4]):
                    break
                plan, _ = _solved(env)
                if plan.status == "optimal":
                    saved = before.upper_bound - plan.upper_bound
                    require(saved == 1 if action == before.actions[0] else saved <= 1, f"{name}, seed {seed}, is wrong")
                before, checked = plan, checked + 1
    yield Row("MiniGrid: states after random actions", f"{checked:,} consistent", "none wrong", True)


def expert_info() -> Iterator[Row]:
    from keyturn.minigrid import ExpertInfo

    plain, wrapped = _started("BabyAI-GoToSeq-v0", 0)[0], ExpertInfo(_started("BabyAI-GoToSeq-v0", 0)[0])
    ratios = []
    for seed in BOT_SEEDS:
        with redirect_stdout(io.StringIO()):
            plain.reset(seed=seed)
            actions = wrapped.reset(seed=seed)[1]["optimal_actions"]
        for action in actions:
            ratios.append(best_of(1, partial(wrapped.step, action))[1] / best_of(1, partial(plain.step, action))[1])
    yield Row("`ExpertInfo`: a step along its plan, against a plain step", f"{median(ratios):.2f} times")


def _bot(env: Any) -> tuple[int, float] | None:
    """BabyAIBot's steps, and its time without the environment's. None if it does not win."""
    from minigrid.utils.baby_ai_bot import BabyAIBot, DisappearedBoxError

    bot, seconds = best_of(1, partial(BabyAIBot, env))
    with suppress(AssertionError, DisappearedBoxError):
        for steps in range(1, env.max_steps + 1):
            action, spent = best_of(1, bot.replan)
            seconds += spent
            _, reward, terminated, _, _ = env.step(action)
            if terminated:
                return (steps, seconds) if reward > 0 else None
    return None


def bot() -> Iterator[Row]:
    for level in BOT_LEVELS:
        runs = []
        for seed in BOT_SEEDS:
            env, _ = _started(f"BabyAI-{level}", seed)
            plan, seconds = _solved(env)
            if plan.status == "optimal" and (theirs := _bot(env)):
                require(plan.upper_bound <= theirs[0], f"the bot beats the optimum of {level}, seed {seed}")
                runs.append((plan.upper_bound, seconds, *theirs))
        steps, seconds, bot_steps, bot_seconds = zip(*runs, strict=True)
        yield Row(
            f"{level} against `BabyAIBot`, on the {len(runs)} of {len(BOT_SEEDS)} seeds that both finish",
            f"{mean(steps):.1f} steps against {mean(bot_steps):.1f} on average; "
            f"{duration(median(seconds))} against {duration(median(bot_seconds))} in the median",
        )
