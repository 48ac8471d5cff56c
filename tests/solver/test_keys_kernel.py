"""Every search, pathfinder and heuristic of the keys kernel against the plain rules."""

import random
import string

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from reference import assert_exact, explore, least_moves
from strategies import collect_levels, dice, exit_levels, ground, key_text, strew, team_levels, text_of

import keyturn
from benchmarks import families
from keyturn.solver.keys.kernel import CellAStar, KeyAStar, KeyReachability
from keyturn.solver.keys.puzzle import KeyPuzzle
from keyturn.solver.puzzle import run
from keyturn.solver.search.budget import Budget

pytestmark = pytest.mark.kernel

key_levels = exit_levels | collect_levels | team_levels
PATHFINDERS = ["junctions", "quadrants", "bitboard"]
# With no effort the Held-Karp table is empty, so the Lagrangian MST leads. A low state limit brings in weighted A*.
TUNINGS = [
    {"pathfinder": pathfinder, **tuning}
    for pathfinder in PATHFINDERS
    for tuning in (
        {},
        {"portable": True},
        {"effort": 0},
        {"effort": 300},
        {"state_limit": 0},
        {"effort": 0, "state_limit": 3},
    )
]


def searched(level, portable=False, **tuning):
    search = run(KeyAStar(KeyPuzzle(level).grid(Budget(portable=portable)), **tuning))
    assert search.route is None or search.budget.lower <= search.budget.upper
    return search.route


def moves_of(level, route):
    verdict = keyturn.verify(level, route)
    assert verdict.ok == (route is not None)
    return verdict.moves if verdict.ok else None


@given(key_levels)
def test_every_pathfinder_and_heuristic_is_exact(level):
    assume(level.goal == "exit" or KeyPuzzle(level).legend.count)
    moves = least_moves(level)
    assert keyturn.solve(level).moves == moves
    for tuning in TUNINGS:
        assert moves_of(level, searched(level, **tuning)) == moves, tuning


@given(exit_levels | collect_levels)
def test_cell_astar_is_exact(level):
    assume(level.goal == "exit" or KeyPuzzle(level).legend.count)
    assert_exact(level, run(CellAStar(KeyPuzzle(level).grid(Budget()))).route)


@given(dice, st.sampled_from(["@", "@", "@@", "01"]))
def test_dead_end_pruning_and_the_bridge_tree_change_no_answer(rng, ends):
    """Mazes too large for the plain search, against the bitboard pathfinder, with which neither is used."""
    letters = string.ascii_lowercase[: rng.randint(5, 11)]
    grid = ground(rng, 13, 17)
    if ends == "@@":
        grid[6] = ["#"] * 17
    text = text_of(strew(rng, grid, ends + letters + "".join(rng.sample(letters.upper(), rng.randint(2, 5)))))
    level = keyturn.loads(text)
    assert moves_of(level, searched(level, pathfinder="junctions")) == moves_of(
        level, searched(level, pathfinder="bitboard", effort=0)
    )


@given(dice, st.sampled_from(["@", "@@", "01", "01111"]), st.booleans())
def test_keys_on_the_way_and_doors_behind_their_keys_are_exact(rng, ends, portable):
    """Crowded corridors, where keys, doors, exits and starts follow one another in the same cul-de-sac."""
    letters = "abcde"[: rng.randint(2, 5)]
    things = ends + letters + rng.choice(["", "a"]) + "".join(rng.choices(letters.upper(), k=rng.randint(0, 3)))
    size = rng.choice([5, 7, 9])
    grid = [["#" if cell == "#" else "." for cell in row] for row in families.maze(rng, size, 0)[2:]]
    level = keyturn.loads(text_of(strew(rng, grid, things)))
    is_small = size == 5 and ends != "@@"
    moves = least_moves(level) if is_small else moves_of(level, searched(level, pathfinder="bitboard"))
    assert moves_of(level, searched(level, portable, pathfinder="junctions")) == moves


def named_level(rows, names):
    """Key number n is the character U+0100 + n, and its door U+0200 + n. The goal is every key."""
    legend = "".join(
        f'"{chr(0x100 + n)}" = {{ type = "key", name = "{name}" }}\n'
        f'"{chr(0x200 + n)}" = {{ type = "door", key = "{name}" }}\n'
        for n, name in enumerate(names)
    )
    drawn = "".join("".join(row) + "\n" for row in rows)
    return keyturn.loads(f"format = 1\ngoal = \"all-keys\"\nmap = '''\n{drawn}'''\n[legend]\n{legend}")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [20, 45, 62, 64])
