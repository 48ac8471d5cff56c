import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import least_moves

import keyturn
from keyturn import Level, LevelError
from keyturn.formats.folders import PassedOver, survey
from keyturn.formats.options import Options
from keyturn.formats.read import read_stream

LEGEND = {
    " ": {"type": "floor"},
    "$": {"type": "block"},
    ".": {"type": "target"},
    "*": {"type": "target", "block": True},
}
SMALL = "#####\n#@$.#\n#####\n"
RAGGED = "  ####\n###  ##\n#@ $ .#\n# *  ##\n######\n"


def drawn(*rows, **fields):
    return Level.from_rows(rows, LEGEND, goal="all-targets", allow_soft_locks=True, **fields)


def read(text, **options):
    return list(read_stream(io.BytesIO(text.encode()), "a.txt", Options(**options)))


def slc(*boards, prolog='<?xml version="1.0" encoding="ISO-8859-1"?>'):
    """The first level is on line 3. A board's title is its number, after an N."""
    rows = ("".join(f"  <L>{row}</L>\n" for row in board.splitlines()) for board in boards)
    levels = "".join(f' <Level Id="N{number}">\n{each} </Level>\n' for number, each in enumerate(rows, 1))
    return f"{prolog}\n<SokobanLevels><Title>Set</Title><LevelCollection>\n{levels}</LevelCollection></SokobanLevels>"


def names(text):
    return [level.name.partition("#")[2] for level in read(text)]


@pytest.mark.parametrize(
    "text",
    [
        RAGGED,
        RAGGED.rstrip(),
        f"; 1\n\n{RAGGED}\n",
        RAGGED.replace(" ", "-"),
        RAGGED.replace(" ", "_"),
        RAGGED.replace(" ", "\xa0"),
        RAGGED.replace("\n", "   \n"),
        RAGGED.replace("\n", "\t\r\n"),
        RAGGED.replace(".#\n", ".#  ; the far end\n"),
        *("".join(margin + row for row in RAGGED.splitlines(True)) for margin in ("   ", "\t")),
        f"# My level\n```text\n{RAGGED}```\n",
        f"########\n# My levels #\n########\n\n-------\n{RAGGED}-------\n\x1a",
        f":: File Format ::\n\nOne\n\n{RAGGED}Author: Me\nComment:\nA note.\nComment-End:\n\nSnapshot\nrR\n",
        f"::::::::\n:: Wall.........: #  # :.........Wall ::\n:: Goal.........: .  . :.........Goal ::\n\n{RAGGED}",
        RAGGED.translate(str.maketrans("@$*", "pbB")),
        "2-4#|3#2-2#|#p-b-.#|#-B2-2#|6#",
        *(f"{above}\n{RAGGED}" for above in ("*******", "* * *", "*** 1 ***", "#### Top ####\n")),
        slc(RAGGED),
        *(slc(RAGGED).replace("\n", "\r\n").encode(code) for code in ("utf-8-sig", "utf-16")),
        f"\n```xml\n{slc(RAGGED.replace(' ', '-'))}\n```",
        "2-4#|3#2-2#|#@-$-.#|#-*2-2#|6#",
        "  ####|###  ##|#@ $ .#|# *  ##|######",
        "    2-4#|3#2-2#|#@-$-.#|#-*2-2#|6#",
        "2 4#\n3#2 2#\n#@ $ .#\n# *2 2#\n6#\n",
        "--2(2#)|3#--##|\n#@-$-.#|#-*--##|2(3#)|\n",
        *(f"; Caf\xe9\n{RAGGED}".encode(code) for code in ("utf-8-sig", "utf-16", "latin-1", "utf-16-le")),
    ],
)
def test_a_level_as_people_save_it(text):
    expected = drawn("#######", "###  ##", "#@ $ .#", "# *  ##", "#######")
    assert keyturn.loads(text) == keyturn.loads(text, format="sokoban") == expected


def test_the_start_on_a_target_and_unequal_numbers():
    level = keyturn.loads("######\n#+$$ #\n#    #\n######")
    assert level == drawn("######", "#.$$ #", "#    #", "######", start=[1, 1])
    assert keyturn.loads(keyturn.dumps(level)) == level
    assert least_moves(keyturn.loads("######\n#@$..#\n######")) is None


