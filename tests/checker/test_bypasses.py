"""Required tiles and the ways round them, and a solution beside the optimum."""

import json
import pickle

import pytest
import reference
from editor_files import hall, thing, write
from hypothesis import given, reject
from strategies import any_levels, dice, mechanics_level, samples

import keyturn
from keyturn.checker import bypasses
from keyturn.checker.examination import Examination
from keyturn.cli import main
from keyturn.model.result import Limit, Result
from keyturn.rules.usage import used_cells
from keyturn.solver.dispatch import puzzle_of
from keyturn.solver.jobs import Outcome

pytestmark = pytest.mark.filterwarnings("ignore::keyturn.LevelWarning")

PLATE = {"type": "switch", "name": "held", "on": "hold"}
ONCE = {"type": "switch", "name": "blue", "once": True}
ICE, BLOCK, REQUIRED = {"type": "ice"}, {"type": "block"}, {"required": True}
HARD_TO_AVOID = [
    *samples("switches", "blocks"),
    *[[PLATE | {"slide": True}, BLOCK, ICE, ICE], [PLATE, BLOCK, {"type": "target"}]] * 3,
    *[[ONCE | {"on": on}, ONCE | {"on": "enter", "name": ["blue", "red"]}, ONCE] for on in ("press", "enter")] * 2,
    [{"type": "switch", "name": [], "block": True}, {"type": "switch", "name": "red", "block": True}],
]
levels = any_levels | dice.map(lambda rng: mechanics_level(rng, HARD_TO_AVOID, most=(3, 5), slide=0.3))


def marked(level, cells, **fields):
    return level.with_tiles({at: level.tile(at).replace(required=True, **fields) for at in cells})


def some_cells(level, rng, count):
    """Mostly things, and at times floor or a start."""
    cells = level.find(lambda tile: tile.type != "wall")
    cells = [at for at in cells if len(level.starts) == 1 or at not in level.starts]
    weights = [1 if level.tile(at).basic_type == "floor" and at not in level.starts else 10 for at in cells]
    return tuple(sorted(set(rng.choices(cells, weights, k=count)))) if cells else reject()


def plainly_without(level, cells):
    try:
        return reference.least_moves_without(level, cells, most=1500)
    except reference.TooManyStatesError:
        reject()


@pytest.mark.kernel
@given(levels, dice)
def test_the_search_for_a_bypass_agrees_with_a_plain_search(level, rng):
    cells = some_cells(level, rng, rng.choice([1, 1, 2]))
    expected, other = plainly_without(level, cells), bypasses.avoiding(level, cells)
    result = None if other is None else keyturn.solve(other)
    assert (result and result.moves) == expected
    if expected is not None:
        assert keyturn.verify(level, result.route) and used_cells(level, result.route).isdisjoint(cells)


@pytest.mark.kernel
@given(levels, dice)
def test_check_lists_each_bypass_and_a_mark_changes_nothing_else(level, rng):
    cells = some_cells(level, rng, 2)
    expected = {at: moves for at in cells if (moves := plainly_without(level, [at])) is not None}
    with_marks = keyturn.loads(keyturn.dumps(marked(level, cells)))
    assert with_marks == marked(level, cells)
    if len({getattr(level.tile(at), "group", None) or at for at in cells}) == len(cells):
        report = keyturn.check(with_marks)
        assert {at: keyturn.verify(level, route).moves for at, route in report.bypasses} == expected
        assert report.is_complete and not (report.ok and expected)
    assert type(puzzle_of(with_marks)) is type(puzzle_of(level))
    assert keyturn.solve(with_marks).route == keyturn.solve(level).route


