"""Every search of the rooms kernel against the plain rules."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from reference import assert_exact, explore, least_moves, lost_states, successors
from strategies import dice, room_levels, text_of

import keyturn
from benchmarks.snakes import snake
from keyturn.rules.game import Game
from keyturn.solver.puzzle import run
from keyturn.solver.rooms.kernel import CegarSearch
from keyturn.solver.rooms.puzzle import RoomPuzzle
from keyturn.solver.search.budget import Budget

pytestmark = pytest.mark.kernel

CEGAR_ALONE = {"head_start": 0, "interval": 2**31 - 1}
BITSETS_AT_ONCE = {"head_start": 0, "interval": 1, "word_ratio": 2**31 - 1}


def searched(level, **tuning):
    search = run(CegarSearch(RoomPuzzle(level).grid(Budget()), **{"ida_star": 0} | tuning))
    assert search.route is None or search.budget.lower <= len(search.route)
    return search.route


def winding(rng, height, width):
    """A level whose only way doubles back, so that it meets again the lines that it has turned."""
    grid = [rng.choices("ACD", (2, 3, 3), k=width) for _ in range(height)]
    for number, column in enumerate(range(2, width - 1, 3)):
        gap = height - 1 if number % 2 == 0 else 0
        for row in range(height):
            grid[row][column] = "A" if row == gap else "B"
        grid[gap][column - 1] = grid[gap][column + 1] = "A"
    grid[0][0] = grid[0][1] = grid[-1][-2] = grid[0][-1] = "A"
    return keyturn.loads(text_of(grid))


@given(room_levels)
def test_every_search_is_exact(level):
    assume(not level.tile(level.starts[0]).exit)
    moves = least_moves(level)
    for route in (
        keyturn.solve(level).route,
        searched(level, ida_star=5),
        searched(level, head_start=0, interval=1, word_ratio=0),
        searched(level, **BITSETS_AT_ONCE),
        searched(level, **CEGAR_ALONE),
        searched(level, **CEGAR_ALONE, capacity=1),
    ):
        assert (route is None) if moves is None else keyturn.verify(level, route) == (True, moves, None, moves)


@given(dice)
def test_cegar_with_merged_states_agrees_with_astar(rng):
    level = winding(rng, rng.randint(5, 8), rng.randint(5, 8))
    astar, cegar = searched(level, head_start=10**9), searched(level, **CEGAR_ALONE, capacity=1)
    assert (cegar is None) if astar is None else keyturn.verify(level, cegar) == (True, len(astar), None, len(astar))


@given(dice, st.sampled_from([10, 100, 10**5]))
def test_ida_star_agrees_with_astar_whether_or_not_it_finishes(rng, expansions):
    if rng.random() < 0.5:
        level = winding(rng, rng.randint(4, 7), rng.randint(5, 7))
    else:
        height, width = rng.choice([(16, 3), (3, 16), (9, 9), (16, 16)])
        level = keyturn.loads(text_of([rng.choices("ABCD", (8, 1, 6, 6), k=width) for _ in range(height)]))
    astar, ida = searched(level), searched(level, ida_star=expansions)
    assert (ida is None) if astar is None else keyturn.verify(level, ida) == (True, len(astar), None, len(astar))


def test_a_capacity_may_be_doubled_past_the_range_of_an_int():
    """If it overflowed, that cell would merge all its states, and no later round could remove the flaw."""
    level = keyturn.loads(snake(1, runs=3, width=18, columns=2))
    assert len(searched(level, **CEGAR_ALONE, capacity=2**31 - 1)) == len(searched(level, head_start=10**9))


@given(dice)
def test_astar_is_exact_when_it_takes_turns_and_most_lines_have_no_bit(rng):
    level = keyturn.loads(snake(rng.randrange(10**6), runs=3, width=rng.choice([6, 18]), columns=2))
    alone = searched(level, head_start=10**9)
    assert keyturn.verify(level, alone)
    if level.width == 6 and rng.random() < 0.2:
        assert_exact(level, alone)
    for interval in (1, 16):
        route = searched(level, head_start=0, interval=interval, word_ratio=0)
        assert keyturn.verify(level, route) == (True, len(alone), None, len(alone))


@given(dice, st.sampled_from([1, 2**31 - 1]))
def test_bitsets_of_many_words_agree_with_astar(rng, word_ratio):
    """With a ratio of 1 they start late, under the heuristic of the last abstraction."""
    if rng.random() < 0.5:
        level = winding(rng, rng.randint(4, 7), rng.randint(5, 8))
    else:
        level = keyturn.loads(snake(rng.randrange(10**6), runs=3, width=20, columns=rng.randint(2, 7)))
    astar = searched(level, head_start=10**9)
    bitsets = searched(level, **BITSETS_AT_ONCE | {"word_ratio": word_ratio})
    assert (
        (bitsets is None) if astar is None else keyturn.verify(level, bitsets) == (True, len(astar), None, len(astar))
    )


@given(room_levels)
def test_reachability_finds_a_route_and_all_that_can_be_reached(level):
    assume(not level.tile(level.starts[0]).exit and len(level.cells) <= 16)
    puzzle = RoomPuzzle(level)
    flood, moves = puzzle.flood(), least_moves(level)
    assert (flood is None) if moves is None else flood.lower_bound <= moves and keyturn.verify(level, flood.route)
    entered = {state.walkers[0] for state in explore(level)[0]}
    assert {divmod(cell, level.width) for cell, flag in enumerate(puzzle.reach(Budget()).cells) if flag} == entered
    assert not lost_states(level)


@pytest.mark.parametrize("height", [20, 40, 70])
def test_lines_are_tracked_from_any_distance(height):
    """Down, up and down again: the sets of lines must widen. Only the corners leave the plain search a choice."""
    rooms = "CDDCCCDCDDDDCCDCDCCD" * 11
    rows = [[rooms[row], "B", rooms[row + 71], "B", rooms[row + 143]] for row in range(height)]
    rows[0][0] = "A"
    rows[-1][:3] = rows[0][2:] = "ACA"
    level = keyturn.loads(text_of(rows))
    result = keyturn.solve(level)
    assert result.status == "optimal"
    assert keyturn.verify(level, result.route) == (True, result.moves, None, result.moves)
    assert result.moves == straight_on(level) == len(searched(level, head_start=10**9))
    assert result.moves == len(searched(level, **CEGAR_ALONE))


def straight_on(level):
    """The plain search, for a single corridor, without the moves that lead back."""
    layer, moves = {(Game(level).state, None)}, 0
    seen = set(layer)
    while not any(Game(level, state).is_won for state, _ in layer):
        layer = {
            (after, came_from if move.name == "T" else state.walkers)
            for state, came_from in layer
            for move, after in successors(level, state)
            if after.walkers != came_from
        } - seen
        seen |= layer
        moves += 1
    return moves


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("BA\nAA", "the start, at row 0, column 0, is a room with no doors"),
        ("AA\nAB", "the exit is a room with no doors"),
        ("AC\nBA", "no turning leads to the exit: the last room that can be reached is at row 0, column 1"),
    ],
)
def test_an_unsolvable_level_says_why(text, reason):
    assert keyturn.solve(keyturn.loads(text)).reason.startswith(reason)


def test_one_room_is_already_won():
    for room in "ABCD":
        level = keyturn.loads(f"1 1\n{room}\n")
        assert_exact(level, keyturn.solve(level).route)
