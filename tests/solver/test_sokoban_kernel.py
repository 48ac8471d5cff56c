"""The search from push to push against the plain rules, and against known answers."""

import csv
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, reject, settings
from hypothesis.strategies import integers
from reference import TooManyStatesError, least_moves
from strategies import dice, ground, strew

import keyturn
from keyturn.model.result import Limit
from keyturn.rules.game import Game
from keyturn.rules.protocol import IllegalMoveError
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.general import GeneralPuzzle
from keyturn.solver.puzzle import run
from keyturn.solver.search.budget import Budget
from keyturn.solver.sokoban import SokobanPuzzle
from keyturn.solver.sokoban.kernel import PushSearch

pytestmark = pytest.mark.kernel

LEGEND = {"$": {"type": "block"}, "o": {"type": "target"}, "*": {"type": "target", "block": True}}
CORRIDORS = [0, 0, 0, 12, 30, 58]  # of floor to the right, so that every size of bitboard is used


def sokoban(rng):
    """Mostly with the targets where random pushes took the blocks, so that it can be won."""
    height, width, blocks = rng.randint(3, 6), rng.randint(3, 6), rng.randint(1, 3)
    grid = strew(rng, ground(rng, height, width), "0" + "$" * blocks + "o" * blocks)
    level = keyturn.Level.from_rows(map("".join, grid), LEGEND, goal="all-targets")
    if rng.random() < 0.7:
        game = Game(level)
        for letter in rng.choices("UDLR", k=100):
            with suppress(IllegalMoveError):
                if not game.is_won:
                    game.move(letter)
        grid = [[char.replace("o", ".") for char in row] for row in grid]
        for row, column in game.blocks:
            grid[row][column] = "*" if grid[row][column] == "$" else "o"
    more = rng.choice(CORRIDORS)
    rows = ["".join(row) + ("#" if number else ".") * more for number, row in enumerate(grid)]
    rows += ["#" * (width + more - 1) + "."] * (rng.choice([0, 10]) if more else 0)
    rows[1:height] = [row[:-1] + "." for row in rows[1:height]] if more else rows[1:height]
    return keyturn.Level.from_rows(rows, LEGEND, goal="all-targets", start=level.starts[0])


def wins(level, search):
    return keyturn.verify(level, search.route) == (True, search.cost, None, search.cost)


@given(dice.map(sokoban))
def test_pushes_agree_with_the_plain_rules(level):
    try:
        moves = least_moves(level, most=5000)
    except TooManyStatesError:
        reject()
    routes = [keyturn.solve(level).route]
    if isinstance(puzzle := puzzle_of(level), SokobanPuzzle):  # with the search for any route beside it from the start
        routes.append(run(PushSearch(Budget(), puzzle.board, turn=1)).route)
        alone = run(PushSearch(Budget(), puzzle.board, visits=1, proves=False))
        assert alone.route is None if moves is None else wins(level, alone)
    for route in routes:
        assert route is None if moves is None else keyturn.verify(level, route) == (True, moves, None, moves)


def crowded(rng, size=7, most_blocks=6):
    """With corrals and frozen blocks. It is made by pulls, so it can be won unless the walker is then moved."""
    height, width = rng.randint(4, size), rng.randint(4, size)
    floor = {complex(row, column) for row in range(height) for column in range(width) if row < 2 or rng.random() < 0.8}
    cells = sorted(floor, key=lambda cell: (cell.real, cell.imag))
    walker, *targets = rng.sample(cells, 1 + rng.randint(2, min(most_blocks, len(cells) - 2)))
    blocks = set(targets)
    for step in rng.choices([1, -1, 1j, -1j], k=8 * size * size):
        if walker + step in floor - blocks:
            if walker - step in blocks and rng.random() < 0.8:
                blocks ^= {walker - step, walker}
            walker += step
    if rng.random() < 0.3:
        walker = rng.choice([cell for cell in cells if cell not in blocks])
    chars = {cell: ".o$*"[(cell in targets) + 2 * (cell in blocks)] for cell in floor}
    rows = ["".join(chars.get(complex(row, column), "#") for column in range(width)) for row in range(height)]
    return keyturn.Level.from_rows(rows, LEGEND, goal="all-targets", start=(int(walker.real), int(walker.imag)))


def board_of(level):
    puzzle = puzzle_of(level)
    return puzzle.board if isinstance(puzzle, SokobanPuzzle) else reject()