@pytest.mark.parametrize(
    ("rows", "legend", "expected"),
    [
        ("0x1", {"x": {"type": "floor"}}, []),
        ("0x1 ...", {"x": {"type": "floor"}}, [((0, 1), 4)]),  # longer than the optimum
        ("0x. #x1", {"x": {"type": "floor"}}, [((1, 1), 3)]),  # each cell by itself
        ("0x. .x1", {"x": {"type": "floor", "required_group": "ford"}}, []),
        ("0x. .x1 a##", {"x": {"type": "door", "key": "a", "spends": True, "group": "wide"}}, []),
        ("0~x #1#", {"x": {"type": "floor"}}, []),  # a wall there would stop the slide above the exit
        ("0x1", {"x": {"type": "switch", "name": "s"}}, [((0, 1), 2)]),
        ("0x1", {"x": {"type": "switch", "name": "s", "on": "enter"}}, []),
        ("0ox1", {"x": ONCE | {"on": "enter"}}, [((0, 2), 3)]),
        ("0$x. #G## #1##", {"x": PLATE}, []),
        ("0$x. #1##", {"x": {"type": "floor"}}, [((0, 2), 2)]),
        ("0$x. #1##", {"x": PLATE | {"slide": True}}, []),  # the block slides over it
        (".$0x. #.#.# #.1.#", {"x": BLOCK}, [((0, 3), 4)]),
        ("0x#x1", {"x": {"type": "portal", "name": "p"}}, [((0, 3), 2)]),
        ("x0.1", {"x": {"type": "exit"}}, [((0, 0), 2)]),
        ("ax.A1", {"x": {"type": "start"}}, []),
        ("x1", {"x": {"type": "start"}}, [((0, 0), 1)]),
        ("0x#1", {"x": {"type": "floor"}}, []),
    ],
)
def test_what_counts_as_use(rows, legend, expected):
    others = {"~": ICE, "$": BLOCK, "o": ONCE | {"on": "enter"}, "G": {"type": "gate", "switch": "held"}}
    report = keyturn.check(keyturn.Level.from_rows(rows.split(), others | {"x": legend["x"] | REQUIRED}))
    assert [(at, len(route)) for at, route in report.bypasses] == expected
    assert sum(fault.startswith("bypass") for fault in report.faults) == len(expected)


def test_a_press_that_flips_nothing_may_be_part_of_a_bypass():
    legend = {"o": ONCE | {"on": "enter"}, "1": {"type": "exit", "enter_if": "paid"}}
    legend["x"] = ONCE | REQUIRED | {"on_press": "paid = 1"}
    level = keyturn.Level.from_rows(["o0x1"], legend, variables={"paid": {"max": 1}})
    assert keyturn.check(level).bypasses == [keyturn.Bypass((0, 2), "LRRPR")]


@pytest.mark.parametrize(
    ("rows", "tile", "words"),
    [
        ("0x1", {"type": "wall", "required": True}, "a wall has no field 'required'"),
        ("0x1", {"type": "floor", "required": "yes"}, "must be true or false"),
        ("0x1", {"type": "floor", "required_group": "ford"}, "needs `required = true`"),
        ("@xa", {"type": "start", "required": True}, "cannot be required, as there are several walkers"),
    ],
)
def test_bad_marks(rows, tile, words):
    with pytest.raises(keyturn.LevelError, match=words):
        keyturn.Level.from_rows([rows], {"x": tile}, goal="all-keys")


@pytest.mark.parametrize("route", [None, "DRRU", "DRLRRU"])
def test_a_limit_is_no_pass_and_hides_no_bypass(route, monkeypatch, tmp_path, capsys):
    solved = Examination.solved

    def stopped(self, puzzle, share, explains=True):
        found = Outcome(Result("limit", None, route, 1, route and len(route), "no memory"), Limit.MEMORY)
        return solved(self, puzzle, share) if explains else found

    monkeypatch.setattr(Examination, "solved", stopped)
    level = keyturn.Level.from_rows(["0x1", "..."], {"x": {"type": "floor"} | REQUIRED})
    report = keyturn.check(level)
    assert (report.ok, report.is_complete, report.moves, bool(report.faults)) == (False, False, 2, bool(route))
    assert report.as_json()["bypasses"] == ([{"at": (0, 1), "route": route, "shortest": False}] if route else [])
    assert report.required_unproved == (() if route else ((0, 1),))
    assert pickle.loads(pickle.dumps(report)).as_json() == report.as_json()
    write(tmp_path, {"level.toml": keyturn.dumps(level)})
    assert main(["check", str(tmp_path / "level.toml")]) == (1 if route else 3)
    assert ("not proved shortest" if route else "not proved for row 0, column 1") in capsys.readouterr().out


