"""What the mechanics say and refuse, and levels that are built from Python."""

import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from reference import successors
from strategies import dice, mechanics_levels, samples

import keyturn
from keyturn import Level, mechanics
from keyturn.model.moves import Happening
from keyturn.rules.game import Game
from keyturn.rules.protocol import IllegalMoveError
from keyturn.rules.replay import Replay, rules_of

LEGEND = {
    "~": {"type": "ice"},
    ">": {"type": "conveyor", "direction": "right"},
    "<": {"type": "conveyor", "direction": "left"},
    "^": {"type": "hazard"},
    "%": {"type": "crumble"},
    "$": {"type": "block"},
    "o": {"type": "target"},
    "O": {"type": "hole"},
    "|": {"type": "floor", "closed": ["left"]},
    "E": {"type": "exit", "key": "a"},
    "p": {"type": "portal", "to": "far"},
    "_": {"type": "landing", "name": "far"},
}


def level(*rows, **fields):
    return Level.from_rows(rows, LEGEND, **fields)


def test_every_tile_type_has_samples():
    sampled = {tile["type"] for group in samples() for tile in group}
    assert set(mechanics.tile_types()) - sampled <= {"wall", "start", "unsupported"}


def test_a_move_returns_its_path_and_its_events():
    assert Game(level("0~>.1")).move("R").path == [(0, 0), (0, 1), (0, 2), (0, 3)]
    move = Game(level("0~ap#_1", slide=True)).move("R")
    assert [event[:3] for event in move.events] == [
        (Happening.CHANGED, (0, 2), None),
        (Happening.TELEPORTED, (0, 3), (0, 5)),
    ]
    assert (move.path[-1], move.end) == ((0, 3), (0, 5))


@pytest.mark.parametrize(
    ("row", "route", "reason"),
    [
        ("0~^1", "R", "the hazard at row 0, column 2 kills"),
        ("0%.1", "RRL", "the floor at row 0, column 1 has crumbled"),
        ("0|1", "R", "there is a thin wall between row 0, column 0 and row 0, column 1"),
        ("0><1", "R", "the walker never comes to rest"),
        ("0$$.1", "R", "the block at row 0, column 1 cannot be pushed right"),
        ("0O1", "R", "there is a hole at row 0, column 1"),
        ("0.1", "W", "this level does not allow waiting"),
        ("0Ea", "R", "at row 0, column 1, an exit that needs 1 key named 'a'"),
    ],
)
def test_verify_says_why_not(row, route, reason):
    assert reason in keyturn.verify(level(row), route).reason


@pytest.mark.parametrize(
    ("rows", "fields", "words"),
    [
        (["1.0%."], {}, "stepping right off the crumble at row 0, column 3 cannot be undone"),
        (["....", ".$o.", ".0.."], {"goal": "all-targets"}, "pushing the block at row 1, column 1 against the wall"),
        (["o.0$.", "##..."], {"goal": "all-targets"}, "pushing the block at row 0, column 3 into the corner"),
        (["1.0~>."], {}, "sliding right from row 0, column 2 to row 0, column 5 leaves no way to win"),
        (
            ["1.0."],
            {"variables": {"fuel": {"start": 2, "max": 2}}, "each_move": "fuel -= 1"},
            "stepping right to row 0, column 3 leaves no way to win; now fuel is 1",
        ),
    ],
)
def test_the_losing_move_in_words(rows, fields, words):
    (fault,) = keyturn.check(level(*rows, **fields)).faults
    assert words in fault


@given(mechanics_levels, dice)
def test_the_quick_replay_is_the_plain_one(level, rng):
    state, route = Game(level).state, ""
    while (options := list(successors(level, state))) and len(route) < 40:
        move, state = rng.choice(options)
        route += move.name
    route += "".join(rng.choices("UDLR", k=6))
    ends = []
    for play in (Replay.skim, Replay.__iter__):
        replay, cause = Replay(rules_of(level), route), None
        try:
            list(play(replay))
        except IllegalMoveError as error:
            cause = str(error)
        ends.append((replay.game.state, replay.moves, cause))
    assert ends[0] == ends[1]


@given(mechanics_levels)
def test_a_level_can_be_pickled(level):
    assert pickle.loads(pickle.dumps(level)) == level


@pytest.mark.parametrize(
    ("tile", "cause"),
    [
        ({"type": "lava"}, "unknown type 'lava'"),
        ({"type": "wall", "slide": True}, "a wall has no field 'slide'"),
        ({"type": "key", "name": "a", "block": True}, "a key has no field 'block'"),
        ({"type": "floor", "closed": "up"}, "must be a list of sides"),
        ({"type": "floor", "closed": ["north"]}, "unknown closed 'north'"),
        ({"type": "exit", "count": 2}, "needs the field 'key'"),
        ({"type": "exit", "key": "a", "count": "most"}, 'or "all"'),
        ({"type": "switch", "name": "s", "on": "hold", "once": True}, "cannot have 'once'"),
        ({"type": "gate", "switch": []}, "a list of at least one"),
        ({"type": "portal"}, "a portal needs the field 'name'"),
        ({"type": "portal", "to": "nowhere"}, "needs exactly one far end"),
    ],
)
def test_a_bad_tile_is_refused(tile, cause):
    with pytest.raises(keyturn.LevelError, match=cause):
        Level.from_rows(["0?1"], {"?": tile})


