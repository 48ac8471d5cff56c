"""The general kernel's branch and cut on explicit costs, against dynamic programming."""

import subprocess
import sysconfig
from functools import cache
from itertools import pairwise
from math import inf
from pathlib import Path

import pytest
from hunts import needs_compiler
from hypothesis import given
from strategies import dice

pytestmark = [pytest.mark.kernel, needs_compiler]

HERE = Path(__file__).parent
HEADERS = HERE.parent.parent / "src" / "keyturn" / "solver"
FAR = 2**29  # the cost of a leg that does not exist


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    """Returns the lower bound, and the tour's stops."""
    program = tmp_path_factory.mktemp("branch_and_cut") / f"driver{sysconfig.get_config_var('EXE')}"
    subprocess.run(["g++", "-std=c++17", "-I", HEADERS, "-o", program, HERE / "branch_and_cut_driver.cpp"], check=True)
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as driver:

        def search(costs, members, need):
            print(len(costs), members, need, *(cost for row in costs for cost in row), file=driver.stdin, flush=True)
            line = driver.stdout.readline().strip()
            assert line != "endless"
            lower, *tour = map(int, line.split())
            return lower, tour

        yield search


def problem(rng, longest):
    """Distances on a grid, or any costs, with or without symmetry and missing legs. The last stops make a group."""
    count, missing = rng.randint(2, 9), rng.choice([0, 0, 0.3, 0.5])
    points = [(rng.randint(0, longest // 2), rng.randint(0, longest // 2)) for _ in range(count + 1)]
    costs = [[abs(x - u) + abs(y - v) for u, v in [points[-1], *points[1:-1]]] for x, y in points[:-1]]
    if rng.random() < 0.6:
        costs = [[rng.randint(0, longest) for _ in row] for row in costs]
    costs = [[FAR if rng.random() < missing else cost for cost in row] for row in costs]
    for stop in range(1, count) if rng.random() < 0.5 else ():
        costs[stop][1:stop] = [row[stop] for row in costs[1:stop]]
    members = rng.choice([0, rng.randrange(count)])
    return costs, members, rng.randint(min(members, 1), members)


def least_cost(costs, members, need):
    first_member = len(costs) - members

    @cache
    def rest(at, left):
        if len(left) == members - need:
            return costs[at][0] if costs[at][0] < FAR and all(stop >= first_member for stop in left) else inf
        return min((costs[at][to] + rest(to, left - {to}) for to in left if costs[at][to] < FAR), default=inf)

    return rest(0, frozenset(range(1, len(costs))))


@given(dice)
def test_the_bound_meets_the_cheapest_tour(search, rng):
    costs, members, need = problem(rng, rng.choice([4, 30, 1000, 100_000]))
    lower, tour = search(costs, members, need)
    if (best := least_cost(costs, members, need)) == inf:
        assert not tour
    else:
        assert lower == best == sum(costs[start][end] for start, end in pairwise([0, *tour, 0]))
        assert len(set(tour)) == len(costs) - 1 - members + need and set(tour) >= set(range(1, len(costs) - members))


@given(dice)
def test_rounding_errors_on_the_longest_legs_only_weaken_the_bound(search, rng):
    costs, members, need = problem(rng, 25_000_000)
    assert search(costs, members, need)[0] <= least_cost(costs, members, need)