def test_a_route_that_uses_the_tile_is_never_reported(monkeypatch):
    monkeypatch.setattr(bypasses, "avoiding", lambda level, _: level)
    with pytest.raises(Exception, match="it uses the tile"):
        keyturn.check(keyturn.Level.from_rows(["0x1"], {"x": {"type": "floor"} | REQUIRED}))


def test_the_reports(run, examples):
    path = examples / "bridge.toml"
    done = run("check", "--json", path)
    report = json.loads(done.stdout)
    assert (done.returncode, report["bypasses"]) == (1, [{"at": [2, 1], "route": "DDRRRUUR"}])
    left_out = [{"type": "gate", "at": [0, 2]}, {"type": "switch", "at": [2, 1]}]
    assert report["solution"] == {"moves": 11, "cost": 11, "excess": 3, "left_out": left_out}
    assert "required switch at row 2, column 1" in run("check", "--report", "github", path).stdout
    done = run("check", stdin=path.read_text().replace(", required = true", ""))
    assert done.returncode == 0 and "leaves out the gate" in done.stdout and "bypass" not in done.stdout
    assert json.loads(run("check", "--json", stdin="0.1").stdout)["bypasses"] == []


def test_rules_in_python_have_no_tiles_to_leave_out(examples):
    level = keyturn.load(examples / "roller/hall.txt", rules=examples / "roller.py")
    report = keyturn.check(level, solution=keyturn.solve(level).route)
    assert (report.bypasses, report.solution.excess, report.solution.left_out) == ([], 0, [])


@pytest.mark.parametrize(
    ("things", "cells"),
    [
        ([thing("floor", 1, 3, rows=2, required="true")], []),  # one object across the hall
        ([thing("floor", row, 3, required="true") for row in (1, 2)], [(1, 3), (2, 3)]),
        ([thing("key", 1, 2, name="k"), thing("door", 1, 3, rows=2, key="k", required="true")], []),
        ([thing("switch", 1, 3, targets="", required="true")], [(1, 3)]),  # though it drives nothing
        ([thing("gate", 1, 3, required="true")], [(1, 3)]),  # though nothing drives it
        ([thing("block", 2, 3, required="true"), thing("target", 2, 3)], [(2, 3)]),
    ],
)
def test_marks_in_an_editor(things, cells):
    level = keyturn.loads(hall(*things))
    assert keyturn.loads(keyturn.dumps(level)) == level
    assert [each.at for each in keyturn.check(level).bypasses] == cells


def test_marks_in_a_mapping(tmp_path):
    matches = '[[match]]\nwhere = { class = ["start", "exit", "wall"] }\ntile = { type = "{class}" }\n'
    matches += '[[match]]\nwhere = { class = "Rug" }\ntile = { type = "floor", required = "{needed}" }\n'
    write(tmp_path, {"m.toml": "format = 1\n" + matches})
    rugs = thing("Rug", 1, 2, needed="false"), thing("Rug", 1, 3, needed="true")
    report = keyturn.check(keyturn.loads(hall(*rugs), mapping=tmp_path / "m.toml"))
    assert [(at, len(route)) for at, route in report.bypasses] == [((1, 3), 6)]


@pytest.mark.parametrize(
    ("things", "words"),
    [
        ([thing("key", 9, 9, name="k", required="true")], "is off the map, and is required"),
        ([thing("block", 2, 3, required="true"), thing("switch", 2, 3, name="s")], "its 'required' cannot hold"),
    ],
)
def test_a_mark_is_never_lost_in_an_editor(things, words):
    with pytest.raises(keyturn.LevelError, match=words):
        keyturn.loads(hall(*things))