def test_long_chains_of_doors_are_exact(count, seed):
    """Each key lies behind the door of the last of its chain. Sets of bridges and recrossings take several words."""
    teeth = random.Random(seed).sample(range(0, 2 * count + 1, 2), count + 1)
    rows = [["."] * (2 * count + 1), *(["#"] * (2 * count + 1) for _ in range(2))]
    for number, tooth in enumerate(teeth[:count]):
        rows[1][tooth], rows[2][tooth] = chr(0x200 + number - 2) if number > 1 else ".", chr(0x100 + number)
    rows[1][teeth[-1]] = "@"
    level = named_level(rows, [f"k{number}" for number in range(count)])
    moves = moves_of(level, searched(level, pathfinder="junctions"))
    assert moves == moves_of(level, searched(level, pathfinder="bitboard", effort=0))


@pytest.mark.parametrize("names", [("z", "a", "b"), ("b", "ab", "a"), ("A", "{", "é"), ("a", "z", "b")])
def test_names_need_not_be_letters(names):
    """The same characters stand for other tiles each time."""
    level = named_level(["\u0102\u0201@\u0100\u0200\u0101"], names)
    assert keyturn.solve(level).moves == least_moves(level) == 8


@given(dice, st.sampled_from(["@", "01"]))
def test_the_junctions_and_the_cells_blame_the_same_doors(rng, ends):
    """Without cycles there is one way to each key, and so one first door."""
    spine = [[*"." * 17], *(["#" if column % 2 else "." for column in range(17)] for _ in range(2))]
    puzzle = KeyPuzzle(keyturn.loads(text_of(strew(rng, spine, ends + "abcABCABC"))))
    search, flood = run(KeyAStar(puzzle.grid(Budget()), pathfinder="junctions")), KeyReachability(puzzle.grid(Budget()))
    assert search.knows_blocking_doors == (not flood.won)
    if not flood.won:
        assert (search.blocking_doors(), search.first_missing()) == (flood.blocking_doors(), flood.first_missing())


@pytest.mark.parametrize("portable", [False, True])
def test_a_large_maze_is_contracted_in_parts(portable):
    """It has more cells than a slice, more tips than the ring holds, and more trees than searches are kept."""
    rows = families.level("maze", 271, 1, 3).split()[2:]
    floor = [(row, column) for row in range(2, 271, 38) for column in range(0, 271, 38) if rows[row][column] == "."]
    for number, (row, column) in enumerate(floor[:40]):
        rows[row] = rows[row][:column] + "abc"[number % 3] + rows[row][column + 1 :]
    level = keyturn.loads(text_of(rows))
    moves = moves_of(level, searched(level, portable, pathfinder="junctions"))
    assert moves is not None and moves == moves_of(level, searched(level, pathfinder="bitboard"))


