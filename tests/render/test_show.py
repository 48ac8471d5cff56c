"""`keyturn show` in the terminal and as SVG."""

import doctest
import io
import os
import re
import signal
import subprocess
import sys
import zlib
from base64 import b64decode
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from reference import successors
from rich.console import Console
from strategies import any_levels, dice, level_file, mechanics_level, text_of
from systems import posix

import keyturn
from keyturn import render
from keyturn.cli import main
from keyturn.mechanics import modules, tile_from, tile_types
from keyturn.model.assumptions import Assumption
from keyturn.model.figures import Badge
from keyturn.render import looks, to_html, to_svg
from keyturn.render.lanes import lanes_of
from keyturn.render.looks import LevelLooks, caption
from keyturn.render.scene import scene_of, trap_scene
from keyturn.render.terminal import Terminal
from keyturn.render.theme import LIGHT
from keyturn.rules.game import Game
from keyturn.rules.replay import Replay, rules_of
from keyturn.support import deadline

SAMPLES = [tiles for module in modules() for tiles in getattr(module, "SAMPLES", [])]
LEGEND = {
    "$": {"type": "block"},
    "o": {"type": "target"},
    "O": {"type": "hole"},
    "~": {"type": "ice"},
    "g": {"type": "floor", "slide": False},
    "|": {"type": "floor", "closed": ["left", "up"]},
    "^": {"type": "floor", "on_enter": "health -= 1"},
}
HEALTH = {"health": {"start": 3, "max": 3}}


def level_of(*rows, **fields):
    return keyturn.Level.from_rows(rows, {char: LEGEND[char] for char in LEGEND if char in "".join(rows)}, **fields)


def terminal_of(scene, width=200, encoding="utf-8"):
    return Terminal(scene, Console(width=width, height=24, file=io.TextIOWrapper(io.BytesIO(), encoding)))


def still_of(terminal):
    with terminal.console.capture() as still:
        terminal.print_still()
    return still.get()


def random_route(level, rng):
    state, route = Game(level).state, ""
    while len(route) < 30 and (choices := list(successors(level, state))):
        move, state = rng.choice(choices)
        route += move.name
    return route


def words_in(svg):
    return " ".join(element.text for element in ElementTree.fromstring(svg).findall(".//{*}text"))


def test_the_route_is_drawn_and_told_in_legs(run):
    lines = run("show", stdin="1A0.a").stdout.splitlines()
    assert lines[0] == "Shortest route: 6 moves"
    assert lines[2] == " ★──A──@─────a"
    assert [line.split("  ")[0] for line in lines[-3:]] == [
        "1. 2 moves to key a",
        "2. 3 moves to door A",
        "3. 1 move to the exit",
    ]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["rooms.in"], "turn row 2 and column 3"),
        (["robots.in"], "walker 2: 5 moves to key a"),
        (["clockwork.toml"], "press switch lever"),
        (["vault.in", "--route", "RRRRRDD"], "Move 5 (R) is illegal: there is a wall at row 1, column 6"),
        (["vault.in", "--route", "RR"], "The route does not win"),
        (["crypt.toml", "--soft-lock"], "this move loses"),
        (["crypt-repaired.toml", "--soft-lock"], "There is no soft-lock"),
    ],
)
def test_the_terminal_and_the_picture_tell_the_same(run, examples, tmp_path, words, told):
    done = run("show", examples / words[0], *words[1:], env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and told in done.stdout and "\\u" not in done.stdout and "\x1b" not in done.stdout
    assert run("show", examples / words[0], *words[1:], "-o", "a.SVG").returncode == 0
    assert told in words_in((tmp_path / "a.SVG").read_bytes())


def test_an_unsolvable_level_shows_what_blocks_it(run):
    done = run("show", stdin="0.A.aB1")
    assert "Blocked by door A at row 0, column 2." in done.stdout and "[A]░░░" in done.stdout


def test_a_limit_is_not_called_the_answer(run):
    rng = Random(1)
    rows = [rng.choices("ACD", (1, 7, 7), k=150) for _ in range(150)]
    rows[0][0] = rows[-1][-1] = "A"
    done = run("show", "--time-limit", 0.001, stdin=text_of(rows))
    assert done.returncode == 3 and done.stdout.startswith("Not proved") and "not proved" in done.stderr


def test_a_wide_level_points_to_a_file(run):
    done = run("show", "--animate", stdin="0" + "." * 50 + "1", env={**os.environ, "COLUMNS": "40"})
    assert "-o FILE.html" in done.stderr and "needs a terminal" in done.stderr
    assert "51 moves to the exit" in done.stdout and "@" not in done.stdout


def test_files_are_not_replaced_unasked(run, tmp_path):
    (tmp_path / "a.html").write_text("mine")
    for name in ("a.html", "a.png", "missing/a.svg"):
        assert run("show", "-o", name, stdin="0.1").returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert run("show", "-o", "a.html", "--force", stdin="0.1").returncode == 0
    assert (tmp_path / "a.html").read_text(encoding="utf-8").startswith("<!doctype html>")


@posix
def test_an_interrupted_animation_gives_the_cursor_back(examples):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "keyturn", "show", examples / "vault.in", "--animate"]
    with subprocess.Popen(command, stdout=theirs, env={**os.environ, "TERM": "xterm", "LINES": "8"}) as child:
        os.close(theirs)
        seen = b""
        while b"move 3 of 107" not in seen:
            seen += os.read(ours, 65536)
        child.send_signal(signal.SIGINT)
        with suppress(OSError):
            while more := os.read(ours, 65536):
                seen += more
    os.close(ours)
    assert child.returncode == 130 and seen.rfind(b"\x1b[?25h") > seen.rfind(b"\x1b[?25l") >= 0


