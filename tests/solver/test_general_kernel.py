"""The general kernel and `check` against the plain rules, with each shortcut on and off."""

import heapq
from collections import defaultdict
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import count
from random import Random
from time import process_time
from unittest.mock import patch

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st
from reference import TooManyStatesError, explore, is_won, least_moves, lost_states, successors, without_key
from strategies import (
    LEGEND,
    chambers_level,
    dice,
    key_text,
    level_file,
    levels,
    mechanics_level,
    mechanics_levels,
    mixed_levels,
    mixed_text,
    room_levels,
    samples,
)

import keyturn
from benchmarks import houses, standins
from keyturn.checker import examination
from keyturn.checker.as_written import slips
from keyturn.checker.judgement import Judgement
from keyturn.mechanics.blocks import Target
from keyturn.model.moves import TILE_MOVES, cost_of
from keyturn.model.result import Limits
from keyturn.rules.game import Game
from keyturn.rules.protocol import IllegalMoveError
from keyturn.rules.replay import Replay, rules_of
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.general import GeneralPuzzle
from keyturn.solver.general.kernel import RouteSearch
from keyturn.solver.keys.puzzle import KeyPuzzle
from keyturn.solver.puzzle import run
from keyturn.solver.rooms.puzzle import RoomPuzzle
from keyturn.solver.search.budget import Budget
from keyturn.task.encoding import NONE

pytestmark = pytest.mark.kernel

MOST_STATES = 3000  # that the plain search lists
NO_SHORTCUTS = {"regions": False, "dominance": False, "heuristics": False, "worst_cases": False, "dense_bits": -1}
LANDMARKS = {"eager_landmarks": True, "dense_bits": -1}
AS_IF_HARD = LANDMARKS | {"first_round": 1}
A_STAR_ALONE = LANDMARKS | {"first_round": 2**30}
TUNINGS = [{}, NO_SHORTCUTS, AS_IF_HARD, {"many_things": 0}, AS_IF_HARD | {"regions": False}]

SMALL, COIN = {"type": "key", "name": "small"}, {"type": "key", "name": "coin"}
FLOOR, BLOCK, SPENDS = {"type": "floor"}, {"type": "block"}, {"type": "door", "key": "small", "spends": True}
LEFT, RIGHT = ({"type": "one-way", "direction": way} for way in ("left", "right"))

small_key_levels = levels(key_text, "exit", most=(3, 6), names=3) | levels(key_text, "all-keys", most=(3, 6), names=3)
small_teams = levels(key_text, "all-keys", 2, most=(2, 5), names=2)
cramped_levels = levels(mixed_text, ["kD", "kWW", "kkDN", "pp", "q_", "eG", "eH", "oI", "v>", "+|"], most=(3, 4))
retraceable_levels = levels(mixed_text, ["kD", "kDD", "kkE", "kWW", "kD", "aA", "sG", "sGH", "+|"])


def mixing(*modules, **options):
    return dice.map(lambda rng: mechanics_level(rng, samples(*modules), **options))


def ledge_level(rng):
    """Keys that can be left behind at a ledge, or fetched past one, and locks that need them."""
    coins = rng.randint(1, 3)
    door = {"type": "door", "key": "coin", "count": rng.randint(1, min(coins, 2))}
    exit = rng.choice([None, door | {"type": "exit"}, door | {"type": "exit"}])
    return chambers_level(rng, [LEFT, RIGHT, RIGHT, door, FLOOR], [COIN] * coins, exit)


def pushed_level(rng):
    """Blocks and ice, with targets wherever random moves take the blocks."""
    width, ground = rng.randint(5, 7), rng.choice(["~", "~~.", "~."])
    grid = [rng.choices(ground, k=width) for _ in range(rng.randint(1, 2))]
    grid[0][:2] = "0$"
    grid[-1][rng.randrange(2, width)] = rng.choice("$#.")
    rows = [*map("".join, grid), "#" * width, "*".ljust(width, "#")]  # the goal needs a target from the start
    legend = {"$": BLOCK, "~": {"type": "ice"}, "*": {"type": "target", "block": True}}
    level = keyturn.Level.from_rows(rows, legend, goal="all-targets")
    game = Game(level)
    for letter in rng.choices("UDLRR", k=rng.choice([6, 20])):
        with suppress(IllegalMoveError):
            game.move(letter)
    ends = {at: level.tile(at) for at in game.blocks}
    return level.with_tiles({at: Target(block=tile.block, slide=tile.type == "ice") for at, tile in ends.items()})