def test_one_corridor_through_millions_of_cells():
    side = 1451
    turns = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    rows = [turns[row // 2 % 2] if row % 2 else "." * side for row in range(side)]
    rows[0], rows[-1] = "1A0" + rows[0][3:], "a" + rows[-1][1:]
    level = keyturn.loads(text_of(rows))
    length = (side + 1) // 2 * (side + 1) - 2
    assert moves_of(level, keyturn.solve(level).route) == 2 * length - 2


def loopy_maze(rng, names, goal):
    """Corridors with many cycles, and doors on them."""
    grid = families.maze(rng, 15, 0)[2:]
    grid = [[cell if cell == "#" and rng.random() > 0.12 else "." for cell in row] for row in grid]
    letters = string.ascii_lowercase[:names]
    strew(rng, grid, ("@" if goal == "all-keys" else "0") + letters + rng.choice(["", "a"]) + letters.upper() * 2)
    exit_row = ("1" + letters.upper()).ljust(15, ".") if goal == "exit" else "." * 15
    return keyturn.loads(text_of([exit_row, "#" * 14 + ".", *grid]))


@given(dice, st.sampled_from(["exit", "all-keys"]))
def test_door_tours_and_pruning_in_the_core_are_exact(rng, goal):
    """With no effort the tables are all side trips, and with 200 each holds a few of the names."""
    names = rng.randint(3, 11)
    level = loopy_maze(rng, names, goal)
    moves = least_moves(level) if names == 3 else moves_of(level, searched(level, pathfinder="bitboard"))
    for tuning in ({"effort": 0}, {"effort": 200}, {"effort": 800, "portable": True}, {}):
        for state_limit in (0, 8):
            assert moves_of(level, searched(level, pathfinder="junctions", state_limit=state_limit, **tuning)) == moves


@given(dice, st.sampled_from([1, 2, 9, 63, 64]), st.sampled_from([9, 63, 64]), st.booleans())
def test_quadrant_bfs_is_exact_up_to_its_largest_size_on_any_processor(rng, height, width, transposed):
    walls = rng.choice([0, 0.1, 0.3])
    grid = [["#" if rng.random() < walls else "." for _ in range(width)] for _ in range(height)]
    strew(rng, grid, "ab" + "AB" * (height * width // 16))
    grid[rng.choice([0, -1])][0], grid[rng.choice([0, -1])][-1] = rng.sample("01", 2)
    level = keyturn.loads(text_of(list(zip(*grid, strict=True)) if transposed else grid))
    route = searched(level, pathfinder="quadrants")
    assert route == searched(level, portable=True, pathfinder="quadrants")
    assert moves_of(level, route) == moves_of(level, searched(level, pathfinder="junctions"))


@given(dice)
def test_bitboard_bfs_crosses_word_boundaries(rng):
    width = rng.choice([61, 62, 63, 64, 126, 127, 140])
    grid = [["#" if rng.random() < 0.15 else "." for _ in range(width)] for _ in range(rng.randint(2, 5))]
    level = keyturn.loads(text_of(strew(rng, grid, "01ab" + "AB" * 12)))
    assert moves_of(level, searched(level, pathfinder="bitboard")) == moves_of(
        level, searched(level, pathfinder="junctions")
    )
    if rng.random() < 0.2:
        assert_exact(level, searched(level, pathfinder="bitboard"))


@given(key_levels)
def test_reachability_finds_a_route_and_all_that_can_be_reached(level):
    assume(level.goal == "exit" or KeyPuzzle(level).legend.count)
    puzzle = KeyPuzzle(level)
    flood, moves = puzzle.flood(), least_moves(level)
    assert (flood is None) if moves is None else flood.lower_bound <= moves <= moves_of(level, flood.route)
    if len(level.starts) == 1 and len(level.find(lambda tile: tile.type == "key")) < 7:
        entered = {state.walkers[0] for state in explore(level)[0]}
        reached = puzzle.reach(Budget()).cells
        assert {divmod(cell, level.width) for cell, flag in enumerate(reached) if flag} == entered


@given(dice, st.sampled_from(["exit", "all-keys"]))
def test_mirroring_and_relabelling_keep_the_answer(rng, goal):
    text = key_text(rng, goal, most=(25, 25), names=8)
    rows = text.split()[2:]
    letters = "".join(rng.sample(string.ascii_lowercase, 26))
    relabelled = str.maketrans(string.ascii_letters, letters + letters.upper())
    twins = [
        rows[::-1],
        [row[::-1] for row in rows],
        list(zip(*rows, strict=True)),
        [row.translate(relabelled) for row in rows],
    ]
    assert {keyturn.solve(keyturn.loads(text_of(twin))).moves for twin in twins} == {
        keyturn.solve(keyturn.loads(text)).moves
    }


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("0#1", "walls cut the exit off from the start"),
        ("0A1", "the exit is behind door A, and there is no key a"),
        ("bB0B1", "the exit is behind door B, and key b is behind door B"),
        ("b#0B1", "the exit is behind door B, and walls cut key b off from the start"),
        ("aB0A1\n##A##\n##b##", "the exit is behind door A, key a is behind door B, and key b is behind door A"),
        ("@aBb", "key b is behind door B"),
    ],
)
def test_an_unsolvable_level_says_why(text, reason):
    assert keyturn.solve(keyturn.loads(text)) == ("unsolvable", None, None, None, None, reason, None)


def test_a_level_with_very_many_keys_is_solved():
    rows = ["1FEDCBA" + "." * 43, "#" * 7 + "a" * 43, *["abcde" * 10] * 47, "0" + "a" * 48 + "f"]
    assert keyturn.solve(keyturn.loads(text_of(rows))).moves == 49 + 49 + 49


def test_sixty_four_names_still_get_this_kernel():
    legend = "".join(f'"{chr(0x100 + n)}" = {{ type = "key", name = "k{n}" }}\n' for n in range(64))
    row = "".join(chr(0x100 + n) for n in range(64))
    level = keyturn.loads(f'format = 1\ngoal = "all-keys"\nmap = "{row[:10]}@{row[10:]}"\n[legend]\n{legend}')
    assert level.is_plain()
    assert keyturn.solve(level).moves == 10 + 64