def test_names_stay_text(run):
    name = r"</svg>&[red]\u001b[2J\uffff"
    text = level_file(["0kD1"], {"k": f'type = "key", name = "{name}"', "D": f'type = "door", key = "{name}"'})
    spelled = r"</svg>&[red]\x1b[2J\uffff"
    assert spelled in run("show", stdin=text).stdout
    assert spelled in words_in(to_svg(keyturn.loads(text), "RR\x1b"))


def test_labels_tell_many_names_apart():
    legend = {chr(0x100 + number): f'type = "key", name = "key {number}"' for number in range(60)}
    badges = LevelLooks(keyturn.loads(level_file(["0k" + "".join(legend) + "1"], legend))).badges
    assert len({badge.label for badge in badges.values()}) == 61 and badges["key", "k"].label == "k"


def test_passes_over_the_same_ground_stay_apart():
    scene = scene_of(keyturn.loads("0..#1"), "RRLL" * 3)
    assert len({lane.along for lane in lanes_of(scene.trace).lanes}) == 6


@settings(max_examples=100)
@given(any_levels)
def test_any_level_is_drawn_with_legs_that_cover_its_route(level):
    result = keyturn.solve(level)
    scene = scene_of(level, result.route)
    assert [move for leg in scene.trace.legs for move in range(leg.start, leg.stop)] == list(range(result.moves or 0))
    assert scene.headline in words_in(to_svg(level, result.route))
    for width in (13, 80):
        terminal = terminal_of(scene, width)
        assert ("@" in still_of(terminal)) == terminal.fits


@settings(max_examples=150)
@given(dice)
def test_a_route_among_all_mechanics_is_traced_as_it_is_played(rng):
    level = mechanics_level(rng)
    route = random_route(level, rng)
    scene, replay = scene_of(level, route), Replay(rules_of(level), route)
    legs = [number for number, leg in enumerate(scene.trace.legs) for _ in range(leg.start, leg.stop)]
    played = [(leg, *step) for leg, move in zip(legs, replay, strict=True) for step in zip(move.path, move.steps)]  # noqa: B905
    drawn = []
    for segment in scene.trace.segments:
        at = segment.origin
        for _ in range(segment.length):
            drawn.append((segment.leg, at, segment.direction))
            at = level.beside(at, segment.direction)
        assert at == segment.end
    assert drawn == played
    assert replay.game.blocks.items() <= (Game(level).blocks | scene.trace.block_ends).items()
    assert scene.headline in words_in(to_svg(level, route))
    terminal = terminal_of(scene, encoding="ascii")
    assert "@" in still_of(terminal) and still_of(terminal).isascii()
    if route:
        assert len(list(terminal.frames())) == len(route) + 1
        assert trap_scene(level, route).trace.legs[-1][:2] == (len(route) - 1, len(route))


@pytest.mark.parametrize("tiles", SAMPLES, ids=lambda tiles: "+".join(tile["type"] for tile in tiles))
def test_every_mechanics_samples_are_drawn_and_explained(tiles):
    legend = {chr(0x100 + tiles.index(tile)): tile for tile in tiles}
    level = keyturn.Level.from_rows(["0" + "".join(chr(0x100 + tiles.index(tile)) for tile in tiles) + "1"], legend)
    scene, svg, html = scene_of(level, "R"), words_in(to_svg(level, "R")), to_html(level, "R")
    entries = scene.legend(is_still=False)
    assert len(entries) > 2  # than the start and the exit
    for encoding in ("utf-8", "ascii"):
        terminal = terminal_of(scene, encoding=encoding)
        for look in entries:
            assert f"{terminal.map.sign(look)} {caption(look)}" in still_of(terminal)
            assert caption(look) in svg and caption(look) in html.replace("\\u003c", "<")