def test_the_outside_is_wall_and_a_sealed_room_is_not():
    level = keyturn.loads("*#######\n#@$.# .# $\n########\n-\n # #")
    assert level == drawn("#" * 10, "#@$.# .###", *["#" * 10] * 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{0}\n{0}", ["1", "2"]),
        ("; Set\n; by me\n;\n; 0\n{0}\n; 1 'Duh!'\n\n{0}", ["0", "1 'Duh!'"]),
        ("A set of levels\nthat I made\n\n{0}\nLevel 2: Ice\nAuthor: Me\n{0}", ["1", "Level 2: Ice"]),
        ("Title: Set\n\n1\n{0}Title: One\nAuthor: Me\n\n2\n{0}Title: Two\n", ["One", "Two"]),
        ("Title: Set\n\n{0}Title: One\n\n{0}", ["One", "2"]),
        ("Title: One\n{0}\nTitle: Two\nAuthor: Me\n\n{0}", ["One", "Two"]),
        ("{0}; One\n\n{0}; Two\n", ["One", "Two"]),
        ("; One\n{0}; Two\n{0}", ["One", "Two"]),
        ("{0}A remark\n\n{0}\nSolution 1/1\nR\n\n{0}\nrrddLLu\n\n{0}", ["1", "2", "3", "4"]),
        ("## One\n```\n{0}```\n\n## Two\n```\n{0}```\n", ["One", "Two"]),
        ("Twin\n{0}\nTwin\n{0}\n{0}\n3\n{0}", ["Twin (1)", "Twin (2)", "3 (3)", "3 (4)"]),
        ("{0}Short one\n\n{0}Long one\n", ["Short one", "Long one"]),
        ("{0}L1\n{0}L2\n", ["L1", "L2"]),
        ("First\n{0}Second\n{0}The end\n", ["First", "Second"]),
        ("{0}Author: Me\n\nTwo\n{0}Author: Me\n", ["1", "Two"]),
        ("{0}R\n\n{0}R\n", ["1", "2"]),
        ("## A\n{0}\n## B\n{0}", ["A", "B"]),
        ("; Alone\n{0}", [""]),
    ],
)
def test_titles(text, expected):
    assert names(text.format(SMALL)) == expected


@pytest.mark.parametrize("title", ["2B", "#1b", "#12B", "**1**", "5*"])
@pytest.mark.parametrize("text", ["{1}\n{0}\nA\n{0}", "{1}\n\n{0}\nA\n\n{0}", "{0}{1}\n\n{0}A\n", "A\n{0}{1}\n{0}"])
def test_a_title_that_could_be_a_run_length_row(title, text):
    text = text.format(RAGGED, title)
    assert read(text) == [keyturn.loads(RAGGED)] * 2 and set(names(text)) == {title.lstrip("#"), "A"}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("##*##\n#@$.#\n#####", ["##*##", "#@$.#", "#####"]),
        ("#####\n*@$.#\n#####", ["#####", "*@$.#", "#####"]),
        ("  ###\n#**.#\n#@ $#\n#   #\n#####", ["#####", "#**.#", "#@ $#", "#   #", "#####"]),
        (" ***\n#@$.#\n#####", ["#***#", "#@$.#", "#####"]),
        ("*****\n*@$.*\n*****", ["*****", "*@$.*", "*****"]),
        ("BBBBB\nBpb.B\nBBBBB", ["*****", "*@$.*", "*****"]),
        ("5*\n#@$.#\n5#", ["*****", "#@$.#", "#####"]),
        ("5*\n*@$.*\n5*", ["*****", "*@$.*", "*****"]),
        ("5B|Bpb.B|5B", ["*****", "*@$.*", "*****"]),
    ],
)
def test_a_block_on_its_target_may_stand_in_the_outer_wall(text, rows):
    level = keyturn.loads(text)
    assert level == drawn(*rows) and keyturn.solve(level).moves == least_moves(level)


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        (f"#####\n#pb.#\n#####\n\n--3#|3#-#|#pb.#|5#\n\n{SMALL}", [1, 1, 1]),
        ("#######\n#  bP #\n#B    #\n#######\n", [5]),
        ("#########\n#pb.BBBB#\n#########\n", [1]),
        ("2(5#|)#pb.#|5#", [1]),
        ("5#|#pb.#\n5#", [1]),
        (f"{SMALL}Comment:\n\n{SMALL}Comment: A note\nof two lines.\nComment-End:\n\n{SMALL}", [1, 1, 1]),
        (slc(SMALL, "######\n#p b.#\n######"), [1, 2]),
    ],
)
def test_every_level_is_read(text, moves):
    assert [least_moves(level) for level in read(text)] == moves