def searched(search):
    """The route, whose cost no lower bound of the search may have passed."""
    route = run(search).route
    assert search.stopped_by is None and (route is None or search.budget.lower <= cost_of(route))
    return route


def tuned(puzzle, tuning):
    """As a new puzzle with this tuning, but without compiling the level again."""
    puzzle = copy(puzzle)
    puzzle.tuning = tuning
    puzzle.compiled = puzzle._loaded(puzzle.record)
    return puzzle


def assert_checked(level, tunings=TUNINGS):
    """Moves, soft-lock and the worth of keys are those of the plain rules, however the kernel is tuned."""
    keys = level.find(lambda tile: tile.type == "key")
    try:
        explored = explore(level, most=MOST_STATES)
        worths = [least_moves(without_key(level, at), most=MOST_STATES) for at in keys]
    except TooManyStatesError:
        reject()
    moves = min((distance for state, distance in explored[0].items() if is_won(level, state)), default=None)
    lost = lost_states(level, explored)
    picked = {at for state in explored[0] for at in keys if (("taken", at), 1) in state.memory}
    puzzles = [puzzle_of(level)]
    if len(level.starts) == 1:
        general = puzzles[0] if isinstance(puzzles[0], GeneralPuzzle) else GeneralPuzzle(level)
        puzzles += [tuned(general, tuning) for tuning in tunings if tuning or general is not puzzles[0]]
    reports = []
    for puzzle in puzzles:
        if moves and isinstance(puzzle, GeneralPuzzle):
            searched(puzzle.search(Budget()))
        with patch.object(examination, "puzzle_of", lambda level, puzzle=puzzle: puzzle):
            reports.append(keyturn.check(level))
    for report in reports:
        assert report.moves == moves
        assert (
            report.route is None if moves is None else keyturn.verify(level, report.route) == (True, moves, None, moves)
        )
        assert report.soft_lock.status == ("found" if lost else "none")
        if lost:
            trap = Replay(rules_of(level), report.soft_lock.route).to_the_end().state
            assert lost[trap] == len(report.soft_lock.route) == min(lost.values())
        assert report.ok == (moves is not None and not lost and not any(slips(level))) == (not report.faults)
        assert [key[1:] for key in report.keys] == [
            (at, at in picked, "unsolvable" if without is None else "optimal", without)
            for at, without in zip(keys, worths, strict=True)
        ]


@given(mechanics_levels | dice.map(lambda rng: mechanics_level(rng, most=(8, 8))))
@settings(max_examples=settings().max_examples * 2)
def test_any_mix_of_mechanics_agrees_with_the_plain_rules(level):
    assert_checked(level)


@given(mixing(own_rules=1, slide=0.1, most=(3, 5), groups_at_most=1))
def test_a_level_s_own_variables_agree_with_the_plain_rules(level):
    assert_checked(level)


def rink_level(rng):
    """All ice, where a locked door stops a slide and an open one does not."""
    tiles = [SMALL, *[{"type": "door", "key": "small"}] * rng.randint(2, 4)]
    return mechanics_level(rng, [tiles], most=(4, 4), own_rules=0, slide=1, extras=0, groups_at_most=1)


@given(dice.map(rink_level) | mixing("keys", "exits", "switches", "ice", "conveyors", own_rules=0.1, slide=0.5))
def test_dominance_is_not_assumed_where_a_guard_can_stop_a_slide(level):
    assert_checked(level)


@given(dice)
def test_a_step_is_looked_up_in_a_table_only_if_the_walker_s_cell_cannot_matter(rng):
    plate, gate = {"type": "switch", "name": "held", "on": "hold"}, {"type": "gate", "switch": "held"}
    assert_checked(chambers_level(rng, [gate], [plate] * rng.randint(3, 9)), [{"many_things": 0}])


