import json
import pickle

import pytest
from strategies import LEGEND, level_file

import keyturn


@pytest.mark.parametrize(
    ("row", "route", "moves", "reason"),
    [
        ("0.1", "R R\n", 2, None),
        ("0.1", "R", 1, "the route ends after 1 move at row 0, column 1, which is not an exit"),
        ("0.1", "RRL", 2, "move 3 (L) is illegal: the level is already won"),
        ("0.1", "U", 0, "move 1 (U) is illegal: it leaves the map from row 0, column 0"),
        ("0#1", "R", 0, "move 1 (R) is illegal: there is a wall at row 0, column 1"),
        ("0.1", "Rx", 1, "move 2 (x) is illegal: 'x' is not a move; the moves are U, D, L, R, T and P"),
        ("0.1", "2R", 0, "move 1 (2) is illegal: there is no walker 2: the level has 1 walker"),
        ("0.1", "T", 0, "move 1 (T) is illegal: row 0, column 0 is not a room, so nothing turns"),
        ("0eG1", "RP", 1, "move 2 (P) is illegal: there is no switch to press at row 0, column 1"),
        ("0sG1", "RR", 1, "move 2 (R) is illegal: the gate at row 0, column 2 is shut"),
        ("0sG1", "RPRR", 4, None),
        ("0>1", "RL", 1, "move 2 (L) is illegal: the one-way at row 0, column 1 only goes right"),
        ("0+|1", "RR", 1, "move 2 (R) is illegal: the room at row 0, column 2 is not open left and right"),
        ("0+|1", "RTRR", 4, None),
        ("0p#p1", "RR", 2, None),
        ("0kWW1", "RRRR", 4, None),
        (
            "0kDD1",
            "RRR",
            2,
            "move 3 (R) is illegal: the door at row 0, column 3 needs 1 key named 'small', and the walker holds 0",
        ),
        ("0.1", None, 0, "there is no route"),
    ],
)
def test_a_route_passes_or_is_told_why_not(row, route, moves, reason):
    verdict = keyturn.verify(keyturn.loads(level_file([row], LEGEND)), route)
    assert verdict == (reason is None, moves, reason, moves)
    assert bool(verdict) == verdict.ok


def test_digits_choose_the_walker_and_are_free():
    level = keyturn.loads("a@#@Ab")
    assert keyturn.verify(level, "L2RR") == (True, 3, None, 3)
    assert keyturn.verify(level, "1L").reason.endswith("with keys still to find: b")


@pytest.mark.parametrize(
    ("route", "expected", "reason"),
    [
        ("RURR", (True, 3, 1), None),
        ("LPRRRLL", (True, 3, 4), None),
        ("URU", (False, 1, 2), "the route ends after 1 move at row 0, column 1, which is not an exit"),
        ("URxRR", (False, 1, 1), "move 3 (x) is illegal: 'x' is not a move; the moves are U, D, L, R, T and P"),
    ],
)
def test_skipping_illegal_moves(route, expected, reason):
    verdict = pickle.loads(pickle.dumps(keyturn.verify(keyturn.loads("0..1"), route, skip_illegal=True)))
    assert (verdict.ok, verdict.moves, verdict.skipped, verdict.reason) == (*expected, reason)


def test_skipping_on_the_command_line_and_with_rules_in_python(run, tmp_path):
    done = run("verify", "--skip-illegal", "RURR", stdin="0..1")
    assert (done.returncode, done.stdout) == (0, "ok: the route wins in 3 moves (1 illegal move skipped)\n")
    rules = """
from keyturn import Illegal, State
MOVES = ["on", "back"]
def start(text): return State(at=0)
def won(state): return state.at == 2
def step(state, name):
    state.at += 1 if name == "on" else -1
    if state.at < 0: raise Illegal
"""
    (tmp_path / "line.py").write_text(rules)
    done = run("verify", "--json", "--skip-illegal", "--rules", "line.py", "back back on on", stdin="x")
    assert json.loads(done.stdout) == {"level": "-", "ok": True, "moves": 2, "reason": None, "cost": 2, "skipped": 2}