def test_a_board_in_a_comment_is_named():
    with pytest.warns(keyturn.LevelWarning, match="<text>:6: warning: this board is inside a Comment: block"):
        assert keyturn.loads(f"{SMALL}Comment:\nAn old version:\n{RAGGED}Comment-End:\n") == keyturn.loads(SMALL)


HALL = "#######\n#@ $ .#\n#     #\n#######\n"


@pytest.mark.parametrize(
    ("notes", "solution", "passes"),
    [
        ("Solution\nrRR", "rRR", True),
        ("Solution: rRR", "rRR", True),
        ("; Solution (moves: 3): r 2R", "rRR", True),
        ("Best Solution 7/2 (by me)\n\n2(d\nu)r*\n2R\nTime: 00:01", "dudurRR", True),
        ("Solution/Moves\n{}2(1(du))rRR", "dudurRR", True),
        ("Solution/Pushes\ndurRR\n\nSolution/Moves\nrRR", "rRR", True),
        ("Monday's attempt\nrRR", "rRR", True),
        ("Solution\nrRRld", "rRR", True),
        ("Solution\nrR", "rR", False),
        ("Solution\nrRR\n\nSolution\nuuu", "uuu", False),
        ("Solution\ndudududxrRR", "dudududxrRR", False),
        ("Solution\n2(rRR", "2(rRR", False),
        ("Solution\n9999(9999(du))", "9999(9999(du))", False),
        ("Snapshot\nrR\n\nSaveGame\nuuu\n\nrd", None, True),
        ("Snapshot\nrR\n\nSolution\nrRR", "rRR", True),
        ("Solution\n[rrrr]LL", None, True),
        ("Partial solution\nrR", None, True),
        ("Solution: 33\nSolution: push it right\nSolution\nunknown", None, True),
        ("Solution by: Lu", None, True),
        ("Solution: 3 moves\n\n3D", None, True),
        ("The solution is short.\n\n1d", None, True),
        ("Best Solution/Moves 2/1 (by me): rR", "rR", False),
        ("Solution by me\nduduRR", "duduRR", False),
        ("Solution by me\nrRR", "rRR", True),
        ("Comment:\nSolution\nrR\nComment-End:", None, True),
    ],
)
def test_saved_games(notes, solution, passes):
    level, after = read(f"{HALL}\n{notes}\n\nL2\n\n{SMALL}")
    assert (level.settings.solution, keyturn.check(level).ok, after.settings.solution) == (solution, passes, None)
    assert keyturn.loads(keyturn.dumps(level)) == level and keyturn.solve(level).moves == 3


def test_solutions_above_their_boards():
    levels = read(f"Title: A\nSolution: rRR\n{HALL}\nTitle: B\nSolution: R\n{SMALL}")
    assert [level.settings.solution for level in levels] == ["rRR", "R"]
    levels = read(f"Solution format: LURD\n\n{HALL}Solution: rRR\n\n{SMALL}")
    assert [level.settings.solution for level in levels] == ["rRR", None]
    assert keyturn.loads(f"; Solution: rR\n{HALL}").settings.solution == "rR"


