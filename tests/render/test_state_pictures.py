"""Games with their own rules, in the terminal and as SVG."""

import io
import json
import re
from xml.etree import ElementTree

import pytest
from own_rules import BOXES, HOSTILE, game, hostile_level, level_of, rules_path, walk
from rich.cells import cell_len
from rich.console import Console

import keyturn
from keyturn import Grid, to_html, to_svg
from keyturn.cli import main
from keyturn.render import state_board
from keyturn.render.scene import scene_of
from keyturn.render.state_terminal import StateTerminal


def terminal_of(level, route, width=80, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding, errors="backslashreplace")
    console = Console(width=width, height=24, file=file, legacy_windows=False)
    return StateTerminal(scene_of(level, route), console, 250_000)


def still(*arguments, **options):
    terminal = terminal_of(*arguments, **options)
    with terminal.console.capture() as printed:
        terminal.print_still()
    return printed.get()


def words_in(svg):
    return " ".join(text.text or "" for text in ElementTree.fromstring(svg).findall(".//{*}text"))


def data_of(html):
    return json.loads(re.search('type="application/json">(.*)</script>', html)[1])


@pytest.fixture
def show(tmp_path, capsys):
    def show(rules, text, *words):
        (tmp_path / "level").write_text(text)
        status = main(["show", str(tmp_path / "level"), "--rules", str(rules), *map(str, words)])
        return status, *capsys.readouterr()

    return show


def test_a_soft_lock_is_drawn_before_and_after(show):
    status, out, _ = show(rules_path("sokoban"), BOXES, "--soft-lock")
    assert status == 0 and "Soft-lock: after 2 moves the level cannot be won" in out
    assert "███(.) @──■──╴    ███    ███(.) ·  ·  @✗ ■ ███" in out
    assert "✗ the losing move   @ at   ■ boxes   ( ) targets" in out and "at       (1, 2) → (1, 4)" in out


@pytest.mark.parametrize(
    ("name", "text", "words", "expected"),
    [
        ("keys", "1 3 0.1", [], "Shortest route: 2 moves"),
        ("crucible", "12345", [], "Cheapest route: 4 moves, at a cost of 14"),
        ("keys", "1 3 0A1", [], "Unsolvable"),
        ("keys", "1 3 0.1", ["--soft-lock"], "There is no soft-lock"),
        ("keys", "1 4 0.A1", ["--route", "RRR"], "Move 2 (R) is illegal: door A is locked."),
        ("crucible", "12345", ["--route", "R"], "The route does not win"),
    ],
)
def test_each_output_says_what_was_found(show, tmp_path, name, text, words, expected):
    status, out, _ = show(rules_path(name), text, *words)
    assert status == 0 and expected in out
    for path in tmp_path / "a.svg", tmp_path / "a.html":
        assert show(rules_path(name), text, *words, "-o", path)[0] == 0 and expected in path.read_text("utf-8")


def test_a_limit_is_not_called_unsolvable(show, tmp_path):
    source = "from keyturn import State\nMOVES = 'AB'\ndef start(text): return State(n=0)\n"
    (tmp_path / "up.py").write_text(source + "def step(s, move): s.n += 1\ndef won(s): return False\n")
    status, out, err = show(tmp_path / "up.py", "level", "--time-limit", "0.2")
    assert status == 3 and "not proved" in err and "Unsolvable" not in out


def test_the_last_state_is_shown_only_if_more_than_the_walker_moved():
    level = level_of("sokoban", BOXES)
    assert "After move" not in words_in(to_svg(level, "DL")) and "After move 1" in words_in(to_svg(level, "R"))
    assert "boxes" in words_in(level._repr_svg_())