@pytest.mark.parametrize("alphabet", [0, 1], ids=["unicode", "ascii"])
def test_no_two_things_share_a_sign(alphabet):
    marks = [
        looks.ASSUMED,
        looks.FAULT,
        looks.UNREACHED,
        looks.TURN,
        looks.SLIPPERY,
        looks.GLUE,
        looks.start_look(0, 1),
    ]
    drawn = LevelLooks(level_of("0$1"))
    marks += [drawn.block(""), drawn.block("", is_home=True), drawn.block_end("")]
    owners = {look.signs[alphabet]: {look.signs} for look in marks}
    assert len(owners) == len(marks)
    for tile in (tile_from(table).in_level() for tiles in SAMPLES for table in tiles):
        part = Badge("a", "blue", "a") if any(sort == "key" for sort, _ in tile.names) else Badge("1", "blue", "1")
        for changed in (False, True):
            look = tile.look(part._replace(parts=(part,)) if tile.names else Badge(), changed)
            owners.setdefault(look.signs[alphabet], set()).add(tile.type)
    assert {sign: types for sign, types in owners.items() if sign and len(types) > 1} == {}


def test_the_drawing_code_asks_for_no_tile_type_or_goal():
    """The words left out also name a colour, a sort of name or an entry of the legend."""
    names = {*tile_types(), *keyturn.model.settings.GOALS} - {"wall", "floor", "room", "ice", "key", "block", "start"}
    asks = re.compile(rf"""\.type\b|basic_type|level\.goal ?[=!]=|["']({"|".join(names)})["']""")
    sources = [path for path in Path(render.__file__).parent.rglob("*") if path.suffix in (".py", ".js")]
    assert len(sources) > 10 and [path.name for path in sources if asks.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("level", "route", "legs"),
    [
        (level_of("0.$..o", goal="all-targets"), "rRRR", ["1 move, then push the block right 3 times onto the target"]),
        (level_of("0$O1"), "RRR", ["push the block right into the hole", "2 moves to the exit"]),
        (level_of("0.1", wait=True), "RWWR", ["1 move to row 0, column 1", "wait 2 moves", "1 move to the exit"]),
        (level_of("0aA1", slide=True), "R", ["1 move to the exit, past key a and door A"]),
        (level_of("0^^1", variables=HEALTH), "RRR", ["2 moves to cell ?1 (health is 1)", "1 move to the exit"]),
    ],
)
def test_legs_tell_what_the_moves_did(level, route, legs):
    assert [leg.words for leg in scene_of(level, route).trace.legs] == legs


@pytest.mark.parametrize(
    ("level", "route", "lines"),
    [
        (level_of("0#1", wrap=True), "L", ["─@ ███ ★─"]),
        (level_of("0~~1"), "R", [" @───~──~─★"]),
        (level_of("0g.1", slide=True), "", [" @ ∷∷∷    ★"]),
        (level_of("0$.o", goal="all-targets"), "RR", [" @──■──╴  ○▨"]),
        (level_of("0a1", goal="every-key"), "", [" @  a"]),
        (level_of("0|1"), "", ["     ━━━", "  @ ┃     ★"]),
    ],
)
def test_the_terminals_map(level, route, lines):
    assert still_of(terminal_of(scene_of(level, route))).split("\n\n")[1].splitlines() == lines


def test_a_route_leaves_one_edge_of_the_picture_and_comes_in_at_the_other():
    assert 'd="M20 20L-6 20M126 20L100 20"' in to_svg(level_of("0#1", wrap=True), "L")


def test_an_animation_shows_the_variables_and_moves_the_blocks():
    terminal = terminal_of(scene_of(level_of("0^a$.1", variables=HEALTH), "RRR"))
    first, *_, last = (frame.plain.splitlines() for _, frame in terminal.frames())
    assert first[-1] == "health = 3" and last[-1] == "health = 2   holding a"
    assert last[1].index("■") == first[1].index("■") + 3


def test_a_designers_rules_are_explained_as_text():
    name = "<b>&[red]"
    legend = {"k": {"type": "key", "name": name}, "?": {"type": "floor", "enter_if": f"keys('{name}') < 2"}}
    level, words = keyturn.Level.from_rows(["0k?1"], legend), f"cell ?1: open only if keys('{name}') < 2"
    assert words in words_in(to_svg(level)) and words in still_of(terminal_of(scene_of(level)))


def test_a_long_straight_walk_is_one_segment():
    trace = scene_of(keyturn.loads("0" + "." * 9999 + "1"), "R" * 10_000).trace
    assert [segment.length for segment in trace.segments] == [10_000] and len(trace.legs) == 1


def test_the_docstrings_examples():
    assert doctest.testmod(render) == (0, 4)


def test_a_huge_level_makes_a_small_picture():
    rows = ["0" + "." * 999, *["#." * 500] * 998, "." * 999 + "1"]
    svg = to_svg(keyturn.loads(text_of(rows)))
    assert len(svg) < 100_000 and "too large to draw every tile" in words_in(svg)


