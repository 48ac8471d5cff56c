"""Levels with many things in them, which the general kernel takes."""

import csv
from collections.abc import Iterator
from functools import partial

import keyturn
from benchmarks import standins
from benchmarks.harness import HERE, SHARED, Row, best_of, duration, require, solved
from benchmarks.houses import level as house

OTHER_SEEDS = range(101, 121)


def houses() -> Iterator[Row]:
    with (HERE / "houses.tsv").open() as file:
        known = list(csv.DictReader(file, delimiter="\t"))
    others = [
        {"family": row["family"], "count": row["count"], "seed": seed} for row in known[::3] for seed in OTHER_SEEDS
    ]
    for name, rows in ("houses", known), ("houses, other seeds", others):
        solves, checks = [], []
        for row in rows:
            text = house(row["family"], int(row["count"]), int(row["seed"]))
            result, seconds = solved(text, 1, time_limit=1)
            solves.append((seconds, result.status != "limit"))
            report, seconds = best_of(1, partial(keyturn.check, keyturn.loads(text), time_limit=5, memory_limit=256))
            checks.append((seconds, report.limit is None))
            if "moves" in row and report.limit is None:
                found = str(report.moves), str(len(report.soft_lock.route or "") or "")
                require(found == (row["moves"], row["soft_lock_moves"]), f"a house's answer is wrong: {row}")
        for what, runs in ("`solve` in 1 s", solves), ("a full `check` in 5 s and 256 MiB", checks):
            proved = sum(is_proved for _, is_proved in runs)
            measured = f"{proved} of {len(runs)}, the slowest in {duration(max(runs)[0])}"
            yield Row(f"{name}: {what}", measured, "all", proved == len(runs))


def tours() -> Iterator[Row]:
    hundreds = [house(family, 100, seed) for family in ("coins", "gems", "keys", "levers") for seed in range(1, 6)]
    tolls = [house("toll", 40, seed, toll=30) for seed in range(1, 21)]
    for what, texts in ("100 things to fetch", hundreds), ("a door that needs 30 of 40 coins", tolls):
        runs = [solved(text, 1, time_limit=5) for text in texts]
        proved = sum(result.status == "optimal" for result, _ in runs)
        measured = f"{proved} of {len(runs)} proved, the slowest in {duration(max(seconds for _, seconds in runs))}"
        yield Row(f"houses with {what}, 5 s each", measured, "all", proved == len(runs))


def chambers() -> Iterator[Row]:
    text = standins.chambers(100)
    report, seconds = best_of(3, lambda: keyturn.check(keyturn.loads(text)))
    require(report.ok and report.moves == 701, "the row of chambers is not 701 moves without a soft-lock")
    yield Row("check: a row of 100 chambers, each with a lever", duration(seconds), "0.2 s", seconds < 0.2)


def ledge() -> Iterator[Row]:
    texts = [standins.field(2000, 200, ledge=has_ledge) for has_ledge in (True, False)]
    for name, ask in ("solve", keyturn.solve), ("check", keyturn.check):
        runs = [best_of(5, lambda text=text, ask=ask: ask(keyturn.loads(text))) for text in texts]
        require(all(answer.moves == 3998 for answer, _ in runs), "the open field is not 3998 moves")
        (_, slow), (_, quick) = runs
        measured = f"{slow / quick:.1f} times ({duration(slow)} against {duration(quick)})"
        yield Row(
            f"{name}: 2000x2000 with 200 spare coins, a ledge against none",
            measured,
            "at most 3 times",
            slow <= 3 * quick,
        )


def ice() -> Iterator[Row]:
    what, path = "glissade 26: 24 coins on ice, in 10 s", SHARED / "cases/glissade/26.toml"
    if not path.exists():
        yield Row(what, "skipped: the game is not in ../shared")
        return
    result, _ = solved(path.read_text(), 1, time_limit=10)
    require(result.lower_bound <= 106, "the lower bound is above a known route")
    measured = f"between {result.lower_bound} and {result.upper_bound} moves"
    yield Row(what, measured, "a route of at most 110", (result.upper_bound or 999) <= 110)
