"""The shared best-first search on explicit graphs, against Dijkstra's algorithm."""

import heapq
import subprocess
import sysconfig
from pathlib import Path

import pytest
from hunts import needs_compiler
from hypothesis import given
from strategies import dice

pytestmark = [pytest.mark.kernel, needs_compiler]

HERE = Path(__file__).parent
HEADERS = HERE.parent.parent / "src" / "keyturn" / "solver"
A_STAR, GREEDY, BEAM = range(3)
MAX_COST = 2**61 - 1
COSTS = [[0], [0, 1], [0, 0, 1, 2, 7], range(1, 20), [0, 1, 2**32, 2**32 + 1, 2**33, 2**55]]


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    """Searches from vertex 0, and returns the bounds and the route's arcs, or "limit"."""
    program = tmp_path_factory.mktemp("best_first") / f"driver{sysconfig.get_config_var('EXE')}"
    subprocess.run(["g++", "-std=c++17", "-I", HEADERS, "-o", program, HERE / "best_first_driver.cpp"], check=True)
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as driver:

        def search(kind, arcs, goals, h, width=0):
            vertices = [(estimate, int(vertex in goals)) for vertex, estimate in enumerate(h)]
            numbers = (number for row in (*vertices, *arcs) for number in row)
            print(kind, width, len(h), len(arcs), *numbers, file=driver.stdin, flush=True)
            if (line := driver.stdout.readline().strip()) == "limit":
                return line
            lower, upper, *route = map(int, line.split())
            return lower, None if upper < 0 else upper, [arcs[number] for number in route]

        yield search


def costs_to(goals, arcs):
    costs, queue = {}, [(0, goal) for goal in sorted(goals)]
    while queue:
        cost, vertex = heapq.heappop(queue)
        if vertex not in costs:
            costs[vertex] = cost
            for source, target, step in arcs:
                if target == vertex:
                    heapq.heappush(queue, (cost + step, source))
    return costs


@given(dice)
def test_routes_agree_with_dijkstra(search, rng):
    """The heuristic is admissible, but seldom consistent."""
    size, costs = rng.randint(1, 30), rng.choice(COSTS)
    arcs = [
        (source, min(max(source + rng.randint(-3, 4), 0), size - 1), rng.choice(costs))
        for source in range(size)
        for _ in range(rng.randint(2, 5))
    ]
    goals = {size - 1, rng.randrange(size)}
    left = costs_to(goals, arcs)
    h = [rng.choice([0, left[vertex]] if vertex in left else [-1, 0, 5]) for vertex in range(size)]
    best = left.get(0)
    for kind, width in [(A_STAR, 0), (GREEDY, 0), (BEAM, 1), (BEAM, 1000)]:
        lower, upper, route = search(kind, arcs, goals, h, width)
        if kind == A_STAR or width == 1000:
            assert upper == best
        elif kind == GREEDY:
            assert (upper is None) == (best is None)
        if upper is not None:
            visited = [0, *(target for _, target, _ in route)]
            assert [source for source, _, _ in route] == visited[:-1] and visited[-1] in goals
            assert lower <= best <= upper == sum(cost for _, _, cost in route)


def test_a_path_that_costs_too_much_is_a_limit(search):
    assert search(A_STAR, [(0, 1, MAX_COST), (1, 2, 0)], {2}, [0, 0, 0])[1] == MAX_COST
    assert search(A_STAR, [(0, 1, MAX_COST), (1, 2, 1)], {2}, [0, 0, 0]) == "limit"
    assert search(A_STAR, [(0, 1, 1), (1, 2, 2**63 - 1)], {2}, [0, 0, 0]) == "limit"