def test_the_line_is_that_of_the_position_that_moves():
    def step(s, move):
        s.facing = keyturn.STEPS[move]
        walk(s, move)

    level = game({"grid": Grid(["..", ".."]), "goal": (1, 1), "facing": (0, 1), "at": (1, 0)}, step)
    assert scene_of(level, "UR").trace.track == [(1, 0), (0, 0), (0, 1)]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ({"at": (0, 0)}, "(0, 0) → (1, 1)"),
        ({"at": (0, 0), "walls": frozenset({(2, 2), (-1, 10**30)})}, "2 cells, 1 off the map"),
        ({"grid": Grid([[None, 1.5, "a long name", "a longer one", (1, 2)]]), "at": (0, 0)}, "grid 'a longer one'"),
        ({"grid": Grid([".."]), "at": (0, 0)}, "(1, 1), off the map"),
        ({"grid": Grid([""]), "at": (0, 0), "big": 10**5000, "none": set(), "deep": [[1], []]}, "[[1], []]"),
        ({"grid": Grid(["..."] * 3), "at": (0, 0), "ghosts": [(2, 2), None]}, "[(2, 2), None], 1 off the map"),
        ({"grid": Grid([".."] * 2), "at": (0, 0), "items": Grid([[0, "key"], [0, 0]])}, "items 'key'"),
    ],
)
def test_any_state_is_drawn(first, expected):
    level = game(first, walk)
    assert expected in words_in(to_svg(level, "RD")) and expected in still(level, "RD")
    assert len(data_of(to_html(level, "RD"))["steps"]) == len(list(terminal_of(level, "RD").frames())) == 3
    assert still(level, "RD", encoding="ascii").isascii()


def test_wide_characters_keep_the_columns_in_line():
    level = game({"at": (0, 0)}, draw=lambda _: ["壁.🙂#", "e\u0301..#"])
    for width in 8, 80:
        assert len({cell_len(line) for line in still(level, None, width).splitlines() if "██" in line}) == 1


@pytest.mark.parametrize("shape", [list, iter, "\n".join, lambda rows: [list(row) for row in rows]])
def test_draw_may_give_short_rows_and_grow(shape):
    level = game({"at": (0, 0)}, walk, draw=lambda s: shape(["ab", *["c" * (s.at[1] + 1)] * s.at[0]]))
    assert re.search(r"\n a  b +a  b\n +c  c  c\n", still(level, "DRR"))
    data = data_of(to_html(level, "DRR"))
    assert (data["height"], data["width"]) == (2, 3)
    assert [[change[1:3] for change in step[4]] for step in data["steps"]] == [[], [[1, 0]], [[1, 1]], [[1, 2]]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("None", "must return rows of characters, and returned None"),
        ("['ab', [1]]", "row 1 is [1]"),
        ("['a' * (1 // (2 - s.keys))]", "ZeroDivisionError"),
        ("(row.nothing for row in 'ab')", "AttributeError"),
    ],
)
def test_a_faulty_draw_is_named_with_its_line(show, tmp_path, body, cause):
    source = rules_path("keys").read_text() + f"def draw(s): return {body}\n"
    (tmp_path / "game.py").write_text(source)
    status, _, err = show(tmp_path / "game.py", "1 3 0b1", "-o", tmp_path / "a.html")
    assert status == 2 and f"game.py:{len(source.splitlines())}" in err and cause in err
    assert not (tmp_path / "a.html").exists()


@pytest.mark.parametrize("names", [{}, {"draw": lambda _: [HOSTILE, [HOSTILE]]}])
def test_text_stays_text(names):
    level, route = hostile_level(**names), f"{HOSTILE} {HOSTILE}"
    frames = "".join(frame.plain for _, frame in terminal_of(level, route, 200).frames())
    for text in words_in(to_svg(level, route)), still(level, route, 200), frames:
        assert "</script><img/src=x>\\x1b[2J" in text and "\x1b" not in text
    assert "<img" not in to_html(level, route)


def test_frames_follow_the_walker_and_count_the_cost():
    *_, (_, frame) = terminal_of(level_of("crucible", "\n".join("2" * 45)), "D" * 10).frames()
    assert "move 10 of 10: D   cost 20" in frame.plain and "run = 10" in frame.plain
    assert len(frame.plain.splitlines()) <= 24 and " @" in frame.plain


def test_a_page_stores_only_what_each_move_changes():
    level = game({"grid": Grid(["." * 300] * 300), "at": (0, 0), "kept": 5}, walk)
    assert data_of(to_html(level, "RD"))["steps"][2][3:] == [[1, 1], [[2, 0, 1, 0], [2, 1, 1, 2]], [[0, "(1, 1)"]]]
    assert len(to_svg(level, "RL" * 3000)) < 20_000


def test_a_map_past_the_limit_is_left_out():
    side = int(state_board.MOST_CELLS**0.5) + 1
    level = game({"grid": Grid(["." * side] * side), "at": (0, 0)}, walk)
    assert "The map is not drawn" in words_in(to_svg(level, "R")) and data_of(to_html(level, "R"))["cells"] == ""