def resource_level(rng):
    """A number that tiles change and test, in ways that may or may not leave one end of its range the better."""
    most = rng.choice([1, 2, 2, 3, 3, 4, 8, 16])
    changes = ["n += 1", "n -= 1", f"n = min(n + 1, {most})", "n = max(n - 1, 0)", f"n = {most} - n", "n = 1"]
    changes += [f"n = (n + 1) % {most + 1}", "odd = n % 2"]
    tests = ["n > 0", "n > 1", f"n < {most}", "n < 1", "n == 1", "odd"]
    rules = [{rng.choice(["on_enter"] * 5 + ["on_press"]): change} for change in rng.sample(changes, rng.randint(1, 2))]
    rules += [{rng.choice(["enter_if", "safe_if", "rest_if"]): rng.choice(tests)} for _ in range(rng.randint(0, 1))]
    legend = {char: FLOOR | rule for char, rule in zip("abc", rules, strict=False)}
    ground = "".join(legend) * 2 + rng.choice([".", "..#", ".#", "~~~~"])
    legend |= {"~": {"type": "ice"}, "1": {"type": "exit"} | rng.choice([{}, {"enter_if": rng.choice(tests)}])}
    width = rng.randint(3, 6)
    grid = [rng.choices(ground, k=width) for _ in range(rng.randint(2, 4))]
    grid[0][0], grid[-1][-1] = "01"
    variables = {"n": {"start": rng.choice([0, 1, most]), "max": most}, "odd": {"max": 1}}
    fields = rng.choice([{}, {}, {}, {"each_move": "odd = 1 - odd", "wait": True}, {"each_move": rng.choice(changes)}])
    return keyturn.Level.from_rows(map("".join, grid), legend, variables=variables, **fields)


def forked_level(rest, change, *, rule=None, exit=None):
    """Two routes of two moves meet, and only one has changed `n`. `rest` is the row from there on."""
    rows = ["0a".ljust(2 + len(rest), "#"), ".." + rest, "###1".ljust(2 + len(rest), "#")]
    legend = {"a": FLOOR | {"on_enter": change}, "b": FLOOR | (rule or {}), "~": {"type": "ice"}}
    legend["1"] = {"type": "exit"} | ({"enter_if": exit} if exit else {})
    return keyturn.Level.from_rows(rows, legend, variables={"n": {"max": 2}, "odd": {"max": 1}})


@given(dice.map(resource_level))
@example(forked_level("aa", "n += 1", exit="n > 0"))  # more opens the exit, but passes `max` on the way
@example(forked_level("b.", "n += 1", rule={"on_enter": "odd = n % 2"}, exit="odd"))  # less changes another variable
@example(forked_level("~~b", "n = 1", rule={"enter_if": "n < 1"}))  # less opens a cell that must stop a slide
@settings(max_examples=settings().max_examples * 3)
def test_breadth_first_search_drops_only_dominated_states(level):
    moves = least_moves(level)
    route = searched(GeneralPuzzle(level, many_things=-1).search(Budget()))
    assert route is None if moves is None else keyturn.verify(level, route) == (True, moves, None, moves)


def test_a_better_state_that_takes_a_move_more_does_not_dominate():
    legend = {"~": {"type": "ice", "on_enter": "n += 1"}}
    level = keyturn.Level.from_rows(["0##", "~##", ".1#", ".##"], legend, variables={"n": {"max": 1}}, wrap=True)
    assert searched(GeneralPuzzle(level, many_things=0).search(Budget())) == "DR"


@pytest.mark.parametrize(("start", "change"), [(0, "n += 1"), (9, "n -= 1")])
def test_a_cell_is_expanded_again_only_with_a_better_resource(start, change):
    """The better value may arrive first or last in its layer. Four cells can be reached later for less."""
    for rows in ["0....."] + ["a....."] * 4 + [".....1"], ["0aaaa."] + ["......"] * 4 + [".....1"]:
        legend = {"a": FLOOR | {"on_enter": change}}
        level = keyturn.Level.from_rows(rows, legend, variables={"n": {"start": start, "max": 9}})
        search = run(GeneralPuzzle(level, many_things=0).search(Budget()))
        assert len(search.route) == 10 and search.budget.expansions <= 36 + 4


@given(
    dice.map(ledge_level) | mixing("keys", "exits", "one_ways", "portals", own_rules=0, slide=0, extras=0, most=(3, 5))
)
def test_the_worst_cases_hide_no_soft_lock_past_a_ledge(level):
    assert_checked(level)