def test_the_manuals_picture_is_what_its_command_makes(run, examples, tmp_path):
    run("show", examples / "vault.in", "-o", "vault.svg")
    kept = examples.parent / "docs" / "images" / "vault.svg"
    assert words_in((tmp_path / "vault.svg").read_bytes()) == words_in(kept.read_bytes())


def keyed(*names):
    legend = {str(number + 2): {"type": "key", "name": name} for number, name in enumerate(names)}
    return keyturn.Level.from_rows(["0" + "".join(legend) + "D1"], legend | {"D": {"type": "door", "key": names[0]}})


def test_a_name_that_has_a_colour_in_it_is_drawn_in_that_colour():
    badges = LevelLooks(keyed("red", "GreenKey", "blue_key", "gold", "sacred", "tired")).badges
    hues = {name: badge.hue for (_, name), badge in badges.items()}
    assert [hues[name] for name in ("red", "GreenKey", "blue_key", "gold")] == ["red", "green", "blue", "amber"]
    assert len(set(hues.values())) == 6


@pytest.mark.parametrize(
    ("name", "titles"),
    [("key", ["key k", "door K"]), ("BossKey", ["BossKey", "door BossKey"]), ("monkey", ["key monkey", "door monkey"])],
)
def test_a_noun_is_not_said_twice(name, titles):
    assert [leg.words for leg in scene_of(keyed(name), "RR").trace.legs] == [f"1 move to {each}" for each in titles]


def test_a_level_made_from_text_has_no_title():
    assert scene_of(keyturn.loads("0.1")).title == "" and "<title>keyturn</title>" in to_html(keyturn.loads("0.1"))


def test_assumptions_are_marked_and_listed():
    level = level_of("0.#1")
    more = [Assumption(f"guess {number}") for number in range(9)]
    vars(level)["assumptions"] = (Assumption("<Barrel> is floor\x1b" + "!" * 500, ((0, 1), (0, 2))), *more)
    still, svg = still_of(terminal_of(scene_of(level))), to_svg(level)
    assert still.split("\n\n")[1] == " @  ¿ █¿█ ★" and svg.count("<use") == 2
    for words in (still, words_in(svg)):
        assert "Assumed: <Barrel> is floor\\x1b!" in words and "!..." in words and words.count("!") < 120
        assert "rests on an assumption" in words and "guess 6. And 2 more assumptions." in words


def test_a_long_route_is_drawn_without_a_record_for_each_turn():
    level = keyturn.loads(text_of(["0" + "." * 199, *["." * 200] * 198, "." * 199 + "1"]))
    vars(level)["assumptions"] = (Assumption("guess", tuple((9, column) for column in range(200))),)
    scene = scene_of(level, ("RD" * 100 + "LU" * 100) * 2500 + "RRR")
    svg, html = render.svg_of(scene), render.page_of(scene)
    assert len(scene.trace.stretches) == 1 and "segments" not in vars(scene.trace) and len(html) < 1_300_000
    pngs = map(b64decode, re.findall('base64,([^"]+)', svg))
    ground, route = (zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :]) for png in pngs)
    painted = {divmod(index, 201) for index, shade in enumerate(route) if shade}
    passed = {(row, column + 1) for row in range(101) for column in range(101) if abs(row - column) <= 1}
    assert painted == passed | {(0, 3), (0, 4)} and ground.count(list(LIGHT).index("amber")) == 200


@pytest.mark.parametrize("output", [[], ["-o", "a.svg"], ["-o", "a.html"]], ids=["terminal", "svg", "page"])
@pytest.mark.parametrize("what", [[], ["--soft-lock"], ["--route", "UULD"]], ids=["solution", "trap", "route"])
def test_whenever_the_time_runs_out_less_is_drawn(examples, tmp_path, monkeypatch, capsys, what, output):
    """The deadline's clock gains a second each time that it is read, and the searches keep the real one."""
    monkeypatch.chdir(tmp_path)
    statuses = []
    for seconds in (*(5 * 2**power for power in range(11)), 100_000):
        clock = count()
        monkeypatch.setattr(deadline, "monotonic", clock.__next__)
        words = ["show", str(examples / "crypt.toml"), *what, *output, "--force", "--time-limit", str(seconds)]
        statuses.append(main(words))
        out, errors = capsys.readouterr()
        drawn = (tmp_path / output[1]).read_text("utf-8") if output else out
        is_late = statuses[-1] == 3
        assert ("only the level is drawn" in drawn.lower()) == ("not drawn in full" in errors) == is_late
        assert not (is_late and re.search(r"Shortest route|\d moves to", drawn)) and "exit" in drawn
    assert statuses == sorted(statuses, reverse=True) and set(statuses) == {0, 3}