def test_the_titles_of_an_xml_collection():
    text = slc(SMALL, SMALL, SMALL).replace("N1", "Caf\xe9 &amp; bar").replace(' Id="N3"', "")
    assert names(text) == ["Caf\xe9 & bar", "N2", "3"]
    assert keyturn.loads(text.encode("latin-1"), level=1).name == "<text>#Caf\xe9 & bar"
    assert keyturn.loads(text.replace("ISO-8859-1", "none").encode("latin-1"), level=1).name == "<text>#Caf\ufffd & bar"


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("#####\n#@x.#\n#####", "5:8: in level 'N1', unknown character 'x'"),
        ("", "3:1: in level 'N1', the board has no"),
    ],
)
def test_a_bad_xml_level_has_its_place_and_hides_no_other(board, message):
    bad, good = read(slc(board, SMALL))
    assert (message in str(bad), good.name) == (True, "a.txt#N2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (slc(SMALL)[:-5], "8:.*not valid XML"),
        (slc(), "there is no Sokoban level here"),
        (slc(SMALL).replace("<Title>", "<L>###</L><Title>"), "2:16: <L> cannot stand here"),
        (slc(SMALL.replace("$", "<b/>")), "5:8: <b> cannot stand here"),
        (slc(SMALL, prolog='<!DOCTYPE SokobanLevels [<!ENTITY a "b">]>'), "1:.*defines entities"),
        (slc(SMALL.replace("$", "&box;"), prolog='<!DOCTYPE SokobanLevels SYSTEM "a.dtd">'), "5:.*&box; in this row"),
    ],
)
def test_bad_xml(text, message):
    with pytest.raises(LevelError, match=message):
        keyturn.loads(text)


def test_picking_a_level(tmp_path, run):
    (path := tmp_path / "a.sok").write_text("".join(f"; {title}\n{SMALL}\n" for title in ("Hall", "1", "X", "X")))
    picked = {wanted: keyturn.load(path, level=wanted).name.partition("#")[2] for wanted in ("Hall", "1", 3, "X (4)")}
    assert picked == {"Hall": "Hall", "1": "1", 3: "X (3)", "X (4)": "X (4)"}
    refusals = {"X": "several levels are called", "hal": "did you mean 'Hall'", "5": "has 4 levels", None: "--level"}
    for wanted, message in refusals.items():
        with pytest.raises(LevelError, match=message):
            keyturn.load(path, level=wanted)
    assert keyturn.loads(run("convert", "a.sok", "--level", "Hall").stdout) == keyturn.loads(SMALL)


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("#####\n# $.#\n#####", "2:1: there is no start"),
        ("######\n#@$.+#\n######", "3:5: this is a second start"),
        ("#####\n#@$.#\n### #", "4:4: the walls have a gap: the walker can leave the level at row 2, column 3"),
        ("  #####\n  #@$.#\n      #\n  #####", "4:3: the walls have a gap"),
        ("######\n#@$.\n######", "3:6: the walls have a gap"),
        ("### ###\n#  *  #\n#@ $ .#\n#######", "2:4: the walls have a gap"),  # a block that can move closes none
        ("#######\n#@* $.#\n### ###", "4:4: the walls have a gap"),
        ("######\n#@$x.#\n######", "3:4: unknown character 'x': a sokoban level"),
        ("######\n#@$2.#\n######", "3:4: unknown character '2'"),
        ("######\n#@$\t.#\n######", r"3:4: unknown character '\\t'"),
        ("5#|#@$.#|\n5#|0#", "3:1: '0#' is wrong"),
        ("5#|#@$.#|2(#", "2:1: .* ends in the middle"),
        ("5#|#@$.#|99999(99999(99999#))", "2:1: .*over the limit of 25,000,000 cells"),
        ("9000#|#@$.#|9000(#|)", "2:1: 9002 rows of 9000 cells are over the limit"),
        ("2052#|#@2049$#|2052#", "2:1: there are 2,049 blocks, over the limit of 2,048"),
    ],
)
def test_a_bad_level_has_its_place_and_hides_no_other(board, message):
    with pytest.raises(LevelError, match=message):
        keyturn.loads(f"; Bad\n{board}\n")
    bad, good = read(f"; Bad\n{board}\n\n; Good\n{SMALL}")
    assert ("in level 'Bad'" in str(bad), good.name) == (True, "a.txt#Good")


@pytest.mark.parametrize("text", ["#@.#", "#####\n#@..#\n#####", "# # #\n# @ #\n# # #", "```c++\n#@.a#\n```"])
def test_letter_levels_keep_their_format(text):
    assert keyturn.loads(text).goal == "all-keys"