def test_bad_levels_from_rows_are_refused():
    held = {"h": {"type": "switch", "name": "s", "on": "hold"}, "f": {"type": "switch", "name": "s"}}
    for build, cause in [
        (lambda: Level.from_rows(["0hf1"], held), "held or flipped, never both"),
        (lambda: level("$.1", start=(0, 0)), "is under a block"),
        (lambda: level("%.1", start=(0, 0)), "is on a crumble"),
        (lambda: level("0.1", "."), "the map is ragged"),
        (lambda: level("0.1", sliding=True), "did you mean 'slide'?"),
        (lambda: level("0~0a", goal="all-keys"), "there is a second start"),
        (lambda: level("0" + "%" * 70_000 + "1"), "over the limit of 65,536"),
        (lambda: Level.from_rows([1, 2]), "must be rows of characters"),
    ]:
        with pytest.raises(keyturn.LevelError, match=cause):
            build()


def test_the_constructor_checks_its_arguments():
    good = keyturn.loads("0.1")
    assert Level(good.width, good.cells, good.legend, good.starts) == good
    for width, cells, legend, starts in [
        (3, good.cells, good.legend, ((5, 5),)),
        (3, good.cells, good.legend, ((0, -1),)),
        (3, good.cells, good.legend, ()),
        (2, good.cells, good.legend, good.starts),
        (3, "0?1", good.legend, good.starts),
        (3, good.cells, good.legend | {".": "lava"}, good.starts),
    ]:
        with pytest.raises(keyturn.LevelError):
            Level(width, cells, legend, starts)


@pytest.mark.kernel
def test_a_move_of_over_a_million_steps_is_refused():
    legend = LEGEND | {">": LEGEND[">"] | {"on_enter": "laps += 1"}}
    endless = Level.from_rows(["1.0><"], legend, variables={"laps": {"max": 2**31 - 1}})
    with pytest.raises(keyturn.LevelError, match="one move takes over 1,000,005 steps"):
        keyturn.solve(endless)


SOKOBAN = "; first\n######\n#@ $.#\n######\n\n; second\n#####\n#@$.#\n#####\n"


def test_after_gives_hints_and_says_when_the_game_is_lost(run, examples):
    assert run("solve", "--route", "--lurd", "--level", "first", stdin=SOKOBAN).stdout == "2\nrR\n"
    assert run("solve", "--route", "--lurd", "--after", "r", stdin=SOKOBAN).stdout == "1\nR\n0\n\n"
    lost = run("solve", "--route", "--after", "R", examples / "storeroom.toml")
    assert (lost.returncode, lost.stdout) == (0, "-1\nthe game is lost: no order of moves reaches an exit\n")
    illegal = run("solve", "--after", "UU", examples / "storeroom.toml")
    assert (illegal.returncode, illegal.stdout) == (2, "")
    assert "move 2 (U) is illegal: there is a wall" in illegal.stderr


def test_check_holds_a_level_to_its_solution(run, examples):
    assert run("check", examples / "storeroom.toml").returncode == 0
    done = run("check", "--json", "--solution", "URDD", examples / "storeroom.toml")
    assert done.returncode == 1
    assert json.loads(done.stdout)["faults"][0].startswith("the solution does not win: the route ends after 4 moves")
    assert not keyturn.check(level("0.1", solution="R")).ok


def test_the_tiled_twin_of_the_storeroom(examples):
    drawn, written = (keyturn.load(examples / f"storeroom.{suffix}") for suffix in ("tmx", "toml"))
    assert keyturn.dumps(drawn).split("map =")[1] == keyturn.dumps(written).split("map =")[1]


def test_stats_count_expansions_beside_the_results(run, examples):
    plain, counted = (run("solve", *flags, examples / "rink.toml") for flags in ([], ["--stats"]))
    assert plain.stdout == counted.stdout and counted.stderr.endswith(" expansions\n") and not plain.stderr
    for command in ("solve", "check"):
        assert json.loads(run(command, "--json", "--stats", examples / "rink.toml").stdout)["stats"]["expansions"] > 0


def test_an_internal_fault_is_not_reported_as_bad_input(monkeypatch, capsys, examples):
    from keyturn.cli import main

    monkeypatch.setattr("keyturn.rules.replay.Replay.verdict", lambda *_: keyturn.Verdict(False, 0, "it fails"))
    assert main(["solve", "--json", str(examples / "vault.in")]) == 70
    assert "internal error" in capsys.readouterr().err


def test_a_long_search_says_that_it_is_running(monkeypatch, capsys, tmp_path):
    from hard import HARD

    from keyturn.cli import main, progress

    monkeypatch.setattr(progress, "_LOG_AFTER", 0.05)
    Path(tmp_path, "level").write_text(HARD["rooms"])
    assert main(["solve", "--time-limit", "1", str(tmp_path / "level")]) == 3
    assert capsys.readouterr().err.startswith("still running after 0 s: at least ")