@settings(max_examples=settings().max_examples // 2)
@given(dice.map(partial(crowded, size=5, most_blocks=5)), integers(1, 9))
def test_any_route_is_found_exactly_if_the_plain_rules_have_one(level, visits):
    try:
        moves = least_moves(level, most=1000)
    except TooManyStatesError:
        reject()
    search = run(PushSearch(Budget(), board_of(level), visits=visits, proves=False))
    assert search.route is None if moves is None else wins(level, search)


@settings(max_examples=settings().max_examples // 2)
@given(dice.map(crowded), integers(1, 50), integers(1, 500))
def test_the_route_does_not_depend_on_the_side_search_s_speed(level, visits, turn):
    board = board_of(level)
    alone, any_route, beside, far_ahead = (
        run(PushSearch(Budget(), board, visits=visits, **tuning))
        for tuning in ({"turn": 2**50}, {"proves": False}, {"turn": turn}, {"turn": turn, "wants_thread": False})
    )
    assert (beside.route, beside.cost) == (far_ahead.route, alone.cost)
    if alone.route is None:
        assert any_route.route is None
    else:
        assert wins(level, any_route)
        assert wins(level, beside)
        assert beside.budget.expansions == far_ahead.budget.expansions


WAREHOUSE = """
###################
#... #      #     #
#... # $ $  # $ $ #
#...    $ $    $  #
#... # $ ## # $ $ #
#      $  $ #  @  #
#    #      #     #
###################
"""


@pytest.mark.parametrize("wants_thread", [True, False])
def test_a_level_too_hard_to_prove_has_a_route_at_the_memory_limit(wants_thread):
    level = keyturn.loads(WAREHOUSE)
    search = run(PushSearch(Budget(size=4 << 20), board_of(level), turn=10_000, wants_thread=wants_thread))
    assert search.stopped_by is Limit.MEMORY
    assert wins(level, search)
    assert search.cost == run(PushSearch(Budget(), board_of(level), proves=False)).cost < 500


def test_the_side_search_shows_a_level_unsolvable_long_before_the_exact_one():
    """The block in the lower door can only be pushed against the next, and there it shuts the walker out."""
    cellar = ["#######$", "######   ", "###### $ ", "######. .", "######   ", ""]
    level = keyturn.loads(WAREHOUSE.removesuffix("#" * 19 + "\n") + "\n".join(row.ljust(19, "#") for row in cellar))
    alone = run(PushSearch(Budget(size=4 << 20), board_of(level), turn=2**50))
    beside = run(PushSearch(Budget(), board_of(level), turn=1000))
    assert (alone.route, beside.route, beside.stopped_by) == (None, None, None)
    assert beside.budget.expansions < alone.budget.expansions / 10


@pytest.mark.parametrize("wants_thread", [True, False])
def test_ctrl_c_and_the_time_limit_stop_both_searches(wants_thread):
    def interrupt(lower, upper):
        raise KeyboardInterrupt

    rows = ["#" * 31, *["#" + " $ ." * 7 + " #", "#" + " #" * 15] * 9, "#@" + " " * 28 + "#", "#" * 31]
    search = partial(PushSearch, board=board_of(keyturn.loads("\n".join(rows))), turn=1, wants_thread=wants_thread)
    assert run(search(Budget(0.02))).stopped_by is Limit.TIME
    with pytest.raises(KeyboardInterrupt):
        run(search(Budget(watcher=interrupt)))


@pytest.mark.parametrize(
    ("row", "fields", "family"),
    [
        ("0$.o", {}, SokobanPuzzle),
        ("0$.o#*", {}, SokobanPuzzle),
        ("0$o.$", {}, GeneralPuzzle),
        ("0$o#o", {}, GeneralPuzzle),
        ("0$.o", {"wrap": True}, GeneralPuzzle),
        ("0$.o", {"slide": True}, GeneralPuzzle),
        ("0$.o1", {}, GeneralPuzzle),
        ("0$o" + "." * 70, {}, GeneralPuzzle),
    ],
)
def test_the_shortcuts_run_only_where_they_hold(row, fields, family):
    level = keyturn.Level.from_rows([row], LEGEND, goal="all-targets", **fields)
    assert type(puzzle_of(level)) is family
    assert keyturn.solve(level).moves == least_moves(level)


def collection(shared, name):
    folder = shared / "cases" / "sokoban"
    rows = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
    return list(
        zip(keyturn.load_all(folder / name), (row["moves"] for row in rows if row["file"] == name), strict=True)
    )


def test_boxoban_within_a_ceiling_on_expansions(shared):
    expansions = 0
    for level, moves in collection(shared, "boxoban-hard.txt"):
        search = run(puzzle_of(level).search(Budget()))
        assert keyturn.verify(level, search.route) == (True, int(moves), None, int(moves)), level
        expansions += search.budget.expansions
    assert expansions < 450_000


def test_microban_has_true_bounds_at_any_limit(shared):
    results = [
        (level, keyturn.solve(level, memory_limit=4), moves) for level, moves in collection(shared, "microban.txt")
    ]
    for level, result, moves in results:
        assert result.route is None or keyturn.verify(level, result.route) == (
            True,
            result.upper_bound,
            None,
            result.upper_bound,
        )
        assert not moves.isdecimal() or result.lower_bound <= int(moves) <= (result.upper_bound or int(moves)), level
    assert sum(result.status == "optimal" for _, result, _ in results) >= 135
    assert any(result.status == "limit" and result.route for _, result, _ in results)


def test_a_block_in_a_corner_is_named():
    level = keyturn.loads("#####\n#$ .#\n# @ #\n#####\n")
    assert keyturn.solve(level).reason == "the block at row 1, column 1 cannot be pushed to any target"