@pytest.mark.parametrize("text", ["#######\n#@.a$A#\n#######", "#####\n#0*1#\n#####", "3 5\n#####\n#@$.#\n#####"])
def test_a_letter_level_with_a_slip_is_not_taken_for_sokoban(text):
    with pytest.raises(LevelError, match=r"a (collect|boj1194) level has"):
        keyturn.loads(text)


def test_options():
    assert keyturn.loads("####\n#@.#\n####", format="sokoban") == drawn("####", "#@.#", "####")
    for options, message in ({"split_start": True}, "is a Sokoban level"), ({"start": (1, 1)}, "Tiled and LDtk"):
        with pytest.raises(LevelError, match=message):
            keyturn.loads(SMALL, **options)
    with pytest.raises(LevelError, match="there is no Sokoban level here"):
        keyturn.loads("0.1", format="sokoban")


def test_an_old_code_page_is_for_the_notes_of_sokoban_alone(run):
    text = f"; Caf\xe9 noir\n{SMALL}\n######## Caf\xe9 ########\n\n; Two\n{SMALL}".encode("latin-1")
    assert keyturn.loads(text, level=1).name == "<text>#Caf\ufffd noir"
    assert run("convert", "--level", "Two", stdin=text).returncode == 0
    assert "1:3: byte 0xE9 is not UTF-8" in run("convert", stdin=b"#0\xe91#").stderr
    with pytest.raises(LevelError, match="2:4: this byte is not UTF-8"):
        keyturn.loads(b"######\n#@$\xe9.#\n######")


def test_a_folder_s_collections(tmp_path):
    levels = {"a.xsb": SMALL, "b.SOK": "broken", "c.txt": SMALL, "d.txt": SMALL.replace("@", " ")}
    levels |= {"e.slc": slc(SMALL), "f.slc": "<broken", "g.xml": slc(SMALL), "h.txt": slc(SMALL)}
    for name, text in (
        levels | {"other.xml": "<Level><Name/></Level>", "notes.txt": "# Notes\n\n* one\n* two + $3\n#####\n"}
    ).items():
        (tmp_path / name).write_text(text)
    found = [each for each in survey(str(tmp_path), Options()) if not isinstance(each, PassedOver)]
    assert found == [str(tmp_path / name) for name in levels]


def test_a_letter_level_does_not_load_the_reader():
    code = "import sys, keyturn; keyturn.loads(b'0 . 1'); print([m for m in sys.modules if 'sokoban' in m])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stdout.split() == [b"[]"]


def outcome(content):
    try:
        return keyturn.loads(content, format="sokoban")
    except LevelError as error:
        return str(error)


@given(st.lists(st.text("###  $.*", max_size=7), min_size=1, max_size=6), st.sampled_from(["", " ", "  "]))
def test_the_quick_way_agrees_with_the_full_one(rows, margin):
    text = "".join(f"{margin}{row}\n" for row in [" ####", "#@$ #", f"####{rows[0]}", *rows[1:]])
    assert outcome(text) == outcome(text.encode())


@given(
    st.lists(
        st.sampled_from([*"##@$.*+ -|()23\n\n;xpBR", SMALL, "Solution:", "Title:", "Comment:\n", "Comment-End:\n"])
    )
)
def test_any_text_gives_levels_that_convert_or_level_errors(parts):
    try:
        found = read("".join(parts), format="sokoban", warn=lambda _: None)
    except LevelError as error:
        found = [error]
    assert all(isinstance(each, LevelError) or keyturn.loads(keyturn.dumps(each)) == each for each in found)


@pytest.mark.parametrize(
    ("file", "count", "last"), [("microban.txt", 155, "155 'The Dungeon'"), ("boxoban-hard.txt", 200, "199")]
)
def test_published_collections(shared, file, count, last):
    levels = list(keyturn.load_all(shared / "cases/sokoban" / file))
    assert (len(levels), levels[-1].name.partition("#")[2]) == (count, last)
    assert all(keyturn.loads(keyturn.dumps(level)) == level for level in levels)


def test_a_published_level_has_its_known_optimum(shared):
    assert least_moves(keyturn.load(shared / "cases/sokoban/microban.txt", level=1)) == 33