@given(mixing("blocks", "switches", "ice", "keys", most=(4, 5)) | dice.map(pushed_level))
def test_the_search_from_push_to_push_is_exact(level):
    assert_checked(level)


def plates_level(rng):
    """Two or three rows of floor, cut by barriers that a block must open, and some that it can be pushed through."""
    hole, plate = {"type": "hole"}, {"type": "switch", "name": "held", "on": "hold"}
    gate = {"type": "gate", "switch": "held"}
    legend = {"O": hole, "_": plate, "G": gate, "S": gate | {"open": True}, "$": BLOCK, "k": SMALL, "D": SPENDS}
    legend |= {">": RIGHT, "1": rng.choice([{"type": "exit"}] * 3 + [{"type": "exit", "key": "small"}])}
    height, width = rng.choice([(2, 7), (3, 6), (3, 7)])
    grid = [["."] * width for _ in range(height)]
    for column, tiles in (rng.randint(2, width - 3), "...DOGS>"), (width - 1, "OG"):
        for row in grid:
            row[column] = "#"
        grid[height // 2][column] = rng.choice(tiles)
    floor = [(row, column) for row in range(height) for column in range(width) if grid[row][column] == "."]
    floor.sort(key=lambda cell: rng.random() + abs(cell[0] - height // 2) / 3)
    for (row, column), tile in zip(floor, "$_" + rng.choice(["", "$", "k", "k", "$k"]), strict=False):
        grid[row][column] = tile
    grid[0][0] = "0"
    rows = ["".join(row) + ("1" if number == height // 2 else "#") for number, row in enumerate(grid)]
    try:
        return keyturn.Level.from_rows(rows, legend, goal=rng.choice(["exit"] * 7 + ["all-keys"]))
    except keyturn.LevelError:  # the start has taken the place of a plate or a key
        return plates_level(rng)


@given(dice.map(plates_level))
@settings(max_examples=settings().max_examples // 2)
def test_blocks_known_only_by_their_room_bound_routes_and_dead_ends(level):
    assert_checked(level, [AS_IF_HARD])


def test_blocks_known_only_by_their_room_keep_to_the_time_limit():
    """1,800 blocks share a room, which has many doorways into a lattice of small rooms."""
    lattice = ["." * 60, "..#" * 20, ".##" * 20] * 6
    lattice[:2] = "0" + "." * 57 + "G1", "..#" * 19 + "_.#"
    rows = [*lattice, "." * 9 + "$" + "." * 50, "." * 60, *["$" * 60] * 30]
    legend = {"$": BLOCK, "_": {"type": "switch", "name": "on", "on": "hold"}, "G": {"type": "gate", "switch": "on"}}
    puzzle, started = GeneralPuzzle(keyturn.Level.from_rows(rows, legend), first_round=100), process_time()
    run(puzzle.search(Budget(0.3)))
    assert process_time() - started < 3


def hall_level(rng):
    """A block in a hall, or at the end of a long corridor, so that the walker's component has many nodes."""
    plate, gate = {"type": "switch", "name": "held", "on": "hold"}, {"type": "gate", "switch": "held"}
    legend = {"$": BLOCK, "_": plate, "G": gate, "O": {"type": "hole"}, "k": SMALL, "D": SPENDS, ">": RIGHT}
    corridor = ["."] * rng.choice([8, 8, 62])
    corridor[rng.randrange(len(corridor))] = rng.choice("..>k")
    room = rng.sample("_" + rng.choice("k#.") + "." * 9, 11)
    room.insert(rng.choice([5, 6]), "$")
    way_out = rng.choice(["G1", "G1", "O1", "Gk1", "DG1"])
    rows = ["#" * (1 + len(corridor)) + "".join(room[first : first + 4]) + "#" * len(way_out) for first in (0, 4, 8)]
    rows[1] = "0" + "".join(corridor + room[4:8]) + way_out
    return keyturn.Level.from_rows(rows, legend)


@given(dice.map(hall_level))
@settings(max_examples=settings().max_examples // 8)
def test_one_flood_answers_for_the_walker_s_whole_component(level):
    assert_checked(level, [AS_IF_HARD])


@given(dice)
def test_landmarks_and_quotas_never_overestimate(rng):
    """Many coins, of which a door or the exit needs some, among ledges and ice."""
    coins = rng.choice([2, 3, 4, 4, 4, 5])
    lock = {"type": "exit", "key": "coin", "count": rng.choice([rng.randint(1, coins), coins - 1, "all"])}
    if coins < 4:
        extras = rng.choice(samples("keys", "one_ways", "ice", "portals", "switches"))
        options = {"most": (3, 5), "own_rules": 0, "extras": 0, "groups_at_most": 1, "exit": lock}
        level = mechanics_level(rng, [[COIN] * coins + extras], **options)
    else:
        level = chambers_level(rng, [FLOOR, FLOOR, RIGHT, {"type": "ice"}], [COIN] * coins, lock, most_chambers=3)
    assert_checked(level, [LANDMARKS, AS_IF_HARD])


@given(dice)
def test_spending_is_bounded_and_deferred_exactly(rng):
    """Keys behind doors, among ledges and portals that may or may not be walked round, and perhaps a block."""
    extras = rng.choice([[], [], *samples("one_ways", "portals"), [BLOCK], [BLOCK, {"type": "hole"}]])
    level = chambers_level(rng, [SPENDS], extras + [SMALL] * rng.choice([2, 2, 3, 3, 4]) + [SPENDS] * rng.randint(0, 1))
    assert_checked(level, [LANDMARKS, AS_IF_HARD])


def closets_level(rng):
    """Spending doors off a corridor, with or without keys behind them. Some closets are joined to the next."""
    count = rng.randint(2, 3)
    closets = [rng.choice("kk.") + rng.choice("####D.k") for _ in range(count)]
    corridor = rng.sample("0k" + rng.choice("..k") + "." * (2 * count - 3), 2 * count)
    way_out = rng.choice(["D1", "D1", "DD1", "DkD1", "W1"])
    rows = ["".join(closets)[:-1], "#".join(rng.choices("DDDDW", k=count)), "".join(corridor) + way_out]
    return keyturn.loads(level_file([row.ljust(len(rows[2]), "#") for row in rows], LEGEND))


@given(dice.map(closets_level))
@example(keyturn.loads(level_file(["k.k####", "D#D####", "0k.DkD1"], LEGEND)))
@settings(max_examples=settings().max_examples // 3)
def test_doors_that_repay_themselves_and_the_walks_between_doors_that_lose(level):
    assert_checked(level, [AS_IF_HARD])


@given(dice.map(closets_level) | dice.map(plates_level))
@settings(max_examples=settings().max_examples // 4)
def test_neither_repayments_nor_rooms_hide_a_cell_that_can_be_entered(level):
    try:
        states = explore(level, most=MOST_STATES)[0]
    except TooManyStatesError:
        reject()
    cells = {at for state in states for move, _ in successors(level, state) for at in move.path[1:]}
    reached = GeneralPuzzle(level, **AS_IF_HARD).reach(Budget(), level.find(lambda tile: tile.type != "wall")).cells
    assert {divmod(index, level.width) for index, flag in enumerate(reached) if flag} == cells


@given(dice.map(closets_level) | dice.map(plates_level), st.integers(0, 999))
@settings(max_examples=settings().max_examples // 4)
def test_a_table_that_is_given_up_for_lack_of_memory_changes_no_answer(level, spare):
    """Other tests hold the answers without a limit to the plain rules. One puzzle is asked again after each limit."""
    puzzle = GeneralPuzzle(level, **AS_IF_HARD)
    for ask in puzzle.search, puzzle.soft_lock_search:
        if ask(Budget()) is None:
            return
        route = searched(ask(Budget()))
        for size in range(8000 + spare, 80_000, 2000):
            search = run(ask(Budget(None, size)))
            assert route is None or search.budget.lower <= len(route)
            assert search.stopped_by or (search.route is None if route is None else len(search.route) == len(route))


@given(dice)
def test_branch_and_cut_agrees_with_a_star(rng):
    """Its bounds are fractional only with more things than the plain rules can list. A* is held to those above."""
    side, things = rng.randint(7, 12), rng.randint(8, 14)
    ground = rng.choice([".....##", "." * 24 + "#" * 8 + "<>"])
    grid = [rng.choices(ground, k=side) for _ in range(side)]
    tiles = "01" + "c" * things + rng.choice(["", "", "pp", "ss"])
    for cell, tile in zip(rng.sample(range(side * side), len(tiles)), tiles, strict=True):
        grid[cell // side][cell % side] = tile
    legend = {"c": COIN, "<": LEFT, ">": RIGHT, "p": {"type": "portal", "name": "pair"}}
    legend["1"] = {"type": "exit", "key": "coin", "count": things - rng.choice([0, 0, 1, 2, 4])}
    if "s" in tiles:  # either of two levers must be pressed too
        legend |= {"s": {"type": "switch", "name": "on"}, "1": legend["1"] | {"enter_if": "channel('on')"}}
    rows = list(map("".join, grid))
    level = keyturn.Level.from_rows(rows, {char: tile for char, tile in legend.items() if char in "".join(rows)})
    puzzle = GeneralPuzzle(level, **AS_IF_HARD)
    route, other = searched(puzzle.search(Budget())), searched(tuned(puzzle, A_STAR_ALONE).search(Budget()))
    assert route is None if other is None else keyturn.verify(level, route) == (True, len(other), None, len(other))


@given(mixed_levels)
def test_the_released_tiles_agree_with_the_plain_rules(level):
    assert_checked(level)


@given(retraceable_levels | dice.map(lambda rng: chambers_level(rng, [SPENDS, SPENDS, FLOOR], [SMALL, SMALL, SPENDS])))
def test_settled_states_hide_no_soft_lock_where_steps_can_be_retraced(level):
    assert_checked(level, [AS_IF_HARD])


@given(cramped_levels)
@example(keyturn.loads(level_file(["WWp#", "0###", "kp1."], LEGEND)))
@example(keyturn.loads(level_file(["kD1", "|#p", "D0k", "p#+"], LEGEND)))
@example(keyturn.loads(level_file(["##D##", "0keH1"], LEGEND)))
def test_a_step_back_from_a_door_is_tried_where_it_sets_something_off(level):
    assert_checked(level, [AS_IF_HARD])


@given(small_key_levels | small_teams | room_levels.filter(lambda level: len(level.cells) <= 16))
def test_the_specialised_kernels_check_as_the_general_one_does(level):
    assert_checked(level, [{}])


@given(mechanics_levels | small_key_levels | small_teams | room_levels, dice, st.integers(1, 8))
def test_solving_after_some_moves(level, rng, moves):
    state, route = Game(level).state, ""
    for _ in range(moves):
        if options := list(successors(level, state)):
            move, state = rng.choice(options)
            route += f"{move.walker + 1}{move.name}"
    try:
        left = least_moves(level, state, most=MOST_STATES)
    except TooManyStatesError:
        reject()
    result = keyturn.solve(level, after=route)
    assert result.moves == left
    assert result.route is None if left is None else keyturn.verify(level, route + result.route).ok


def trapped_key_level(rng):
    """It cannot be won, and its coin may lie past a ledge from which there is no way back to the doors."""
    return chambers_level(
        rng, [LEFT, {"type": "door", "key": "coin"}], [COIN], {"type": "exit", "key": "coin", "count": 2}
    )


@given(mechanics_levels | dice.map(trapped_key_level))
def test_the_cells_that_can_be_reached(level):
    try:
        states = explore(level, most=MOST_STATES)[0]
    except TooManyStatesError:
        reject()
    if any(is_won(level, state) for state in states):
        return  # pictures ask this only of a level that cannot be won
    cells = {at for state in states for move, _ in successors(level, state) for at in (*move.path, move.end)}
    reached = GeneralPuzzle(level).reach(Budget()).cells
    assert {divmod(index, level.width) for index, flag in enumerate(reached) if flag} == cells | set(level.starts)


@given(dice.map(ledge_level) | mixing(own_rules=0, slide=0, most=(3, 5), groups_at_most=2), st.integers(1, 3))
@settings(max_examples=settings().max_examples // 2)
def test_a_region_with_a_long_rim_is_searched_cell_by_cell(level, longest_rim):
    assert_checked(level, [{"longest_rim": longest_rim, "dense_bits": -1}])


@pytest.mark.parametrize("seed", range(2))
def test_a_rim_of_the_size_that_is_too_long_by_default(seed):
    rng = Random(seed)
    grid = [["G" if row % 2 and column % 2 else "." for column in range(901)] for row in range(9)]
    for row, column, tile in zip(rng.choices(range(0, 9, 2), k=3), rng.sample(range(901), 3), "0e1", strict=True):
        grid[row][column] = tile
    level = keyturn.loads(level_file(grid, LEGEND))
    assert keyturn.solve(level).moves == least_moves(level)


def least_costs(level):
    """Dijkstra's algorithm over the plain rules: the cost of each state, and the states that lead to it."""
    costs, sources, order = {}, defaultdict(list), count()
    queue = [(0, next(order), Game(level).state)]
    while queue:
        cost, _, state = heapq.heappop(queue)
        if state not in costs:
            costs[state] = cost
            for move, after in successors(level, state):
                sources[after].append(state)
                heapq.heappush(queue, (cost + move.cost, next(order), after))
        if len(costs) > MOST_STATES:
            reject()
    return costs, sources


@given(dice)
def test_moves_may_cost_anything_from_zero(rng):
    """All moves cost the same, or the four steps do, or none need."""
    groups = samples(*rng.choice([("switches", "rooms"), ()]))
    make = partial(mechanics_level, groups=groups, most=(4, 5), own_rules=0.1, slide=0, groups_at_most=2)
    level = rng.choice([make, make, ledge_level, pushed_level])(rng)
    alike, usual = rng.choice([0, 0, 4, 7]), rng.choice([0, 1, 3])
    table = {
        letter: move._replace(cost=usual if number < alike else rng.choice([0, 0, 1, 5]))
        for number, (letter, move) in enumerate(TILE_MOVES.items())
    }
    with patch.dict(TILE_MOVES, table):
        explored, general = least_costs(level), GeneralPuzzle(level)
        best = min((cost for state, cost in explored[0].items() if is_won(level, state)), default=None)
        lost = lost_states(level, explored)
        for puzzle in tuned(general, {"many_things": 0}), tuned(general, AS_IF_HARD):
            route = searched(RouteSearch(Budget(), puzzle.compiled, NONE, ""))
            assert route is None if best is None else keyturn.verify(level, route).ok and cost_of(route) == best
            route = searched(puzzle.soft_lock_search(Budget()))
            assert (route is not None) == bool(lost)
            if lost:
                assert lost[Replay(rules_of(level), route).to_the_end().state] == cost_of(route) == min(lost.values())


def test_states_are_as_wide_as_the_level_needs():
    puzzle = GeneralPuzzle(keyturn.loads(level_file(["0" + "kD" * 300 + "1"], LEGEND)))
    assert run(puzzle.search(Budget())).route == "R" * 601
    without = [puzzle.without_key((0, 1 + 2 * key)).search(Budget()) for key in (0, 63, 64, 255, 256, 299)]
    for search in map(run, [puzzle.soft_lock_search(Budget()), *without]):
        assert (search.route, search.stopped_by) == (None, None)


def test_every_key_of_a_state_of_several_words_is_weighed():
    level = keyturn.loads(level_file(["0" + "kD" * 70 + "1"], LEGEND))
    report = keyturn.check(level)
    assert (report.moves, report.soft_lock.status) == (141, "none")
    assert {key.status_without for key in report.keys} == {"unsolvable"}


def test_a_level_file_still_gets_the_specialised_kernels():
    assert isinstance(puzzle_of(keyturn.loads(level_file(["0kK1"], LEGEND))), KeyPuzzle)
    assert isinstance(puzzle_of(keyturn.loads(level_file(["+|#-"], LEGEND, start=[0, 1], exits=[[0, 0]]))), RoomPuzzle)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("0s#1", "walls cut the exit off from the start"),
        (
            "0D1",
            "the exit is behind the door at row 0, column 1, which needs 1 key named small, and there is no such key",
        ),
        ("0kN1k", "the exit is behind the door at row 0, column 2, which needs 2 keys named small, and only 1 can be"),
        (
            "0kDD1",
            "the exit is behind the door at row 0, column 3, which needs 1 key named small, and no route arrives",
        ),
        ("0G1s", "the exit is behind the gate at row 0, column 1, which is shut whenever the walker gets there"),
        ("0<1", "the exit is behind the one-way at row 0, column 1, which only goes left"),
        ("0|1", "the exit is behind the room at row 0, column 1, which never opens towards the walker"),
    ],
)
def test_an_unsolvable_level_says_why(row, reason):
    assert keyturn.solve(keyturn.loads(level_file([row], LEGEND))).reason.startswith(reason)


def test_keys_that_no_one_route_collects():
    level = keyturn.loads(level_file(["a<0>b"], LEGEND, goal="all-keys"))
    assert keyturn.solve(level).reason == "every key can be reached, but no one route collects them all"


CEILINGS = {  # about 1.5 times the expansions of a whole check; each level takes far more without its technique
    "Lagrangian tour of landmarks": (houses.level("coins", 30, 1), 770),
    "tour with presses, and dominance of a lever that is on": (houses.level("levers", 24, 1), 120),
    "quota of five among forty, and saturation": (houses.level("toll", 40, 1), 130),
    "worst cases, and the distance to a risk": (houses.level("cellar", 40, 1), 290),
    "latches that cannot shut each other": (houses.level("closets", 24, 1), 12),
    "doors that must be paid for": (standins.dungeon(3, 15, 15, fair=True), 4900),
    "novelty": (standins.block_dungeon(1), 7200),
    "blocks known by their room": (standins.block_dungeon(116), 31_000),
    "pushes ranked before they are settled": (standins.block_dungeon(31), 12_000),
    "cells that no layout of rooms reaches": (standins.block_dungeon(84), 1600),
    "doors that repay themselves": (standins.dungeon(1, 25, 25, fair=True), 12_000),
    "walks between doors that lose": (standins.dungeon(2, 20, 20, fair=False), 48_000),
    "branch and cut": (houses.level("coins", 100, 2), 1100),
}


@pytest.mark.parametrize("technique", CEILINGS)
def test_expansions_stay_under_the_ceiling(technique):
    text, ceiling = CEILINGS[technique]
    checked = examination.Examination(keyturn.loads(text), Limits(60))
    assert Judgement(checked).report().limit is None
    assert 0 < checked.expansions <= ceiling


def test_a_ledge_that_can_be_walked_round_is_no_commitment():
    text = houses.level("closets", 24, 1).replace("#.....#", "#.....v", 1)
    level = keyturn.loads(text + 'v = { type = "one-way", direction = "right" }')
    assert keyturn.check(level, memory_limit=8).soft_lock.status == "none"


def test_a_limit_comes_with_a_route_where_there_are_many_things():
    level = keyturn.loads(houses.level("toll", 40, 1).replace("count = 5", "count = 25"))
    result = keyturn.solve(level, memory_limit=2)
    assert result.status == "limit" and result.lower_bound < result.upper_bound < 3 * result.lower_bound
    assert keyturn.verify(level, result.route).ok


def test_a_landmark_may_come_last_once_saturation_has_set_those_after_it():
    legend = {"s": SMALL, "c": COIN, "1": {"type": "exit", "key": "coin"}, "E": {"type": "exit", "slide": True}}
    legend |= {">": {"type": "one-way", "direction": "right"}, "D": {"type": "door", "key": "small", "count": 2}}
    legend |= {"S": {"type": "door", "key": "small"}, "v": {"type": "one-way", "direction": "down"}}
    assert_checked(keyturn.Level.from_rows(["S#s#1##", "vs0#1##", "sDcs>Ec"], legend))


def test_a_key_is_out_of_reach_if_the_keys_on_the_way_to_it_win():
    legend = {"s": SMALL, "1": {"type": "exit", "key": "small"}, ">": {"type": "one-way", "direction": "right"}}
    assert_checked(keyturn.Level.from_rows(["0>s1s"], legend))


@pytest.mark.parametrize("row", [".0Gk#1", "D.k0GD1"])
def test_the_start_s_own_rule_acts_when_the_walker_comes_back(row):
    legend = {"0": {"type": "start", "on_enter": "lit = 1"}, "G": FLOOR | {"enter_if": "lit"}, "k": SMALL, "D": SPENDS}
    assert_checked(keyturn.Level.from_rows([row], legend, variables={"lit": {"max": 1}}))
